//go:build !race

package main

import (
	"runtime"
	"slices"
	"time"
)

const (
	rounds = 15
	turn   = 3 * time.Millisecond
)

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

func (c contest) run() result {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(c.procs))
	counts := calibrate(c.entrants())
	times := make(result, len(counts))
	for round := range rounds {
		// Where a pool lands in memory can halve its speed, so each has many tries.
		entrants := c.entrants()
		for k := range entrants {
			i := (round + k) % len(entrants)
			entrants[i].run(2 * counts[i]) // fills the pool
			runtime.GC()
			entrants[i].run(counts[i] / 2) // warms it again
			times[i] = append(times[i], entrants[i].time(counts[i]))
		}
	}
	return times
}

// calibrate returns how many values make up each entrant's turn.
func calibrate(entrants []entrant) []int {
	counts := make([]int, len(entrants))
	for i, e := range entrants {
		e.run(2 * batch)
		for counts[i] = 2 * batch; e.time(counts[i])*float64(counts[i]) < float64(turn); {
			counts[i] *= 2
		}
	}
	return counts
}

// time returns the nanoseconds that each of n values takes.
func (e entrant) time(n int) float64 {
	start := time.Now()
	e.run(n)
	return float64(time.Since(start)) / float64(n)
}
