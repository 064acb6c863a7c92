package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// How many pools of a profile are shown.
const (
	maxDetailed = 100 // on the page, with charts
	maxListed   = 10  // in a terminal's table
	maxPrinted  = 3   // in a terminal, with their code
)

// ranked puts first the pools where a change matters: the user's own, and then by
// what is at stake.
func ranked(pools []*advise.Advice) []*advise.Advice {
	group := func(c *advise.Change) int {
		return slices.Index([]bool{c.Matters && !c.Pool.Foreign, c.Matters, !c.Pool.Foreign, true}, true)
	}
	return slices.SortedStableFunc(slices.Values(pools), func(a, b *advise.Advice) int {
		return cmp.Or(cmp.Compare(group(a.Change), group(b.Change)), cmp.Compare(b.Change.Stake, a.Change.Stake))
	})
}

func countChanges(pools []*advise.Advice) (own, foreign int) {
	for _, a := range pools {
		if c := a.Change; c.Matters && c.Pool.Foreign {
			foreign++
		} else if c.Matters {
			own++
		}
	}
	return own, foreign
}

func (f Findings) printPools(p report.Printer) {
	pools := ranked(f.Advice)
	p.Section(f.overview(pools[:min(len(pools), maxListed)]))
	own, _ := countChanges(pools)
	for rank, a := range pools[:min(own, maxPrinted)] {
		p.Section(adviceOnPool(rank, a))
	}
}

// overview sums up all pools, and has a row for those that are listed.
func (f Findings) overview(listed []*advise.Advice) report.Section {
	var rows []report.Row
	for rank, a := range listed {
		c, tone, advice := a.Change, report.Faint, "keep it"
		if c.Matters {
			tone, advice = report.Plain, advise.Name(a.Choice.Candidate)
			if c.DropLarge {
				advice += ", drop large values"
			}
			if c.Pool.Foreign {
				advice += " (not your pool)"
			}
		}
		r := report.Cells(tone, lastRunes(a.Name, 50), advise.Rate(a.Load.Rate), unit.Size(a.Workload.Percentile(50)), unit.Size(a.Workload.Max), unit.Size(c.Pool.IdleBytes()), advice)
		if rank < maxDetailed {
			r[0].Link = poolName(rank)
		}
		rows = append(rows, r)
	}
	s := report.Section{
		Name:    "pools",
		Title:   "Where a change matters",
		Method:  "Each pool was compared with the candidates. Those where a change matters come first, and then your busiest.",
		Verdict: []string{changesIn(f.Advice), advise.Fit(f.Advice, f.Memory)},
		Tables: []report.Table{{
			Title:   "Pools",
			Columns: report.Columns("pool", ">Gets a second", ">P50", ">max", ">idle at most", "advice"),
			Blocks:  [][]report.Row{rows},
			Folds:   true,
		}},
	}
	if len(listed) < len(f.Advice) {
		s.Tables[0].Title = fmt.Sprintf("The first %d of %d pools", len(listed), len(f.Advice))
	}
	if !slices.ContainsFunc(f.Advice, func(a *advise.Advice) bool { return a.Source != advise.Assumed }) {
		s.Method += " The profile has no running time, so the rates are assumed."
	}
	return s
}

func changesIn(pools []*advise.Advice) string {
	own, foreign := countChanges(pools)
	all := unit.Plural(len(pools), "pool")
	if own+foreign == 0 {
		return fmt.Sprintf("Change nothing: no candidate is clearly better than the %s that the profile saw.", all)
	}
	text := fmt.Sprintf("A change matters for %d of %s.", own+foreign, all)
	if own == 0 {
		text += " None of those is in your own code."
	} else if foreign > 0 {
		text += fmt.Sprintf(" Your own code has %d of those. The others are in dependencies or the standard library.", own)
	}
	if own+foreign < len(pools) {
		text += " For the rest, no candidate is clearly better than the pool that is there."
	}
	return text
}

// lastRunes shortens a name from the left, since its end tells most.
func lastRunes(name string, most int) string {
	if runes := []rune(name); len(runes) > most {
		return "…" + string(runes[len(runes)-most+1:])
	}
	return name
}

func poolName(rank int) string { return fmt.Sprintf("pool-%d", rank+1) }

func adviceOnPool(rank int, a *advise.Advice) report.Section {
	s := adviceOn(a)
	s.Name, s.Title = poolName(rank), a.Name
	s.Method = "Values of " + cmp.Or(a.Change.Pool.Type, "an unknown type") + ". " + s.Method
	return s
}

func poolDetail(rank int, a *advise.Advice) report.Section {
	s := adviceOnPool(rank, a)
	s.Verdict = append(s.Verdict, kneeOf(a))
	s.Figures = append([]report.Figure{{Name: s.Name + "-sizes", Chart: histogram(a.Workload)}}, candidateFigures(s.Name+"-", a)...)
	s.Tables = []report.Table{sizeTable(a.Workload), candidateTable(a)}
	return s
}
