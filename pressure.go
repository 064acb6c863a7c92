package repool

import (
	"runtime"
	"runtime/metrics"
)

// watchCollector has afterCollection called once. The caller holds clock.mu.
func watchCollector() {
	if !clock.watching {
		clock.watching = true
		// A pointer, because the allocator packs tiny objects without one
		// together, and they die together.
		runtime.AddCleanup(new(*byte), afterCollection, struct{}{})
	}
}

// afterCollection runs after each collection while any pool is awake, on a
// goroutine of the runtime's and so outside any synctest bubble.
func afterCollection(struct{}) {
	clock.mu.Lock()
	for _, c := range clock.cohorts {
		if c.timer == nil {
			c.start()
		}
	}
	clock.mu.Unlock()

	if nearMemoryLimit() {
		visit(wakingPools(), resident.relieve)
	}

	clock.mu.Lock()
	defer clock.mu.Unlock()
	clock.watching = false
	if len(clock.cohorts) > 0 {
		watchCollector()
	}
}

// nearMemoryLimit reports whether what survived the last collection takes over
// two thirds of GOMEMLIMIT. From there on the collector runs at least twice as
// often as it would with no limit and the default GOGC.
func nearMemoryLimit() bool {
	s := []metrics.Sample{
		{Name: "/gc/gomemlimit:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(s)
	limit, live, outsideHeap := s[0].Value.Uint64(), s[1].Value.Uint64(), s[2].Value.Uint64()
	for _, heap := range s[3:] {
		outsideHeap -= heap.Value.Uint64()
	}
	return live+outsideHeap > limit/3*2
}
