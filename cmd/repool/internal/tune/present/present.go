// Package present lays advice out: as a report for people, and as JSON.
package present

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/cmd/repool/internal/tune/input"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// Findings are a file, and the advice on it.
type Findings struct {
	Path   string
	File   *input.File
	Advice []*advise.Advice
	Memory int64 // that was given, or 0
}

func (f Findings) ofProfile() bool { return f.File.Workload == nil }

// Report returns the report for the page.
func (f Findings) Report() *report.Report {
	r := f.heading()
	if f.ofProfile() {
		pools := ranked(f.Advice)
		r.Sections = []report.Section{f.overview(pools)}
		for rank, a := range pools[:min(len(pools), maxDetailed)] {
			r.Details = append(r.Details, poolDetail(rank, a))
		}
		return r
	}
	a := f.Advice[0]
	r.Sections = append([]report.Section{adviceOn(a)}, evidenceFor(a)...)
	return r
}

// Print writes the report for a terminal, where the advice is best seen last.
func (f Findings) Print(p report.Printer) {
	p.Header(f.heading())
	if f.ofProfile() {
		f.printPools(p)
		return
	}
	for _, s := range evidenceFor(f.Advice[0]) {
		p.Section(s)
	}
	p.Section(adviceOn(f.Advice[0]))
}

func (f Findings) heading() *report.Report {
	r := &report.Report{
		Title: "repool tune",
		Facts: []report.Fact{{Name: "File", Value: f.Path + " (" + f.File.Format + ")"}},
		Notes: []string{"The figures come from a replay of the sizes, and not from your program. It uses repool's own engine and limits, and a model of sync.Pool and the collector."},
	}
	fact := func(name, value string) { r.Facts = append(r.Facts, report.Fact{Name: name, Value: value}) }
	if !f.ofProfile() {
		fact("Sizes", f.source())
	}
	if f.File.Counts != "" {
		fact("Counts", f.File.Counts)
	}
	if f.File.Unit > 1 {
		fact("Unit", unit.Number(f.File.Unit)+" B")
	}
	if f.File.Dashes > 0 {
		fact("Read as 0 B", unit.Plural(f.File.Dashes, "dash"))
	}
	if f.File.Skipped != nil {
		fact("Skipped", f.skipped())
	}
	note := func(format string, args ...any) { r.Notes = append(r.Notes, fmt.Sprintf(format, args...)) }
	if f.File.UnusedCounts != "" {
		note("Each row was read as one request. If the column %q says how often each size came, add --count %[1]q.", f.File.UnusedCounts)
	}
	if f.File.WithHeaders {
		note("%s counts the headers of a response too, so each size is a few hundred bytes above that of the body.", f.File.Column)
	}
	if f.File.Buckets {
		note("The buckets are cumulative. Each request counts as the upper bound of its bucket, so the sizes are too high.")
	}
	if f.File.Unbounded > 0 {
		note("Above the last bound: %s. Their size is unknown, and they count as that bound, which is too low.", unit.Plural(f.File.Unbounded, "request"))
	}
	if f.ofProfile() {
		note("A profile has the capacity of each value at its Put, which can be far more than was used. It has no order, so the sizes are shuffled.")
	}
	return r
}

// source says which column or field was taken, so that the reader can check it.
func (f Findings) source() string {
	text := cmp.Or(f.File.Column, "a column with no name")
	if f.File.Line > 0 {
		text += fmt.Sprintf(", which is %s on line %d", f.File.Example, f.File.Line)
	}
	if len(f.File.Rivals) > 0 {
		text += ". With --column you can take " + strings.Join(f.File.Rivals, " or ")
	}
	return text
}

func (f Findings) skipped() string {
	var all []string
	for _, s := range f.File.Skipped {
		switch {
		case f.ofProfile():
			all = append(all, fmt.Sprintf("%s (%s)", unit.Plural(s.Count, "pool"), s.Reason))
		case s.Count == 1:
			all = append(all, fmt.Sprintf("line %d (%s)", s.FirstLine, s.Reason))
		default:
			all = append(all, fmt.Sprintf("%s rows from line %d on (%s)", unit.Number(s.Count), s.FirstLine, s.Reason))
		}
	}
	return strings.Join(all, ", ")
}

// adviceText returns the advice in a few words, and its reasons.
func adviceText(a *advise.Advice) (headline string, reasons []string) {
	headline, reasons = "Use "+advise.Name(a.Choice.Candidate)+".", []string{a.Reason}
	if a.Choice.Kind == replay.NoPool {
		headline = "Do not pool."
	}
	if c := a.Change; c != nil {
		if reasons = []string{c.Why, a.Reason}; !c.Matters {
			headline = "Keep the pool that is there."
		}
	}
	return headline, reasons
}
