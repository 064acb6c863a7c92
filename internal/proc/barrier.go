//go:build go1.26

package proc

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// A Barrier is passed once every section that was pinned when it was made has
// ended, and its writes are visible. No pinned section spans a stop of the
// world, so any stop will do: a collection's, or one made for another Barrier.
//
// Barriers are numbered in the order in which they are made. They have a meaning only
// where Native is true.
type Barrier uint64

var (
	made, passed atomic.Uint64 // the last Barrier of which that is known
	unstoppable  atomic.Bool

	// The last Poll saw that many collections, after that Barrier was made.
	polling           sync.Mutex
	polledBarrier     uint64
	polledCollections uint64
	samples           = [...]metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/sched/pauses/total/other:seconds"},
	}

	// Go does not promise that this stops the world, so Force looks whether it did.
	stopTheWorld = func() { runtime.ReadMemStats(new(runtime.MemStats)) }
)

// NewBarrier returns a Barrier. It is passed by [Barrier.Force], or by a collection that follows a [Poll].
func NewBarrier() Barrier { return Barrier(made.Add(1)) }

// Passed reports whether b is known to be passed.
func (b Barrier) Passed() bool { return uint64(b) <= passed.Load() }

// CanForceBarriers reports whether a Barrier can be forced cheaply, as far as is known.
func CanForceBarriers() bool { return Native && !unstoppable.Load() }

// Poll passes the Barriers that a collection has followed. It may wait for a lock of
// the runtime's, so the caller should hold none of a pool's.
func Poll() {
	if passed.Load() == made.Load() {
		return
	}
	polling.Lock()
	defer polling.Unlock()
	poll()
}

func poll() {
	barrier := made.Load()
	metrics.Read(samples[:1])
	collections := samples[0].Value.Uint64() // counted while the world is stopped
	if collections > polledCollections {
		passed.Store(max(passed.Load(), polledBarrier))
	}
	polledBarrier, polledCollections = barrier, collections
}

// Force stops the world for a moment, unless b is passed already. That passes every
// Barrier that has been made.
func (b Barrier) Force() {
	if b.Passed() {
		return
	}
	polling.Lock()
	defer polling.Unlock()
	if poll(); b.Passed() {
		return
	}
	before := stops()
	if stopTheWorld(); stops() == before {
		unstoppable.Store(true)
		runtime.GC() // sync.Pool, too, relies on a collection to wait for pinned sections
	}
	passed.Store(polledBarrier)
}

// stops counts the stops of the world that were not the collector's.
func stops() (n uint64) {
	metrics.Read(samples[1:])
	if v := samples[1].Value; v.Kind() == metrics.KindFloat64Histogram {
		for _, count := range v.Float64Histogram().Counts {
			n += count
		}
	}
	return n
}
