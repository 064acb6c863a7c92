package present

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

var tones = map[advise.Answer]report.Tone{advise.Patch: report.Good, advise.LeaveIt: report.Faint, advise.NotFound: report.Bad}

func siteName(i int) string { return fmt.Sprintf("site-%d", i+1) }

// place writes a position briefly: with as many directories as tell its file from the report's others.
func (r *Result) place(p advise.Position) string {
	if p.File == "" {
		return p.Function
	}
	name := "/" + filepath.ToSlash(p.File)
	start := strings.LastIndexByte(name, '/')
	for _, site := range r.Sites {
		for _, other := range []string{site.File, shown(site).File} {
			for other != p.File && start > 0 && strings.HasSuffix("/"+filepath.ToSlash(other), name[start:]) {
				start = strings.LastIndexByte(name[:start], '/')
			}
		}
	}
	return fmt.Sprintf("%s:%d", name[start+1:], p.Line)
}

// shown returns the line that allocates: a dependency's own, or else the site's.
func shown(s *advise.Site) advise.Position {
	if s.Dependency != nil && s.Dependency.Module != "std" {
		return s.Dependency.Position
	}
	return s.Position
}

func function(p advise.Position) string {
	return strings.TrimSuffix(allocs.Frame{Function: p.Function}.Short(), ".")
}

func (r *Result) overview() report.Section {
	s := report.Section{
		Name: "sites", Title: "Where the program allocates",
		Method:  "A site is the line that causes an allocation. All amounts are estimated from the samples of Go's allocation profile. The sites are ranked by what they cost the collector and the allocator.",
		Verdict: []string{r.costSentence(), r.allocationSentence()},
	}
	if len(r.Sites) == 0 {
		return s
	}
	var cured int64
	for _, site := range r.Sites {
		if site.Removable > 0 {
			cured += site.Bytes
		}
	}
	if r.share(cured-r.removable()) >= 0.02 {
		s.Verdict = append(s.Verdict, fmt.Sprintf("The sites that have a cure hold %s. Not all of that can go, since results and values in use must still be allocated.", percent(r.share(cured))))
	}
	columns := report.Columns("#", "site", ">CPU", ">share", ">bytes", ">per call", "answer", "how, or why")
	var rows []report.Row
	rest := advise.Site{Bytes: r.Total, Cost: 1}
	amounts := func(site *advise.Site) []string {
		return []string{unit.Share(site.Cost * r.CPU.Memory()), unit.Share(r.share(site.Bytes)), unit.Size(site.Bytes)}
	}
	for i, site := range r.Sites {
		rest.Bytes, rest.Cost = rest.Bytes-site.Bytes, rest.Cost-site.Cost
		rows = append(rows, slices.Concat(
			report.Row{{Text: fmt.Sprint(i + 1), Tone: report.Faint}, {Text: r.place(shown(site)), Link: siteName(i)}},
			report.Cells(report.Plain, append(amounts(site), unit.Size(site.PerCall()))...),
			report.Cells(tones[site.Answer], string(site.Answer), site.Cure)))
	}
	if rest.Bytes > 0 {
		rows = append(rows, report.Cells(report.Faint, slices.Concat([]string{"", "all others"}, amounts(&rest), []string{"", "", "each is too small to matter"})...))
	}
	if !r.CPU.IsKnown() {
		const cpu = 2
		columns = slices.Delete(columns, cpu, cpu+1)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], cpu, cpu+1)
		}
	}
	s.Tables = []report.Table{{Title: "Sites, the dearest first", Columns: columns, Folds: true, Blocks: [][]report.Row{rows}}}
	s.Figures = []report.Figure{{Name: "sites", Chart: r.chart()}}
	return s
}

func (r *Result) chart() chart.Chart {
	const most = 10
	bars := chart.Bars{Title: "Share of the allocation", Value: chart.Axis{Unit: unit.Percent}, Series: []chart.Series{
		{Name: "patch", Style: chart.Blue}, {Name: "by hand", Style: chart.Orange}, {Name: "another cure", Style: chart.Purple}, {Name: "no cure", Style: chart.Grey},
	}}
	if r.CPU.IsKnown() {
		bars.Title = "Estimated share of the CPU time"
	}
	for i, site := range r.Sites[:min(len(r.Sites), most)] {
		series := slices.Index([]advise.Answer{advise.Patch, advise.ByHand}, site.Answer)
		if series < 0 {
			series = 2
			if site.Removable == 0 {
				series = 3
			}
		}
		share := 100 * r.share(site.Bytes)
		if r.CPU.IsKnown() {
			share = 100 * site.Cost * r.CPU.Memory()
		}
		bars.Groups = append(bars.Groups, fmt.Sprintf("%s (%d)", r.place(shown(site)), i+1))
		bars.Series[series].Points = append(bars.Series[series].Points, chart.Point{X: float64(i), Y: share, Lo: share, Hi: share})
	}
	bars.Series = slices.DeleteFunc(bars.Series, func(s chart.Series) bool { return s.Points == nil })
	return bars
}

func (r *Result) detail(site *advise.Site, name string) report.Section {
	title := function(site.Position)
	if site.File != "" {
		title = fmt.Sprintf("%s:%d, in %s", source.Relative(site.File), site.Line, title)
	}
	code := site.Code
	if at := shown(site); at != site.Position {
		title, code = fmt.Sprintf("%s, in %s of %s; reached from %s", r.place(at), function(at), site.Dependency.Module, r.place(site.Position)), site.Dependency.Code
	}
	method := fmt.Sprintf("%s of the allocation: %s, in about %s.", unit.Share(r.share(site.Bytes)), unit.Size(site.Bytes), unit.Plural(roughly(site.Calls), "call"))
	if r.CPU.IsKnown() {
		method = "About " + unit.Share(site.Cost*r.CPU.Memory()) + " of the CPU time, and " + method
	}
	var callers []string
	for _, c := range site.Callers {
		callers = append(callers, fmt.Sprintf("%s (%s, %s)", function(c.Position), r.place(c.Position), unit.Share(float64(c.Bytes)/float64(site.Bytes))))
	}
	if callers != nil {
		method += " From " + strings.Join(callers, ", ") + "."
	}
	return report.Section{Name: name, Title: title, Method: method, Listing: listing(code), Verdict: answerOf(site)}
}

func answerOf(site *advise.Site) []string {
	return append([]string{capitalized(string(site.Answer)) + ": " + site.Cure + "."}, site.Advice...)
}

func listing(code advise.Excerpt) (lines []report.Line) {
	for i, text := range code.Lines {
		lines = append(lines, report.Line{Number: code.First + i, Text: text})
	}
	if lines != nil {
		lines[code.At].Mark = report.Subject
	}
	return lines
}

// roughly keeps two digits of an estimate.
func roughly(n int64) int64 {
	scale := int64(1)
	for n/scale >= 100 {
		scale *= 10
	}
	return (n + scale/2) / scale * scale
}
