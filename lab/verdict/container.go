package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// Container judges the example of that name.
var Container = serviceJudge("What does a pool do under a container's limits?", decideContainer, drawContainer)

func decideContainer(e *measure.Experiment) []string {
	var settings []setting
	var reuse []string
	for _, t := range e.Groups[0].Trials {
		settings = append(settings, setting{t, "at GOMAXPROCS " + t.Label})
		_, sync, repool := three(t)
		reuse = append(reuse, fmt.Sprintf("%s at %s (sync.Pool %s)", amount(repool, measure.Reuse), t.Label, amount(sync, measure.Reuse)))
	}
	return append(worthOfPooling(settings), fmt.Sprintf("By GOMAXPROCS, repool reuses %s.", list(reuse)))
}

func drawContainer(e *measure.Experiment) []report.Figure {
	g := e.Groups[0]
	return append(serviceFigures("container", g), bars("container-reuse", g, measure.Reuse, "buffers reused"))
}
