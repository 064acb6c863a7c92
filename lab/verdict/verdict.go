// Package verdict decides what the samples of an experiment show, and says it
// as a section of a report. Every claim is computed from the run, and none is
// made about a difference that is within the noise.
package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/stats"
)

// A Judge reads one kind of experiment.
type Judge struct {
	Title    string // the question that the experiment asks
	decide   func(*measure.Experiment) []string
	draw     func(*measure.Experiment) []report.Figure
	outcomes []column // what it measures besides its costs
	costs    []column // nil: the usual ones
}

// Section reports on e, which must have finished at least one round.
func (j Judge) Section(e *measure.Experiment) report.Section {
	s := report.Section{Name: e.Name(), Title: j.Title, Method: e.Method, Figures: j.draw(e)}
	costs := j.costs
	if costs == nil {
		costs = usualCosts
	}
	for _, g := range e.Groups {
		title := g.Title
		if j.outcomes != nil {
			s.Tables = append(s.Tables, table(title, g, j.outcomes))
			title += ": costs"
		}
		s.Tables = append(s.Tables, table(title, g, costs))
	}
	if e.Rounds() < fewestSamples {
		s.Verdict = []string{fmt.Sprintf("No verdict: that takes %d rounds, and %d finished.", fewestSamples, e.Rounds())}
	} else {
		s.Verdict = j.decide(e)
	}
	return s
}

// Notes says how to read the sections.
func Notes() []string {
	return []string{fmt.Sprintf(
		"Figures are medians of rounds, in which the entrants take turns. ±, bands and whiskers show their %g%% confidence interval. "+
			"Entrants are compared round by round. A difference counts only if nearly every round shows at least %g%%. "+
			"Of two equal entrants, fewer than 1 comparison in 20 says that they differ.",
		100*stats.Confidence, 100*stats.LeastChange)}
}

var implNames = map[measure.Impl]string{
	measure.None:   "no pool",
	measure.Sync:   "sync.Pool",
	measure.Repool: "repool",
}

// three returns the entrants of a trial that has them all.
func three(t *measure.Trial) (none, sync, repool *measure.Entrant) {
	return t.Entrant(measure.None), t.Entrant(measure.Sync), t.Entrant(measure.Repool)
}

func last[T any](s []T) T { return s[len(s)-1] }
