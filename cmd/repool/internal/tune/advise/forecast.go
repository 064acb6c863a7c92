package advise

import (
	"math"

	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
)

// A Forecast is what a load adds to the peak resident memory of a program that
// takes the advice.
type Forecast struct {
	Low, High   float64
	MemoryLimit int64 // for GOMEMLIMIT
}

func (a *Advice) forecast(mostRequests int) {
	even := a.Load
	even.Even = true
	steady := replay.NewScript(a.Workload.Sample, even, mostRequests).Run(a.Choice.Candidate)
	f := &Forecast{Low: 2 * steady.Held, High: 2 * a.Choice.Peak}
	f.MemoryLimit = int64(math.Ceil(f.High/(1<<20))) << 20
	a.Forecast = f
}
