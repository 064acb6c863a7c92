package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// HTTP judges the experiment of that name.
var HTTP = Judge{
	Title:  "Do pooled buffers help a server?",
	decide: decideHTTP,
	draw:   drawHTTP,
	outcomes: []column{
		medianColumn("P50", measure.P50),
		medianColumn("P99", measure.P99),
		spreadColumn(measure.P99),
		rivalColumn("repool is", measure.P99),
		medianColumn("reuse", measure.Reuse),
		medianColumn("pause/op", measure.GCPause),
	},
}

// fitting returns the trial whose first capacity holds the body. It is the
// best that can be done with no pool, and so the fair one to compare in.
func fitting(e *measure.Experiment) *measure.Trial {
	return slices.MaxFunc(e.Groups[0].Trials, func(a, b *measure.Trial) int { return cmp.Compare(a.X, b.X) })
}

func decideHTTP(e *measure.Experiment) []string {
	t := fitting(e)
	return []string{
		fmt.Sprintf("A request allocates %s. At P99, repool is %s.", amounts(t, measure.Bytes), repoolAgainstBoth(t, measure.P99)),
		fmt.Sprintf("That is with a first capacity of %s, at which the reuse is %s.", t.Label, amounts(t, measure.Reuse)),
		bestCapacity(e.Groups[0].Trials),
	}
}

func bestCapacity(trials []*measure.Trial) string {
	if ends, apart := extremesOfP99(trials); apart {
		return fmt.Sprintf("With repool, P99 is %s.", ends)
	}
	return "With repool, what the first capacity does to P99 is within noise."
}

// extremesOfP99 completes "With repool, P99 is ...", and says if that stands out.
func extremesOfP99(trials []*measure.Trial) (ends string, apart bool) {
	var entrants []*measure.Entrant
	labels := make(map[*measure.Entrant]string)
	for _, t := range trials {
		e := t.Entrant(measure.Repool)
		entrants, labels[e] = append(entrants, e), t.Label
	}
	best, worst, apart := standsOut(entrants, measure.P99)
	return fmt.Sprintf("best at %s (%s) and worst at %s (%s)",
		labels[best], amount(best, measure.P99), labels[worst], amount(worst, measure.P99)), apart
}

func drawHTTP(e *measure.Experiment) []report.Figure {
	t := fitting(e)
	latency := chart.Bars{
		Title:  "Latency with a first capacity of " + t.Label,
		Groups: []string{"P50", "P90", "P99"},
		Value:  chart.Axis{Label: "time from when a request was due", Unit: unit.Nanoseconds},
	}
	for _, entrant := range t.Entrants {
		s := emptySeries(entrant.Impl)
		for i, m := range []measure.Metric{measure.P50, measure.P90, measure.P99} {
			s.Points = append(s.Points, point(float64(i), entrant.Values(m)))
		}
		latency.Series = append(latency.Series, s)
	}
	return []report.Figure{
		bars("http-p99", e.Groups[0], measure.P99, "P99 latency"),
		bars("http-bytes", e.Groups[0], measure.Bytes, "allocated per request"),
		{Name: "http-latency", Chart: latency},
	}
}
