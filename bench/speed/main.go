//go:build !race

// Speed times repool beside other pools. Entrants take turns, a few milliseconds
// at a time, and each figure is the median over the rounds of its ratio to the
// first entrant in the same round.
//
// syncx does not build with the race detector.
package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/repool-go/repool/bench/internal/board"
)

const (
	rounds = 61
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

func main() {
	var sections []board.Section
	for _, c := range contests {
		sections = append(sections, board.Section{Name: c.name, Run: c.measure})
	}
	board.Main(sections)
}

func (c contest) measure(t *board.Table) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(c.procs))
	var entrants []entrant
	var counts []int
	var times [][]float64
	for round := range rounds {
		// Where a pool lands in memory can halve its speed, so each has many tries.
		entrants = c.entrants()
		if round == 0 {
			counts, times = calibrate(entrants), make([][]float64, len(entrants))
		}
		for k := range entrants {
			i := (round + k) % len(entrants)
			entrants[i].run(2 * counts[i]) // fills the pool
			runtime.GC()
			entrants[i].run(counts[i] / 2) // brings sync.Pool's values back from its victim cache
			times[i] = append(times[i], entrants[i].time(counts[i]))
		}
	}
	// A core that is shared with another thread ranks pools by instructions, and
	// one that is not by latency. "At best" compares each one's fastest tenth.
	t.Row("", "ns a value", "times faster", "quartiles", "at best")
	for i, e := range entrants {
		median, quartiles := board.Speedup(times[0], times[i])
		t.Row(e.name,
			fmt.Sprintf("%.2f", board.Quantile(times[i], 0.5)),
			median, quartiles,
			fmt.Sprintf("%.2f", board.Quantile(times[0], 0.1)/board.Quantile(times[i], 0.1)))
	}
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
