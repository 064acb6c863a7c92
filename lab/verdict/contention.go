package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// Contention judges the experiment of that name.
var Contention = Judge{Title: "What does sharing a pool cost?", decide: decideContention, draw: drawContention}

func decideContention(e *measure.Experiment) []string {
	shared, private := e.Group("shared").Trials, e.Group("private").Trials
	ownAgainstShared := func(impl measure.Impl) string {
		return compare(last(private).Entrant(impl), last(shared).Entrant(impl), measure.Time).than("a shared one")
	}
	return []string{
		fmt.Sprintf("Shared by %s to %s goroutines, repool is %s.",
			shared[0].Label, last(shared).Label, repoolAgainst(measure.Sync, shared)),
		fmt.Sprintf("With %s goroutines, a sync.Pool each is %s. For repool, a Local each is %s.",
			last(private).Label, ownAgainstShared(measure.Sync), ownAgainstShared(measure.Repool)),
		fmt.Sprintf("From producer to consumer, repool is %s.", repoolAgainstBoth(e.Group("handoff").Trials[0], measure.Time)),
	}
}

func drawContention(e *measure.Experiment) []report.Figure {
	var figures []report.Figure
	for _, g := range e.Groups {
		figures = append(figures, bars("contention-"+g.Name, g, measure.Time, "time per value"))
	}
	return figures
}
