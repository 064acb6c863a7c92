package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// GC judges the experiment of that name.
var GC = Judge{Title: "What do collections do to a pool?", decide: decideGC, draw: drawGC}

func decideGC(e *measure.Experiment) []string {
	forced, word := e.Group("forced").Trials, e.Group("word").Trials[0]
	return []string{
		fmt.Sprintf("sync.Pool %s; repool %s.", survival(forced, measure.Sync), survival(forced, measure.Repool)),
		fmt.Sprintf("With %s collections between uses, a use allocates %s; repool is %s.",
			last(forced).Label, amounts(last(forced), measure.Bytes), repoolAgainstBoth(last(forced), measure.Time)),
		fmt.Sprintf("For a one-word struct, repool is %s.", repoolAgainstBoth(word, measure.Time)),
	}
}

// survival says how many collections it takes before impl has to make most of
// the working set again.
func survival(trials []*measure.Trial, impl measure.Impl) string {
	for _, t := range trials {
		if median(t.Entrant(impl), measure.Bytes) > median(t.Entrant(measure.None), measure.Bytes)/2 {
			return "loses its working set to " + collectionsInARow(t)
		}
	}
	return "keeps its working set through " + collectionsInARow(last(trials))
}

func collectionsInARow(t *measure.Trial) string {
	if t.X == 1 {
		return "1 collection"
	}
	return t.Label + " collections in a row"
}

func drawGC(e *measure.Experiment) []report.Figure {
	return []report.Figure{
		bars("gc-bytes", e.Group("forced"), measure.Bytes, "allocated per use"),
		bars("gc-time", e.Group("forced"), measure.Time, "time per use"),
		bars("gc-word", e.Group("word"), measure.Time, "time"),
	}
}
