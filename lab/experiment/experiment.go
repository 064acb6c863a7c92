// Package experiment holds the workloads of repool bench, one to a file.
//
// Each workload is written out three times: with no pool, with sync.Pool and
// with repool. The repetition is deliberate. A shared loop would put an
// indirect call around every Get, which costs as much as the difference that
// is being measured.
//
// An entrant makes its pool afresh for each sample, and clears a repool
// afterwards, so that what it held does not lift the next sample's heap goal.
package experiment

import "github.com/repool-go/repool/lab/measure"

// entrants returns the usual three.
func entrants(none, sync, repool func(*measure.Meter)) []*measure.Entrant {
	return []*measure.Entrant{
		{Impl: measure.None, Run: none},
		{Impl: measure.Sync, Run: sync},
		{Impl: measure.Repool, Run: repool},
	}
}

// only returns one entrant, for a setting that the others lack.
func only(impl measure.Impl, run func(*measure.Meter)) []*measure.Entrant {
	return []*measure.Entrant{{Impl: impl, Run: run}}
}

// filler is what the workloads write. It lies outside the heap.
var filler [2 << 20]byte

// sink is never open, but the compiler cannot know that.
var sink struct {
	open  bool
	value any
}

// escape forces *p onto the heap, for the price of an untaken branch. A value
// that does not escape is not allocated at all, and needs no pool.
func escape[T any](p *T) {
	if sink.open {
		sink.value = p
	}
}

// reusePercent returns the share of the values asked for that were not made.
func reusePercent(made, asked int) float64 {
	return 100 * (1 - float64(made)/float64(asked))
}
