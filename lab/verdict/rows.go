package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// Rows judges the example of that name, on one database. It has a group for each
// width of row, and in it a trial of fixed buffers and then one of sized ones.
var Rows = serviceJudge("Is it worth scanning rows into pooled buffers?", decideRows, drawRows)

func decideRows(e *measure.Experiment) []string {
	var settings []setting
	var sizing []string
	for _, g := range e.Groups {
		fixed, sized := g.Trials[0], g.Trials[1]
		settings = append(settings, setting{sized, "for " + g.Name + " rows"})
		sizing = append(sizing, fmt.Sprintf("For %s rows, repool's own sizes against a fixed %s: %s. Collections a second: %s against %s.",
			g.Name, fixed.Label, changes(sized.Entrant(measure.Repool), fixed.Entrant(measure.Repool)),
			amount(sized.Entrant(measure.Repool), measure.Collections), amount(fixed.Entrant(measure.Repool), measure.Collections)))
	}
	return append(worthOfPooling(settings), sizing...)
}

func drawRows(e *measure.Experiment) []report.Figure {
	var figures []report.Figure
	for _, g := range e.Groups {
		figures = append(figures, serviceFigures(e.Name()+"-"+g.Name, g)...)
	}
	return figures
}
