package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// JSON and Buffer judge the experiments of those names, which have one trial.
var (
	JSON   = Judge{Title: "Does a pool speed up decoding?", decide: decideSingle, draw: drawSingle}
	Buffer = Judge{Title: "What is pooling a bytes.Buffer worth?", decide: decideSingle, draw: drawSingle}
)

func decideSingle(e *measure.Experiment) []string {
	t := e.Groups[0].Trials[0]
	return []string{
		fmt.Sprintf("repool is %s. An operation allocates %s.", repoolAgainstBoth(t, measure.Time), amounts(t, measure.Bytes)),
	}
}

func drawSingle(e *measure.Experiment) []report.Figure {
	return []report.Figure{
		bars(e.Name()+"-time", e.Groups[0], measure.Time, "time per operation"),
		bars(e.Name()+"-bytes", e.Groups[0], measure.Bytes, "allocated per operation"),
	}
}
