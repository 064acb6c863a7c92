package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// ownPools reports on the pools that each framework keeps for itself.
func ownPools(profiles []profile, requests uint64) report.Section {
	table := report.Table{
		Title:   "Each framework's own pools",
		Columns: report.Columns("framework", "pool", ">gets", ">misses", ">miss rate"),
	}
	var totals []string
	for i, p := range profiles {
		f := frameworks[i]
		var gets, misses uint64
		var block []report.Row
		label := f.label
		for _, pool := range p.Pools {
			pool.Name = strings.TrimPrefix(pool.Name, "github.com/")
			if !f.owns(pool) || pool.Gets == 0 {
				continue
			}
			tone := report.Faint
			if pool.Gets >= requests {
				gets, misses, tone = gets+pool.Gets, misses+pool.Misses, report.Plain
			}
			block = append(block, report.Row{
				{Text: label}, {Text: pool.Name, Tone: tone},
				{Text: unit.Number(pool.Gets)}, {Text: unit.Number(pool.Misses)}, {Text: missRate(pool.Misses, pool.Gets), Tone: tone},
			})
			label = ""
		}
		table.Blocks = append(table.Blocks, block)
		if gets == 0 {
			totals = append(totals, f.label+" has none")
		} else {
			totals = append(totals, f.label+" "+missRate(misses, gets))
		}
	}
	return report.Section{
		Name:  "profile",
		Title: "How often do the frameworks' own pools miss?",
		Method: "The same program, built with repool profile, serves " + unit.Number(requests) + " requests on each framework. " +
			"The counts run from its start, so they include the first use of every value. " +
			"A pool with fewer Gets than that serves connections, and misses because none closes. " +
			"gin and echo also use net/http's pools. fiber's include fasthttp's.",
		Verdict: []string{"Miss rates of the pools that serve every request: " + strings.Join(totals, ", ") + "."},
		Tables:  []report.Table{table},
	}
}

func (f framework) owns(pool profiledPool) bool {
	return slices.ContainsFunc(f.packages, func(prefix string) bool { return strings.HasPrefix(pool.Name, prefix) })
}

func missRate(misses, gets uint64) string {
	return fmt.Sprintf("%.2f%%", 100*float64(misses)/float64(gets))
}
