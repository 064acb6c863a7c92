package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

func overview(p *record.Profile, pools []diagnose.Diagnosis, faults int) report.Section {
	s := report.Section{Name: "pools", Title: "What each pool did", Method: "Your own pools come first, then the others, each by bytes at stake."}
	if len(pools) == 0 {
		s.Verdict = append([]string{"No pool was used."}, unpooled(p, pools)...)
		return s
	}

	var own, others []report.Row
	var saved, doubtful float64
	var problems []string
	for rank, d := range pools {
		if d.Own {
			own = append(own, overviewRow(rank, d))
		} else {
			others = append(others, overviewRow(rank, d))
		}
		if saved += d.Saved; d.AtMost {
			doubtful += d.Saved
		}
		if f := d.Findings[0]; d.IsProblem() {
			problems = append(problems, fmt.Sprintf("%s: %s. %s %s", shortName(d.Name), f.Verdict, f.Evidence, f.Cure))
		}
	}
	table := report.Table{
		Title:   "Pools",
		Columns: report.Columns("pool", "verdict", ">gets", ">puts", ">misses", ">lost", ">in use", ">size", ">held", ">saved", "type"),
	}
	for _, block := range [][]report.Row{own, others} {
		if block != nil {
			table.Blocks = append(table.Blocks, block)
		}
	}
	s.Tables = []report.Table{table}

	const mostSpelledOut = 10
	about, found := "about", unit.Plural(len(problems), "problem")
	if doubtful > saved/2 {
		about = "up to"
	}
	if faults > 0 {
		found = unit.Plural(faults, "fault") + " (see Misuse)"
		if len(problems) > 0 {
			found += " and " + unit.Plural(len(problems), "problem")
		}
	}
	headline := fmt.Sprintf("%s saved %s %s of allocation, with %s.", unit.Plural(len(pools), "pool"), about, unit.Size(saved), found)
	s.Verdict = slices.Concat([]string{headline}, problems[:min(len(problems), mostSpelledOut)], unpooled(p, pools))
	return s
}

// unpooled says how much of the allocation no pool saw, if that is known.
func unpooled(p *record.Profile, pools []diagnose.Diagnosis) []string {
	if p.Usage == nil || p.Usage.Bytes == 0 {
		return nil
	}
	var missed float64
	for _, d := range pools {
		missed += float64(d.Misses) * d.UseBytes()
	}
	share := max(1-missed/float64(p.Usage.Bytes), 0)
	return []string{fmt.Sprintf("The program allocated %s. About %s of that did not go through any pool: repool suggest shows what is worth pooling.",
		unit.Size(p.Usage.Bytes), unit.Share(share))}
}

func overviewRow(rank int, d diagnose.Diagnosis) report.Row {
	name, verdict := shortName(d.Name), d.Findings[0].Verdict
	if d.Pools > 1 && d.NamedByPlace() {
		name += " ×" + unit.Number(d.Pools)
	}
	row := report.Cells(report.Plain, name, string(verdict), unit.Number(d.Gets), unit.Number(d.Puts), unit.Number(d.Misses), unit.Number(d.Lost), unit.Number(d.PeakInUse),
		unit.Size(d.ValueBytes()), unit.Size(d.Held), d.SavedText(), typeOf(d))
	if rank < maxDetailed {
		row[0].Link = detailName(rank)
	}
	switch {
	case d.IsProblem():
		row[1].Tone = report.Bad
	case verdict == diagnose.Pays:
		row[1].Tone = report.Good
	default:
		row[1].Tone = report.Faint
	}
	return row
}

// shortName keeps a table narrow. The section on the pool has the whole name.
func shortName(name string) string {
	const head, tail = 16, 32
	r := []rune(strings.TrimPrefix(name, "github.com/"))
	if len(r) <= head+1+tail {
		return string(r)
	}
	return string(r[:head]) + "…" + string(r[len(r)-tail:])
}

func typeOf(d diagnose.Diagnosis) string {
	if d.Mixed {
		return d.Type + " and others"
	}
	return cmp.Or(d.Type, "unknown")
}

func detailName(rank int) string { return fmt.Sprintf("pool-%d", rank+1) }

func detail(rank int, d diagnose.Diagnosis) report.Section {
	s := report.Section{
		Name:   detailName(rank),
		Title:  d.Name,
		Method: fmt.Sprintf("%s of %s, first used by %s at %s.", unit.Plural(d.Pools, d.Kind), typeOf(d), d.Site.Function, d.Site.Place()),
	}
	for _, f := range d.Findings {
		s.Verdict = append(s.Verdict, fmt.Sprintf("Verdict: %s. %s", f.Verdict, f.Evidence), f.Cure)
	}
	if len(d.Sizes) > 0 {
		size := func(share float64) string { return unit.Size(d.Sizes.Quantile(share)) }
		series := chart.Series{Name: fmt.Sprintf("share of Puts: median %s, largest %s", size(0.5), size(1)), Style: chart.Blue}
		for _, b := range d.Sizes {
			series.Points = append(series.Points, chart.Point{X: float64(b.Bytes), Y: float64(b.Count)})
		}
		s.Figures = []report.Figure{{Name: s.Name, Chart: chart.Histogram{Title: "Size of the values", Unit: unit.Bytes, Series: series}}}
	}
	s.Tables = []report.Table{{
		Title:   "Counts",
		Columns: report.Columns(">gets", ">hit rate", ">puts", ">lost", ">in use", ">held", ">saved"),
		Blocks: [][]report.Row{{report.Cells(report.Plain, unit.Number(d.Gets), unit.Share(d.HitRate()), unit.Number(d.Puts),
			unit.Number(d.Lost), unit.Number(d.PeakInUse), unit.Size(d.Held), d.SavedText())}},
	}}
	if len(d.MissStacks) > 0 {
		top := d.MissStacks[0]
		s.Tables = append(s.Tables, stackTable(fmt.Sprintf("The stack with most misses: %s of %s", unit.Number(top.Misses), unit.Number(d.Misses)), top.Stack))
	}
	return s
}
