package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

// costs are in the order of the JSON, which has their keys.
var costs = []struct {
	key, name string
	of        remedy.Cost
}{
	{"cpu_nanoseconds", "CPU time", remedy.CPU},
	{"bytes", "allocation", remedy.Bytes},
	{"collections", "collections", remedy.Collections},
	{"peak_rss_bytes", "peak RSS", remedy.PeakRSS},
}

func describe(c stats.Change) report.Cell {
	before, after := c.Before.Median, c.After.Median
	switch {
	case c.Noise:
		return report.Cell{Text: "within noise", Tone: report.Faint}
	case before == 0:
		return report.Cell{Text: "more", Tone: report.Bad}
	case after < before:
		return report.Cell{Text: unit.Share(min(1-after/before, 1)) + " less", Tone: report.Good}
	}
	return report.Cell{Text: unit.Share(after/before-1) + " more", Tone: report.Bad}
}

// effects says what a remedy does to each cost.
func effects(r *remedy.Remedy) string {
	var all []string
	for _, c := range costs {
		if e := r.Effect(c.of); e.Before.Median+e.After.Median > 0 {
			all = append(all, c.name+" "+describe(e).Text)
		}
	}
	return "With " + r.Name() + ": " + strings.Join(all, ", ") + "."
}

// measured returns the remedies that have figures.
func (r *Result) measured() []*remedy.Remedy {
	return slices.DeleteFunc(slices.Clone(r.Comparison.Remedies), func(one *remedy.Remedy) bool { return one.Fault != "" || one.After == nil })
}

// cpuOf returns a remedy's CPU time, had the machine kept one speed through all the rounds.
func (r *Result) cpuOf(one *remedy.Remedy) float64 {
	return one.CPURatio() * remedy.Median(r.Comparison.AsIs, remedy.CPU)
}

func (r *Result) remediesSection() report.Section {
	c := r.Comparison
	s := report.Section{Name: "remedies", Title: "The remedies, side by side"}
	if c.AsIs == nil {
		s.Verdict = []string{"Nothing was compared, since there is no patch. " + c.Note}
		return s
	}
	s.Method = "Medians of interleaved runs. Only the program counts, and not its build. A remedy runs until its answer is clear, so its CPU time is scaled by that of the plain runs beside it."
	if r.RepeatsCounts {
		s.Method += " Each benchmark ran as many times in every run."
	}
	if r.UnderLoad {
		s.Method += " The figures are the server's, and compare only if the load does the same work each time."
	}
	row := func(name string, cpu float64, change report.Cell, runs []probe.Usage) report.Row {
		size := func(of remedy.Cost) string {
			if bytes := remedy.Median(runs, of); bytes > 0 {
				return unit.Size(bytes)
			}
			return "-"
		}
		return slices.Concat(report.Cells(report.Plain, name, unit.Nanoseconds.Format(cpu)), report.Row{change},
			report.Cells(report.Plain, size(remedy.Bytes), size(remedy.PeakRSS), size(remedy.LiveHeap), fmt.Sprint(len(runs))))
	}
	rows := []report.Row{row("as it is", remedy.Median(c.AsIs, remedy.CPU), report.Cell{}, c.AsIs)}
	for _, one := range r.measured() {
		rows = append(rows, row(one.Name(), r.cpuOf(one), describe(one.Effect(remedy.CPU)), one.After))
	}
	s.Tables = []report.Table{{Title: "Cost of a run", Folds: true, Columns: report.Columns("remedy", ">CPU", "change", ">allocation", ">peak RSS", ">live heap", ">runs"), Blocks: [][]report.Row{rows}}}
	if c.AsIs[0].PeakRSS > 0 {
		s.Figures = []report.Figure{{Name: "remedies", Chart: r.remediesChart()}}
	}
	s.Verdict = r.remarks()
	return s
}

func (r *Result) remarks() (said []string) {
	c := r.Comparison
	for _, one := range c.Remedies {
		switch {
		case one.Fault != "":
			said = append(said, fmt.Sprintf("%s is left out: with it, %s.", capitalized(one.Name()), one.Fault))
		case one.After != nil && !c.Fits(one.After):
			said = append(said, capitalized(one.Name())+" goes above the memory that you have.")
		case one.IsChange() || one == r.recommended():
			said = append(said, effects(one))
		}
	}
	if patch, estimate := c.Of(remedy.Patch), r.share(r.Removable(advise.Patch)); patch != nil && estimate > 0 {
		if bytes := patch.Effect(remedy.Bytes); math.Abs(1-bytes.After.Median/max(bytes.Before.Median, 1)-estimate) >= 0.03 {
			said = append(said, fmt.Sprintf("The %.0f%% by a patch is an estimate from samples, which takes each cure to remove a fixed part of its site. These figures are measured.", 100*estimate))
		}
	}
	// Below this, the runtime's least heap of 4 MiB sets the pace.
	if live := remedy.Median(c.AsIs, remedy.LiveHeap); live > 0 && live < 4<<20 && r.Heap == 0 {
		said = append(said, "The live heap is only "+unit.Size(live)+", so the collector runs very often. A service with more may gain less: try its size, as in --heap 200MiB.")
	}
	if c.Note != "" {
		said = append(said, c.Note)
	}
	if said == nil {
		said = []string{"No setting saved CPU time beyond noise."}
	}
	return said
}

func (r *Result) remediesChart() chart.Chart {
	point := func(cpu float64, runs []probe.Usage) chart.Point {
		return chart.Point{X: remedy.Median(runs, remedy.PeakRSS), Y: cpu, Lo: cpu, Hi: cpu}
	}
	asIs := point(remedy.Median(r.Comparison.AsIs, remedy.CPU), r.Comparison.AsIs)
	s := chart.Scatter{Title: "CPU time against memory", X: chart.Axis{Label: "peak RSS", Unit: unit.Bytes}, Y: chart.Axis{Label: "CPU time", Unit: unit.Nanoseconds},
		Front: []chart.Point{asIs}, Series: []chart.Series{{Name: "as it is", Style: chart.Grey, Points: []chart.Point{asIs}}}}
	for _, one := range r.measured() {
		at, kind := point(r.cpuOf(one), one.After), chart.Series{Name: string(one.Change), Style: chart.Blue}
		switch {
		case one.Change == "":
			kind, s.Front = chart.Series{Name: "GOGC", Style: chart.Orange}, append(s.Front, at)
		case !one.IsChange():
			kind = chart.Series{Name: "both", Style: chart.Green}
		case one.Change == remedy.Build:
			kind.Style = chart.Purple
		}
		if s.Series[len(s.Series)-1].Name != kind.Name {
			s.Series = append(s.Series, kind)
		}
		last := &s.Series[len(s.Series)-1]
		if last.Points = append(last.Points, at); one == r.recommended() {
			s.Rings = []chart.Ring{{Point: at, Label: "recommended"}}
		}
	}
	return s
}

func capitalized(text string) string {
	if strings.HasPrefix(text, "repool") {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
