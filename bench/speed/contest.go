//go:build !race

package main

import (
	"slices"
	"time"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/measure"
)

var effort = measure.Effort{Rounds: 15, Retries: 2, Loop: 4 * time.Millisecond}

// warmTurns let a new pool fill, and settle to the work.
const warmTurns = 2

// A contest is one kind of work. Its first entrant is the baseline.
type contest struct {
	name     string
	procs    int // 0: all
	entrants func() []entrant
}

// An entrant's run passes n values through its pool, on each processor.
type entrant struct {
	name string
	run  func(n int)
}

// A result is the nanoseconds that a value took, by entrant and then by round.
type result [][]float64

func contestNamed(name string) contest {
	return contests[slices.IndexFunc(contests, func(c contest) bool { return c.name == name })]
}

func (c contest) run() (times result) {
	for _, e := range scoreboard.Measure(effort, c.procs, len(c.entrants()), c.sample) {
		times = append(times, e.Values(measure.Time))
	}
	return times
}

// sample makes new pools. Where a pool lands in memory can halve its speed, so each has many tries.
func (c contest) sample(i int, m *measure.Meter) {
	run := c.entrants()[i].run
	for range 1 + warmTurns { // only the last one counts
		m.Loop(batch, func(n int) { run(n * batch) })
	}
}
