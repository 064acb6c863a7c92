package present

import (
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

func comparison(c *record.Comparison) report.Section {
	var rows []report.Row
	var changes []string
	for _, e := range diagnose.Effects(c) {
		change := report.Cell{Text: "within noise", Tone: report.Faint}
		if !e.Noise {
			change = report.Cell{Text: e.Unit.Format(e.Off-e.On) + " more", Tone: report.Good}
			if e.Off < e.On {
				change = report.Cell{Text: e.Unit.Format(e.On-e.Off) + " less", Tone: report.Bad}
			}
			if e.On > 0 {
				change.Text += " (" + unit.Times.Format(e.Off/e.On) + ")"
			}
		}
		rows = append(rows, append(report.Cells(report.Plain, e.Cost, e.Unit.Format(e.On), e.Unit.Format(e.Off)), change))
		changes = append(changes, e.Cost+" "+change.Text)
	}
	return report.Section{
		Name:  "compare",
		Title: "What pooling is worth",
		Method: fmt.Sprintf("Medians of %d runs each way, interleaved, summed over the program's processes. "+
			"With pools off, every Put drops its value.", len(c.On)),
		Verdict: []string{"Without pools: " + strings.Join(changes, "; ") + "."},
		Tables: []report.Table{{
			Title:   "Cost of a run",
			Columns: report.Columns("cost", ">pools on", ">pools off", "without pools"),
			Blocks:  [][]report.Row{rows},
		}},
	}
}
