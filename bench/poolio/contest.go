package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/repool-go/repool/bench/internal/board"
)

const (
	rounds = 41
	turn   = 10 * time.Millisecond
)

// A contest is one kind of work. Its first entrant is the baseline.
type contest struct {
	name     string
	entrants []entrant
}

// An entrant's run does the work n times.
type entrant struct {
	name string
	run  func(n int)
}

func contests() []contest {
	return slices.Concat(writeContests(), helperContests(), compressContests())
}

func (c contest) compare(t *board.Table) {
	// This stands for a service's own data. Without it, an entrant that allocates
	// would mostly measure how often a collection can start.
	defer runtime.KeepAlive(make([]byte, 32<<20))

	counts := make([]int, len(c.entrants))
	for i, e := range c.entrants {
		for counts[i] = 1; e.time(counts[i])*float64(counts[i]) < float64(turn); {
			counts[i] *= 2
		}
	}
	times, allocated := make([][]float64, len(counts)), make([][]float64, len(counts))
	for round := range rounds {
		for k := range c.entrants {
			i := (round + k) % len(c.entrants)
			runtime.GC()
			c.entrants[i].run(counts[i]/8 + 1) // fills the pool again
			before := board.Allocated()
			took := c.entrants[i].time(counts[i])
			times[i], allocated[i] = append(times[i], took), append(allocated[i], (board.Allocated()-before)/float64(counts[i]))
		}
	}
	t.Row("with", "ns", "times faster", "quartiles", "allocated")
	for i, e := range c.entrants {
		speedups := board.Speedups(times[0], times[i])
		t.Row(e.name, fmt.Sprintf("%.0f", board.Quantile(times[i], 0.5)), board.Median(speedups), board.Range(speedups, 0.25),
			board.Bytes(board.Quantile(allocated[i], 0.5)))
	}
}

// time returns the nanoseconds that each of n runs takes.
func (e entrant) time(n int) float64 {
	start := time.Now()
	e.run(n)
	return float64(time.Since(start)) / float64(n)
}

// repeat is a run for work that is long beside a call.
func repeat(work func()) func(int) {
	return func(n int) {
		for range n {
			work()
		}
	}
}
