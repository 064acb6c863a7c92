//go:build go1.26

package proc

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// A Grace is over once every section that was pinned at its beginning has
// ended, and its writes are visible. No pinned section spans a stop of the
// world, so any stop will do: a collection's, or one made for another Grace.
//
// Graces are numbered in the order in which they begin. They have a meaning only
// where Native is true.
type Grace uint64

var (
	begun, over atomic.Uint64 // the last Grace of which that is known
	unstoppable atomic.Bool

	// The last Poll saw that many collections, after that Grace had begun.
	polling           sync.Mutex
	polledGrace       uint64
	polledCollections uint64
	samples           = [...]metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/sched/pauses/total/other:seconds"},
	}

	// Go does not promise that this stops the world, so End looks whether it did.
	stopTheWorld = func() { runtime.ReadMemStats(new(runtime.MemStats)) }
)

// BeginGrace starts a Grace. It ends by [Grace.End], or by a collection that follows a [Poll].
func BeginGrace() Grace { return Grace(begun.Add(1)) }

// Over reports whether g is known to have ended.
func (g Grace) Over() bool { return uint64(g) <= over.Load() }

// CanEndGraces reports whether a Grace can be ended cheaply, as far as is known.
func CanEndGraces() bool { return Native && !unstoppable.Load() }

// Poll ends the Graces that a collection has followed. It may wait for a lock of
// the runtime's, so the caller should hold none of a pool's.
func Poll() {
	if over.Load() == begun.Load() {
		return
	}
	polling.Lock()
	defer polling.Unlock()
	poll()
}

func poll() {
	grace := begun.Load()
	metrics.Read(samples[:1])
	collections := samples[0].Value.Uint64() // counted while the world is stopped
	if collections > polledCollections {
		over.Store(max(over.Load(), polledGrace))
	}
	polledGrace, polledCollections = grace, collections
}

// End stops the world for a moment, unless g is over already. That ends every
// Grace that has begun.
func (g Grace) End() {
	if g.Over() {
		return
	}
	polling.Lock()
	defer polling.Unlock()
	if poll(); g.Over() {
		return
	}
	before := stops()
	if stopTheWorld(); stops() == before {
		unstoppable.Store(true)
		runtime.GC() // sync.Pool, too, relies on a collection to wait for pinned sections
	}
	over.Store(polledGrace)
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
