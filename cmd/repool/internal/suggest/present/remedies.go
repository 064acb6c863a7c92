package present

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

// A Proof is what the command cost in each round, without the patch and with it.
type Proof struct {
	Before, After []probe.Usage
	RepeatsCounts bool
	UnderLoad     bool
}

// An effect is what the patch does to one cost.
type effect struct {
	key, name string
	unit      unit.Unit
	stats.Change
}

func (e effect) falls() bool { return !e.Noise && e.After.Median < e.Before.Median }

func (p *Proof) effects() []effect {
	of := func(key, name string, u unit.Unit, cost func(probe.Usage) int64) effect {
		return effect{key, name, u, trial.Change(p.Before, p.After, cost)}
	}
	all := []effect{
		of("cpu_nanoseconds", "CPU time", unit.Nanoseconds, func(u probe.Usage) int64 { return u.CPU }),
		of("bytes", "allocation", unit.Bytes, func(u probe.Usage) int64 { return u.Bytes }),
		of("collections", "collections", unit.Count, func(u probe.Usage) int64 { return u.Collections }),
	}
	if p.Before[0].PeakRSS > 0 {
		all = append(all, of("peak_rss_bytes", "peak RSS", unit.Bytes, func(u probe.Usage) int64 { return u.PeakRSS }))
	}
	return all
}

// Gains reports whether any cost falls by more than noise.
func (p *Proof) Gains() bool { return slices.ContainsFunc(p.effects(), effect.falls) }

// Harm returns the cost that makes the patch a loss, or "". That is more CPU time, or a clearly
// higher peak with no CPU time saved. The library itself takes about half a MiB, and a few
// milliseconds say more about a program's start than about its work.
func (p *Proof) Harm() string {
	all := p.effects()
	cpu, last := all[0], all[len(all)-1]
	switch rise := last.After.Median - last.Before.Median; {
	case !cpu.Noise && cpu.After.Median-cpu.Before.Median > float64(20*time.Millisecond):
		return cpu.name
	case last.key == "peak_rss_bytes" && !last.Noise && !cpu.falls() && rise > max(2<<20, last.Before.Median/10):
		return last.name
	}
	return ""
}

func (e effect) describe() report.Cell {
	before, after := e.Before.Median, e.After.Median
	switch {
	case e.Noise:
		return report.Cell{Text: "within noise", Tone: report.Faint}
	case before == 0:
		return report.Cell{Text: e.unit.Format(after) + " more", Tone: report.Bad}
	case after < before:
		return report.Cell{Text: unit.Share(min(1-after/before, 1)) + " less", Tone: report.Good}
	}
	return report.Cell{Text: unit.Share(after/before-1) + " more", Tone: report.Bad}
}

// section lays the proof out. The estimate is the share of the allocation that the patch was to remove.
func (p *Proof) section(estimate float64) report.Section {
	var rows []report.Row
	var changes, risen []string
	bars := chart.Bars{Title: "Cost, as a share of that before", Value: chart.Axis{Unit: unit.Percent},
		Series: []chart.Series{{Name: "before", Style: chart.Grey}, {Name: "with the patch", Style: chart.Blue}}}
	for _, e := range p.effects() {
		change := e.describe()
		rows = append(rows, append(report.Cells(report.Plain, e.name, e.unit.Format(e.Before.Median), e.unit.Format(e.After.Median)), change))
		changes = append(changes, e.name+" "+change.Text)
		if change.Tone == report.Bad {
			risen = append(risen, e.name)
		}
		if e.Before.Median == 0 {
			continue
		}
		scale := 100 / e.Before.Median
		for i, r := range []stats.Estimate{e.Before, e.After} {
			bars.Series[i].Points = append(bars.Series[i].Points, chart.Point{X: float64(len(bars.Groups)), Y: r.Median * scale, Lo: r.Lo * scale, Hi: r.Hi * scale})
		}
		bars.Groups = append(bars.Groups, padded(e.name))
	}
	method := fmt.Sprintf("Medians of %d runs each way, interleaved. Only the program counts, and not its build.", len(p.Before))
	method += " The patched runs behaved as the others did, and so did one in the checked mode."
	if p.RepeatsCounts {
		method += " Each benchmark ran as many times in all of them."
	}
	if p.UnderLoad {
		method += " The figures are the server's, and compare only if the load does the same work each time."
	}
	said := []string{"With the patch: " + strings.Join(changes, ", ") + "."}
	if bytes := p.effects()[1]; bytes.Before.Median > 0 && estimate > 0 && math.Abs(1-bytes.After.Median/bytes.Before.Median-estimate) >= 0.03 {
		said = append(said, fmt.Sprintf("The %.0f%% above is an estimate from samples, which takes each cure to remove a fixed part of its site. These figures are measured.", 100*estimate))
	}
	if risen != nil {
		said = append(said, "Weigh the rise in "+strings.Join(risen, " and ")+" before you keep the patch.")
	}
	return report.Section{
		Name: "proof", Title: "What the patch gains", Method: method,
		Verdict: said,
		Figures: []report.Figure{{Name: "proof", Chart: bars}},
		Tables:  []report.Table{{Title: "Cost of a run", Columns: report.Columns("cost", ">before", ">with the patch", "change"), Blocks: [][]report.Row{rows}}},
	}
}
