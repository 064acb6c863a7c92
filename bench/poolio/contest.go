package main

import (
	"runtime"
	"slices"
	"time"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

var effort = measure.Effort{Rounds: 21, Retries: 2, Loop: 15 * time.Millisecond}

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

func (c contest) compare(t *scoreboard.Table) {
	// This stands for a service's own data. Without it, an entrant that allocates
	// would mostly measure how often a collection can start.
	defer runtime.KeepAlive(make([]byte, 32<<20))

	measured := scoreboard.Measure(effort, 0, len(c.entrants), func(i int, m *measure.Meter) { m.Loop(1, c.entrants[i].run) })
	t.Row("with", "time", "times faster", "quartiles", "allocated")
	for i, e := range measured {
		times := e.Values(measure.Time)
		gains := stats.Gains(times, measured[0].Values(measure.Time))
		t.Row(c.entrants[i].name, unit.Nanoseconds.Format(stats.Median(times)), scoreboard.Median(gains), scoreboard.Range(gains, 0.25),
			unit.Size(stats.Median(e.Values(measure.Bytes))))
	}
}

// repeat is a run for work that is long beside a call.
func repeat(work func()) func(int) {
	return func(n int) {
		for range n {
			work()
		}
	}
}
