package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// Padding judges the experiment of that name.
var Padding = Judge{Title: "Should small values be padded?", decide: decidePadding, draw: drawPadding}

func decidePadding(e *measure.Experiment) []string {
	trials := e.Groups[0].Trials
	if trials[0].Procs == 1 {
		return []string{"No verdict: it takes two processors to contend for a cache line."}
	}
	var verdict []string
	for _, impl := range []measure.Impl{measure.Repool, measure.Sync, measure.None} {
		var steps []string
		for i, t := range trials[1:] {
			smaller := trials[i]
			c := compare(t.Entrant(impl), smaller.Entrant(impl), measure.Time)
			steps = append(steps, fmt.Sprintf("values of %s are %s", t.Label, c.than(smaller.Label)))
		}
		verdict = append(verdict, fmt.Sprintf("With %s, %s.", implNames[impl], list(steps)))
	}
	return verdict
}

func drawPadding(e *measure.Experiment) []report.Figure {
	return []report.Figure{bars("padding-time", e.Groups[0], measure.Time, "time per write")}
}
