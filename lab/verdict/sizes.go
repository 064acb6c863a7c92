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

// unclearGain is a gain so large that only a noisy run can fail to confirm it.
const unclearGain = 1.5

// paysFrom says at which sizes impl beats having no pool. It accounts for every row of the table.
func paysFrom(trials []*measure.Trial, impl measure.Impl) string {
	var gains []float64
	var wins, losses, unclear []string // losses at a larger size than some win
	for _, t := range trials {
		switch c := compare(t.Entrant(impl), t.Entrant(measure.None), measure.Time); {
		case c.wins():
			wins, gains = append(wins, t.Label), append(gains, c.gain)
		case c.loses() && wins != nil:
			losses = append(losses, t.Label)
		case c.noise && (wins != nil || c.gain >= unclearGain):
			unclear = append(unclear, t.Label)
		}
	}
	var text string
	switch {
	case len(unclear) > len(wins):
		return "cannot be judged, since the run was too noisy at " + list(unclear)
	case wins == nil:
		return "does not pay at any size tried, up to " + last(trials).Label
	case losses != nil:
		text = fmt.Sprintf("loses at %s, and pays at %s", list(losses), list(wins))
	case len(wins) == len(trials):
		text = "pays at every size tried, from " + wins[0]
	default:
		text = "pays from " + wins[0]
	}
	if text += " (" + factors(gains) + " faster than no pool"; unclear != nil {
		text += ", but within noise at " + list(unclear)
	}
	return text + ")"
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
