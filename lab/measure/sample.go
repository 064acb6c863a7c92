package measure

import "time"

// A Sample is what one run of an entrant cost.
type Sample struct {
	Ops      int
	Values   map[Metric]float64
	Timeline []Moment
}

// A Moment is the size of the live heap at some time after the first Moment.
type Moment struct {
	At   time.Duration
	Heap int64
}

// A Metric is something measured, named by its unit in the benchmark format.
type Metric string

// Every sample has these.
const (
	Time        Metric = "ns/op"
	Bytes       Metric = "B/op"
	Allocs      Metric = "allocs/op"
	Collections Metric = "GCs/s"
	GCShare     Metric = "gc-cpu-%" // of the processors' time, less marking on idle ones
	GCPause     Metric = "gc-pause-ns/op"
)

// An entrant may report these.
const (
	Reuse Metric = "reuse-%" // of values asked for, those that were not made
	Held  Metric = "held-B"  // by the pool when the work is over
	P50   Metric = "p50-ns"
	P90   Metric = "p90-ns"
	P99   Metric = "p99-ns"
)

// A service in a process of its own also has these.
const (
	Throughput Metric = "ops/s"
	CPU        Metric = "cpu-ns/op" // the kernel's included
	AllocRate  Metric = "alloc-B/s"
	PeakRSS    Metric = "peak-rss-B"
	IdleRSS    Metric = "idle-rss-B"     // when warm, before the load
	LongRunRSS Metric = "long-run-rss-B" // the peak, once garbage has filled the heap to its goal
)

// allMetrics is in the order of a line of results.
var allMetrics = []Metric{
	Time, Bytes, Allocs, Collections, GCShare, GCPause, Reuse, Held, P50, P90, P99,
	Throughput, CPU, AllocRate, PeakRSS, IdleRSS, LongRunRSS,
}
