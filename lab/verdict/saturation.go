package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// Saturation judges the experiment of that name.
var Saturation = Judge{
	Title:    "How low can MaxIdle go?",
	decide:   decideSaturation,
	draw:     drawSaturation,
	outcomes: []column{medianColumn("reuse", measure.Reuse), medianColumn("held", measure.Held)},
}

// knee returns the lowest limit that gives nine tenths of the reuse of having
// none, or nil.
func knee(unlimited *measure.Trial, limited []*measure.Trial) *measure.Trial {
	enough := 0.9 * median(unlimited.Entrant(measure.Repool), measure.Reuse)
	for _, t := range limited {
		if median(t.Entrant(measure.Repool), measure.Reuse) >= enough {
			return t
		}
	}
	return nil
}

func decideSaturation(e *measure.Experiment) []string {
	unlimited, limited := e.Groups[0].Trials[0], e.Groups[0].Trials[1:]
	outcome := func(t *measure.Trial, impl measure.Impl) string {
		entrant := t.Entrant(impl)
		return fmt.Sprintf("%s reuses %s of values and holds %s",
			implNames[impl], amount(entrant, measure.Reuse), amount(entrant, measure.Held))
	}
	headline := fmt.Sprintf("There is no knee up to MaxIdle %s, where %s.", last(limited).Label, outcome(last(limited), measure.Repool))
	if t := knee(unlimited, limited); t != nil {
		headline = fmt.Sprintf("The knee is at MaxIdle %s, where %s.", t.Label, outcome(t, measure.Repool))
	}
	return []string{
		headline,
		fmt.Sprintf("At MaxIdle %s, %s.", limited[0].Label, outcome(limited[0], measure.Repool)),
		fmt.Sprintf("With no limit, %s; %s.", outcome(unlimited, measure.Repool), outcome(unlimited, measure.Sync)),
	}
}

func drawSaturation(e *measure.Experiment) []report.Figure {
	g := e.Groups[0]
	unlimited, limited := g.Trials[0], g.Trials[1:]
	limits := positions(limited)
	curve := chart.Lines{
		Title:  g.Title,
		X:      chart.Axis{Label: "repool's MaxIdle", Unit: unit.Count, Log: true, Ticks: limits},
		Y:      chart.Axis{Label: "values reused", Unit: unit.Percent, Ticks: []float64{0, 25, 50, 75, 100}},
		Series: seriesOf(limited, measure.Reuse, func(i int) float64 { return limits[i] }),
	}
	// The rivals have no limit, and so are level lines.
	for i, impl := range impls {
		if s := &curve.Series[i]; len(s.Points) == 0 {
			reuse := unlimited.Entrant(impl).Values(measure.Reuse)
			s.Points = []chart.Point{point(limits[0], reuse), point(last(limits), reuse)}
		}
	}
	if t := knee(unlimited, limited); t != nil {
		curve.Marks = []chart.Mark{{X: t.X, Label: "knee"}}
	}
	return []report.Figure{
		{Name: "saturation-reuse", Chart: curve},
		bars("saturation-held", g, measure.Held, "heap held"),
	}
}
