// Package present lays a profile out as a report.
package present

import (
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// maxDetailed is how many pools, by rank, get a section of their own.
const maxDetailed = 100

// Report returns the report of a profile, whose pools have been diagnosed.
func Report(source report.Fact, p *record.Profile, pools []diagnose.Diagnosis) *report.Report {
	found := diagnose.Misuses(p)
	r := &report.Report{
		Title: "repool profile",
		Facts: []report.Fact{source, {Name: "Go", Value: strings.Join(p.Go, ", ")}, {Name: "Processes", Value: unit.Number(p.Processes)}},
		Notes: []string{"Counts are exact, and sizes are sampled. Lost: dropped while idle. " +
			"In use and held: the most at once in one process. Saved: an estimate of what hits did not allocate."},
		Sections: []report.Section{overview(p, pools, countFaults(found))},
	}
	if p.Usage == nil {
		r.Notes = append(r.Notes, "No process was seen to exit. One that is killed or panics loses its last half second.")
	}
	if p.Comparison != nil {
		r.Sections = append(r.Sections, comparison(p.Comparison))
	}
	if p.HeldBack {
		r.Notes = append(r.Notes, "With --check and -race, pools hold values back. They miss more than they would.")
	}
	if len(found) > 0 {
		r.Sections = append(r.Sections, misuses(found))
	}
	for rank, d := range pools[:min(len(pools), maxDetailed)] {
		r.Details = append(r.Details, detail(rank, d))
	}
	return r
}

func stackTable(title string, stack record.Stack) report.Table {
	var rows []report.Row
	for _, f := range stack {
		rows = append(rows, report.Row{{Text: f.Function}, {Text: f.Place(), Tone: report.Faint}})
	}
	return report.Table{Title: title, Columns: report.Columns("function", "place"), Blocks: [][]report.Row{rows}}
}
