package loadtest

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

// BufferTrial returns a trial of buffers of one size or, if that is 0, of
// buffers that are sized for each use.
func BufferTrial(size int, entrants []*measure.Entrant) *measure.Trial {
	t := &measure.Trial{Params: "buffer=sized", Label: "sized", X: float64(size), Procs: measure.ThisMachine().Procs, Entrants: entrants}
	if size > 0 {
		t.Params, t.Label = fmt.Sprint("buffer=", size), unit.Bytes.Format(t.X)
	}
	return t
}
