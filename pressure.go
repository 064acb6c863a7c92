package repool

import (
	"runtime"
	"runtime/metrics"
)

// A sentinel dies in every collection. It holds a pointer because the allocator
// packs tiny objects without one together, and they die together.
type sentinel struct{ samples []metrics.Sample }

// watchCollector has afterCollection called. The caller holds clock.mu.
func watchCollector() {
	if clock.watching {
		return
	}
	clock.watching = true
	// A finalizer, unlike a cleanup, gets its object back to use again: watching
	// then makes no garbage.
	runtime.SetFinalizer(&sentinel{[]metrics.Sample{
		{Name: "/gc/gomemlimit:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}}, afterCollection)
}

// afterCollection runs after each collection while any pool is awake, on a
// goroutine of the runtime's and so outside any synctest bubble.
func afterCollection(s *sentinel) {
	clock.mu.Lock()
	for _, c := range clock.cohorts {
		if c.timer == nil {
			c.start()
		}
	}
	clock.mu.Unlock()

	if s.nearMemoryLimit() {
		visit(wakingPools(), resident.relieve)
	}

	clock.mu.Lock()
	defer clock.mu.Unlock()
	if clock.watching = len(clock.cohorts) > 0; clock.watching {
		runtime.SetFinalizer(s, afterCollection)
	}
}

// nearMemoryLimit reports whether what survived the last collection takes over
// two thirds of GOMEMLIMIT. From there on the collector runs at least twice as
// often as it would with no limit and the default GOGC.
func (s *sentinel) nearMemoryLimit() bool {
	metrics.Read(s.samples)
	limit, live, outsideHeap := s.samples[0].Value.Uint64(), s.samples[1].Value.Uint64(), s.samples[2].Value.Uint64()
	for _, heap := range s.samples[3:] {
		outsideHeap -= heap.Value.Uint64()
	}
	return live+outsideHeap > limit/3*2
}
