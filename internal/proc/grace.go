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
// It has a meaning only where Native is true.
type Grace struct {
	collections uint64 // finished before it began
	stops       uint64 // begun before it began
}

var (
	stopping              sync.Mutex
	stopsBegun, stopsDone atomic.Uint64
)

// BeginGrace starts a Grace.
func BeginGrace() Grace {
	return Grace{collections: collections(), stops: stopsBegun.Load()}
}

// Over reports whether g has ended.
func (g Grace) Over() bool {
	return stopsDone.Load() > g.stops || collections() > g.collections
}

// End stops the world for a moment, unless g is over already.
func (g Grace) End() {
	stopping.Lock()
	defer stopping.Unlock()
	if g.Over() {
		return
	}
	stopsBegun.Add(1)
	runtime.ReadMemStats(new(runtime.MemStats)) // for its stop of the world
	stopsDone.Add(1)
}

// collections counts finished collections. The runtime adds to the count while
// the world is stopped.
func collections() uint64 {
	sample := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
