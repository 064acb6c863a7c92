package verdict

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/stats"
)

// A column makes one cell for each entrant.
type column struct {
	report.Column
	cell func(*measure.Trial, *measure.Entrant) report.Cell
}

// usualCosts are the columns of an experiment in one process.
var usualCosts = []column{
	medianColumn("time/op", measure.Time),
	spreadColumn(measure.Time),
	rivalColumn("repool is", measure.Time),
	medianColumn("bytes/op", measure.Bytes),
	medianColumn("allocs", measure.Allocs),
	medianColumn("GCs/s", measure.Collections),
	medianColumn("GC CPU", measure.GCShare),
}

// table has a block for each trial of g, and in it a row for each entrant.
func table(title string, g *measure.Group, columns []column) report.Table {
	names := []column{{report.Column{Name: "pool"}, func(_ *measure.Trial, e *measure.Entrant) report.Cell {
		return report.Cell{Text: implNames[e.Impl]}
	}}}
	if g.Parameter != "" {
		names = slices.Insert(names, 0, labelColumn(g.Parameter))
	}
	columns = append(names, columns...)

	out := report.Table{Title: title}
	for _, c := range columns {
		out.Columns = append(out.Columns, c.Column)
	}
	for _, t := range g.Trials {
		block := make([]report.Row, len(t.Entrants))
		for i, e := range t.Entrants {
			for _, c := range columns {
				block[i] = append(block[i], c.cell(t, e))
			}
		}
		out.Blocks = append(out.Blocks, block)
	}
	return out
}

// labelColumn names a trial on its first row.
func labelColumn(name string) column {
	return column{report.Column{Name: name}, func(t *measure.Trial, e *measure.Entrant) report.Cell {
		if e != t.Entrants[0] {
			return report.Cell{}
		}
		return report.Cell{Text: t.Label}
	}}
}

func medianColumn(name string, m measure.Metric) column {
	return column{report.Column{Name: name, Numeric: true}, func(_ *measure.Trial, e *measure.Entrant) report.Cell {
		return report.Cell{Text: amount(e, m)}
	}}
}

func spreadColumn(m measure.Metric) column {
	return column{report.Column{Name: "±", Numeric: true}, func(_ *measure.Trial, e *measure.Entrant) report.Cell {
		if len(e.Samples) < 2 {
			return report.Cell{Text: "?", Tone: report.Faint}
		}
		return report.Cell{Text: fmt.Sprintf("%.0f%%", 100*stats.EstimateOf(e.Values(m)).Spread()), Tone: report.Faint}
	}}
}

// rivalColumn says, on each rival's row, how repool did against it.
func rivalColumn(name string, m measure.Metric) column {
	return column{report.Column{Name: name}, func(t *measure.Trial, rival *measure.Entrant) report.Cell {
		repool := t.Entrant(measure.Repool)
		if repool == nil || repool == rival || min(len(repool.Samples), len(rival.Samples)) < fewestSamples {
			return report.Cell{}
		}
		c := compare(repool, rival, m)
		cell := report.Cell{Text: c.String(), Tone: report.Faint}
		switch {
		case c.wins():
			cell.Tone = report.Good
		case c.loses():
			cell.Tone = report.Bad
		}
		return cell
	}}
}
