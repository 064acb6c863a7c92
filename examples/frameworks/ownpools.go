package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/internal/lab/report"
	"github.com/repool-go/repool/internal/lab/unit"
)

// ownPools reports on the pools that each framework keeps for itself.
func ownPools(profiles []profile) report.Section {
	table := report.Table{
		Title: "Each framework's own pools",
		Columns: []report.Column{
			{Name: "framework"}, {Name: "pool"}, {Name: "type"},
			{Name: "gets", Numeric: true}, {Name: "misses", Numeric: true}, {Name: "miss rate", Numeric: true},
		},
	}
	var totals []string
	for i, p := range profiles {
		f := frameworks[i]
		var gets, misses uint64
		var block []report.Row
		label := f.label
		for _, pool := range p.Pools {
			if !f.owns(pool) || pool.Gets == 0 {
				continue
			}
			gets, misses = gets+pool.Gets, misses+pool.Misses
			block = append(block, report.Row{
				{Text: label}, {Text: strings.TrimPrefix(pool.Name, "github.com/")}, {Text: pool.Type},
				{Text: count(pool.Gets)}, {Text: count(pool.Misses)}, {Text: missRate(pool.Misses, pool.Gets)},
			})
			label = ""
		}
		if block == nil {
			totals = append(totals, "none were used on "+f.label)
			continue
		}
		table.Blocks = append(table.Blocks, block)
		totals = append(totals, fmt.Sprintf("%s of %s Gets on %s", missRate(misses, gets), count(gets), f.label))
	}
	return report.Section{
		Name:  "profile",
		Title: "How often do the frameworks' own pools miss?",
		Method: "The same program, built with repool profile, runs once on each framework under the same load. " +
			"The counts run from its start, so they include the first use of every value. " +
			"gin and echo also use net/http's pools. fiber's include fasthttp's.",
		Verdict: []string{"Misses of the framework's own pools: " + strings.Join(totals, "; ") + "."},
		Tables:  []report.Table{table},
	}
}

func (f framework) owns(pool profiledPool) bool {
	return slices.ContainsFunc(f.packages, func(prefix string) bool { return strings.HasPrefix(pool.Name, prefix) })
}

func count(n uint64) string { return unit.Count.Format(float64(n)) }

func missRate(misses, gets uint64) string {
	return fmt.Sprintf("%.2f%%", 100*float64(misses)/float64(gets))
}
