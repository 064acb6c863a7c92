package main

import (
	"bytes"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/otherpool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/internal/workload"
	"github.com/repool-go/repool/lab/stats"
)

type block = [1024]byte

// A trial is one pattern, after each processor has held a number of values at once.
type trial struct{ pattern, heldBefore int }

func made(t *scoreboard.Table) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	t.Row("pattern", "busy before", "processors", "sync.Pool", "repool.Pool", "Slices", "Buffers")
	for i, pattern := range workload.Patterns[*block]() {
		for _, before := range []int{0, 16} {
			for _, procs := range []int{8, 64} {
				runtime.GOMAXPROCS(procs)
				var byPool [4][]float64
				for range 3 {
					for k, n := range (trial{i, before}).run() {
						byPool[k] = append(byPool[k], float64(n))
					}
				}
				cells := []string{map[int]string{0: "no", 16: "yes"}[before], fmt.Sprint(procs)}
				for _, counts := range byPool {
					cells = append(cells, fmt.Sprint(stats.Median(counts)))
				}
				row(t, pattern.Name, cells)
			}
		}
	}
}

// run returns how many values each pool made.
func (t trial) run() [4]uint64 {
	var stdMade atomic.Uint64
	std := otherpool.NewGeneric(func() *block { stdMade.Add(1); return new(block) })
	pool, arrays, buffers := &repool.Pool[*block]{New: func() *block { return new(block) }}, new(repool.Slices[byte]), new(repool.Buffers)
	runOn(t, workload.Pool[*block]{Get: std.Get, Put: std.Put})
	runOn(t, workload.Pool[*block]{Get: pool.Get, Put: pool.Put})
	runOn(t, workload.Pool[[]byte]{Get: func() []byte { return arrays.Get(len(block{})) }, Put: arrays.Put})
	runOn(t, workload.Pool[*bytes.Buffer]{Get: buffers.Get, Put: buffers.Put})
	return [4]uint64{stdMade.Load(), pool.Stats().Made, arrays.Stats().Made, buffers.Stats().Made}
}

func runOn[T any](t trial, p workload.Pool[T]) {
	runtime.GC() // now, so that none empties the sync.Pool during its run
	if t.heldBefore > 0 {
		workload.Alone(p, 400_000, t.heldBefore)
	}
	workload.Patterns[T]()[t.pattern].Run(p, 100_000)
}
