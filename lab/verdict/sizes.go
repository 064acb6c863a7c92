package verdict

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// Sizes judges the experiment of that name.
var Sizes = Judge{Title: "From what size does pooling pay?", decide: decideSizes, draw: drawSizes}

// decideSizes leads with the values that are written, since a buffer that
// nobody touches flatters every pool.
func decideSizes(e *measure.Experiment) []string {
	written, untouched := e.Group("written").Trials, e.Group("short").Trials
	var allUntouched []*measure.Trial
	for _, g := range untouchedGroups(e) {
		allUntouched = append(allUntouched, g.Trials...)
	}
	return []string{
		fmt.Sprintf("With every byte written, repool %s. At getting and putting alone, it is %s.",
			paysFrom(written, measure.Repool), repoolAgainst(measure.Sync, allUntouched)),
		fmt.Sprintf("With every byte written, sync.Pool %s, and repool is %s.",
			paysFrom(written, measure.Sync), repoolAgainst(measure.Sync, written)),
		fmt.Sprintf("With nothing written, which flatters a pool, repool %s; sync.Pool %s.",
			paysFrom(untouched, measure.Repool), paysFrom(untouched, measure.Sync)),
	}
}

func untouchedGroups(e *measure.Experiment) []*measure.Group {
	return slices.DeleteFunc(slices.Clone(e.Groups), func(g *measure.Group) bool { return g.Name == "written" })
}

// paysFrom names the size from which impl always beats having no pool.
func paysFrom(trials []*measure.Trial, impl measure.Impl) string {
	var gains []float64
	from := len(trials)
	for ; from > 0; from-- {
		t := trials[from-1]
		c := compare(t.Entrant(impl), t.Entrant(measure.None), measure.Time)
		if !c.wins() {
			break
		}
		gains = append(gains, c.gain)
	}
	switch from {
	case len(trials):
		return "does not pay at " + last(trials).Label + ", the largest size tried"
	case 0:
		return fmt.Sprintf("pays at every size tried, from %s (%s faster than no pool)", trials[0].Label, factors(gains))
	}
	return fmt.Sprintf("pays from %s (%s faster than no pool)", trials[from].Label, factors(gains))
}

func drawSizes(e *measure.Experiment) []report.Figure {
	var figures []report.Figure
	for _, g := range e.Groups {
		sizes := positions(g.Trials)
		figures = append(figures, report.Figure{Name: "sizes-" + g.Name, Chart: chart.Lines{
			Title:  g.Title,
			X:      chart.Axis{Label: "size of a value", Unit: unit.Bytes, Log: true, Ticks: sizes},
			Y:      chart.Axis{Label: "time per value", Unit: unit.Nanoseconds, Log: true},
			Series: seriesOf(g.Trials, measure.Time, func(i int) float64 { return sizes[i] }),
		}})
	}
	return slices.Insert(figures, 1, drawPoolsAlone(e))
}

// drawPoolsAlone shows the gap between the pools, which an axis that reaches
// the cost of no pool squeezes flat.
func drawPoolsAlone(e *measure.Experiment) report.Figure {
	const size = 1 << 10
	b := chart.Bars{
		Title: "Get and Put alone, for values of " + unit.Size(size),
		Value: chart.Axis{Label: "time per value", Unit: unit.Nanoseconds},
	}
	var trials []*measure.Trial
	for _, g := range untouchedGroups(e) {
		b.Groups = append(b.Groups, g.Title)
		trials = append(trials, g.Trials[slices.Index(positions(g.Trials), size)])
	}
	b.Series = slices.DeleteFunc(seriesOf(trials, measure.Time, inOrder), func(s chart.Series) bool {
		return s.Name == implNames[measure.None]
	})
	return report.Figure{Name: "sizes-pools", Chart: b}
}
