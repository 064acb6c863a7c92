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

// place writes a position briefly. The details have the whole path.
func place(p advise.Position) string {
	if p.File == "" {
		return p.Function
	}
	return fmt.Sprintf("%s:%d", filepath.Base(p.File), p.Line)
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
		Method:  "A site is the line that causes an allocation. All amounts are estimated from the samples of Go's allocation profile.",
		Verdict: []string{r.Headline()},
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
		s.Verdict = append(s.Verdict, fmt.Sprintf("The sites that have a cure hold %s. Not all of that can go, since results and values in use must still be allocated.", r.percent(cured)))
	}
	var rows []report.Row
	rest := r.Total
	for i, site := range r.Sites {
		rest -= site.Bytes
		rows = append(rows, slices.Concat(
			report.Row{{Text: fmt.Sprint(i + 1), Tone: report.Faint}, {Text: place(shown(site)), Link: siteName(i)}},
			report.Cells(report.Plain, unit.Share(r.share(site.Bytes)), unit.Size(site.Bytes), unit.Size(site.PerCall())),
			report.Cells(tones[site.Answer], string(site.Answer), site.Cure)))
	}
	if rest > 0 {
		rows = append(rows, report.Cells(report.Faint, "", "all others", unit.Share(r.share(rest)), unit.Size(rest), "", "", "each is too small to matter"))
	}
	s.Tables = []report.Table{{Title: "Sites, by bytes", Columns: report.Columns(">#", "site", ">share", ">bytes", ">per call", "answer", "how, or why"), Blocks: [][]report.Row{rows}}}
	s.Figures = []report.Figure{{Name: "sites", Chart: r.chart()}}
	return s
}

func (r *Result) chart() chart.Chart {
	const most = 10
	bars := chart.Bars{Title: "Share of the allocation", Value: chart.Axis{Unit: unit.Percent}, Series: []chart.Series{
		{Name: "patch", Style: chart.Blue}, {Name: "by hand", Style: chart.Orange}, {Name: "another cure", Style: chart.Purple}, {Name: "no cure", Style: chart.Grey},
	}}
	for i, site := range r.Sites[:min(len(r.Sites), most)] {
		series := slices.Index([]advise.Answer{advise.Patch, advise.ByHand}, site.Answer)
		if series < 0 {
			series = 2
			if site.Removable == 0 {
				series = 3
			}
		}
		share := 100 * r.share(site.Bytes)
		bars.Groups = append(bars.Groups, padded(place(shown(site))))
		bars.Series[series].Points = append(bars.Series[series].Points, chart.Point{X: float64(i), Y: share, Lo: share, Hi: share})
	}
	bars.Series = slices.DeleteFunc(bars.Series, func(s chart.Series) bool { return s.Points == nil })
	return bars
}

// padded leaves room after a label, in case the reader has only a wider font.
func padded(label string) string { return label + strings.Repeat("\u00a0", len(label)/4+1) }

func (r *Result) detail(i int) report.Section {
	site := r.Sites[i]
	title := function(site.Position)
	if site.File != "" {
		title = fmt.Sprintf("%s:%d, in %s", source.Relative(site.File), site.Line, title)
	}
	code := site.Code
	if at := shown(site); at != site.Position {
		title, code = fmt.Sprintf("%s, in %s of %s; reached from %s", place(at), function(at), site.Dependency.Module, place(site.Position)), ""
	}
	method := fmt.Sprintf("%s of the allocation: %s, in about %s.", unit.Share(r.share(site.Bytes)), unit.Size(site.Bytes), unit.Plural(roughly(site.Calls), "call"))
	var callers []string
	for _, c := range site.Callers {
		callers = append(callers, fmt.Sprintf("%s (%s, %s)", function(c.Position), place(c.Position), unit.Share(float64(c.Bytes)/float64(site.Bytes))))
	}
	if callers != nil {
		method += " From " + strings.Join(callers, ", ") + "."
	}
	answer := strings.ToUpper(string(site.Answer[:1])) + string(site.Answer[1:])
	return report.Section{Name: siteName(i), Title: title, Method: method, Code: code,
		Verdict: append([]string{answer + ": " + site.Cure + "."}, site.Advice...)}
}

// roughly keeps two digits of an estimate.
func roughly(n int64) int64 {
	scale := int64(1)
	for n/scale >= 100 {
		scale *= 10
	}
	return (n + scale/2) / scale * scale
}
