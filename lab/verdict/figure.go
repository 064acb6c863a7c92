package verdict

import (
	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/stats"
)

var (
	impls      = []measure.Impl{measure.None, measure.Sync, measure.Repool}
	implStyles = map[measure.Impl]chart.Style{
		measure.None:   chart.Grey,
		measure.Sync:   chart.Orange,
		measure.Repool: chart.Blue,
	}
)

func emptySeries(impl measure.Impl) chart.Series {
	return chart.Series{Name: implNames[impl], Style: implStyles[impl]}
}

func point(x float64, values []float64) chart.Point {
	e := stats.EstimateOf(values)
	return chart.Point{X: x, Y: e.Median, Lo: e.Lo, Hi: e.Hi}
}

// seriesOf returns a series of m for each Impl, with trials[i] at x(i).
func seriesOf(trials []*measure.Trial, m measure.Metric, x func(i int) float64) []chart.Series {
	var all []chart.Series
	for _, impl := range impls {
		s := emptySeries(impl)
		for i, t := range trials {
			if e := t.Entrant(impl); e != nil {
				s.Points = append(s.Points, point(x(i), e.Values(m)))
			}
		}
		all = append(all, s)
	}
	return all
}

func inOrder(i int) float64 { return float64(i) }

// bars charts m, with a group of bars for each trial of g.
func bars(name string, g *measure.Group, m measure.Metric, axis string) report.Figure {
	b := chart.Bars{
		Title:  g.Title,
		By:     g.Parameter,
		Value:  chart.Axis{Label: axis, Unit: units[m]},
		Series: seriesOf(g.Trials, m, inOrder),
	}
	for _, t := range g.Trials {
		b.Groups = append(b.Groups, t.Label)
	}
	return report.Figure{Name: name, Chart: b}
}

// positions returns the X of each trial.
func positions(trials []*measure.Trial) []float64 {
	xs := make([]float64, len(trials))
	for i, t := range trials {
		xs[i] = t.X
	}
	return xs
}
