package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// Frameworks judges the example of that name. Its first group has a trial for
// each framework, and each of the others varies MaxIdle on one.
var Frameworks = serviceJudge("Does a pooled buffer help a web framework?", decideFrameworks, drawFrameworks)

func decideFrameworks(e *measure.Experiment) []string {
	var settings []setting
	for _, t := range e.Groups[0].Trials {
		settings = append(settings, setting{t, "on " + t.Label})
	}
	verdict := worthOfPooling(settings)

	var indifferent []string
	for i, g := range e.Groups[1:] {
		if ends, apart := extremesOfP99(g.Trials); apart {
			verdict = append(verdict, fmt.Sprintf("By MaxIdle, P99 %s is %s.", settings[i].where, ends))
		} else {
			indifferent = append(indifferent, settings[i].Label)
		}
	}
	if indifferent != nil {
		verdict = append(verdict, fmt.Sprintf("What MaxIdle does to P99 is within noise on %s.", list(indifferent)))
	}

	least := 100.0
	for _, g := range e.Groups[1:] {
		least = min(least, median(g.Trials[0].Entrant(measure.Repool), measure.Reuse))
	}
	return append(verdict, fmt.Sprintf("The lowest reuse at MaxIdle %s is %s.", e.Groups[1].Trials[0].Label, unit.Percent.Format(least)))
}

func drawFrameworks(e *measure.Experiment) []report.Figure {
	limits := positions(e.Groups[1].Trials)
	curves := chart.Lines{
		Title: "repool at each limit",
		X:     chart.Axis{Label: "MaxIdle", Unit: unit.Count, Log: true, Ticks: limits},
		Y:     chart.Axis{Label: "P99 latency", Unit: unit.Nanoseconds},
	}
	for i, g := range e.Groups[1:] {
		s := chart.Series{Name: e.Groups[0].Trials[i].Label, Style: chart.Style(i)}
		for _, t := range g.Trials {
			s.Points = append(s.Points, point(t.X, t.Entrant(measure.Repool).Values(measure.P99)))
		}
		curves.Series = append(curves.Series, s)
	}
	return append(serviceFigures("frameworks", e.Groups[0]), report.Figure{Name: "frameworks-maxidle", Chart: curves})
}
