package main

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/repool-go/repool/examples/internal/loadtest"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// afterRest measures what each service still holds some time after its load. They
// take turns to be loaded and then wait together, or this would take many minutes.
func (p plan) afterRest(ctx context.Context, load loadtest.Load, length time.Duration) (report.Section, error) {
	impls, names := []measure.Impl{measure.None, measure.Sync, measure.Repool}, []string{"no pool", "sync.Pool", "repool"}
	results, errs := make([]loadtest.Rested, len(heaps)*len(impls)), make([]error, len(heaps)*len(impls))
	var turn sync.Mutex
	var wg sync.WaitGroup
	for i := range results {
		wg.Go(func() {
			results[i], errs[i] = p.service(heaps[i/len(impls)]).Rest(ctx, impls[i%len(impls)], load, length, p.rest, &turn)
		})
	}
	wg.Wait()

	table := report.Table{Title: "Resident memory", Columns: report.Columns("own data", "pool", ">peak RSS", fmt.Sprintf(">%v later", p.rest))}
	section := report.Section{
		Name:   "rest",
		Title:  "What stays resident after the load?",
		Method: fmt.Sprintf("One more process of each kind is loaded for %v, and then gets no request for %v.", length, p.rest),
	}
	for i, h := range heaps {
		var block []report.Row
		var later []any
		for j, r := range results[i*len(impls):][:len(impls)] {
			later = append(later, sizeIfKnown(r.RSS))
			block = append(block, report.Cells(report.Plain, []string{h.label(), "", ""}[j], names[j], unit.Size(r.PeakRSS), sizeIfKnown(r.RSS)))
		}
		table.Blocks = append(table.Blocks, block)
		section.Verdict = append(section.Verdict, fmt.Sprintf("With %s, RSS %v after the load is ", h.label(), p.rest)+
			fmt.Sprintf("%s with no pool, %s with sync.Pool and %s with repool.", later...))
	}
	section.Tables = []report.Table{table}
	return section, cmp.Or(errs...)
}

func sizeIfKnown(rss int64) string {
	if rss == 0 {
		return "not known"
	}
	return unit.Size(rss)
}
