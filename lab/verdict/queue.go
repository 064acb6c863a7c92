package verdict

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// Queue judges the example of that name. Its last trial is of buffers sized for
// each message: the best that can be done with no pool, and so the fair one.
var Queue = serviceJudge("How large should a consumer's buffers be?", decideQueue, drawQueue)

func decideQueue(e *measure.Experiment) []string {
	trials := e.Groups[0].Trials
	var allocations []string
	for _, t := range trials {
		allocations = append(allocations, fmt.Sprintf("%s (%s)", amount(t.Entrant(measure.Repool), measure.AllocRate), t.Label))
	}
	return append(worthOfPooling([]setting{{last(trials), "with buffers sized for each message"}}),
		frontier(e),
		fmt.Sprintf("By size of buffer, repool allocates %s a second.", list(allocations)))
}

// frontier names the settings that no other beats.
func frontier(e *measure.Experiment) string {
	var all []*measure.Entrant
	for _, entrant := range e.Entrants() {
		all = append(all, entrant)
	}
	var unbeaten []string
	for t, entrant := range e.Entrants() {
		if !slices.ContainsFunc(all, func(rival *measure.Entrant) bool { return beats(rival, entrant) }) {
			unbeaten = append(unbeaten, fmt.Sprintf("%s (%s)", implNames[entrant.Impl], t.Label))
		}
	}
	switch len(unbeaten) {
	case len(all):
		return "No setting beats another on throughput, P99 and allocation rate."
	case 0: // which can happen when small losses are within noise
		return "Every setting is beaten by another on throughput, P99 and allocation rate."
	}
	return fmt.Sprintf("Unbeaten on throughput, P99 and allocation rate: %s.", list(unbeaten))
}

// beats reports whether a is better than b in some way, and worse in none.
func beats(a, b *measure.Entrant) bool {
	return hasEdge(a, b) && !hasEdge(b, a)
}

func hasEdge(a, b *measure.Entrant) bool {
	return clearlyLess(b, a, measure.Throughput) || clearlyLess(a, b, measure.P99) || clearlyLess(a, b, measure.AllocRate)
}

func drawQueue(e *measure.Experiment) []report.Figure {
	return serviceFigures("queue", e.Groups[0])
}
