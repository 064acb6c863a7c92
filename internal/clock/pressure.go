//go:build go1.26

package clock

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/repool-go/repool/internal/proc"
)

// The collector is watched in two ways. A finalizer is prompt, but all of a
// program's finalizers share a goroutine, and cleanups are little better. So one
// that blocks would silence ours. A timer therefore looks as well, and looks often
// for as long as it finds collections that the finalizer has not reported.
const minPoll, maxPoll = 10 * time.Millisecond, time.Second

// Guarded by mu.
var (
	finalizerSet bool
	pollTimer    *time.Timer // nil if it is not running
	pollEvery    time.Duration
)

// A sentinel dies in every collection. It holds a pointer because the allocator
// packs tiny objects without one together, and they die together.
type sentinel struct{ _ *byte }

// watchCollector sets the finalizer. The caller holds mu.
func watchCollector() {
	if !finalizerSet {
		finalizerSet = true
		// A finalizer, unlike a cleanup, gets its object back to use again.
		// Watching then makes no garbage.
		runtime.SetFinalizer(new(sentinel), finalize)
	}
}

// finalize runs on a goroutine of the runtime's, and so outside any bubble.
func finalize(s *sentinel) {
	afterCollection()

	mu.Lock()
	defer mu.Unlock()
	if finalizerSet = len(groups) > 0; finalizerSet {
		runtime.SetFinalizer(s, finalize)
		startTimers()
	}
}

// startTimers starts those that could not be started in a bubble. The caller holds mu.
func startTimers() {
	for _, g := range groups {
		g.start()
	}
	startPolling()
}

// startPolling sets the timer. The caller holds mu, outside any bubble.
func startPolling() {
	if pollTimer == nil {
		pollEvery = maxPoll
		pollTimer = time.AfterFunc(pollEvery, poll)
	}
}

func poll() {
	collected := afterCollection()

	mu.Lock()
	defer mu.Unlock()
	if len(groups) == 0 {
		pollTimer = nil
		return
	}
	if pollEvery = min(2*pollEvery, maxPoll); collected {
		pollEvery = minPoll
	}
	pollTimer.Reset(pollEvery)
	startTimers()
}

var heap = struct {
	sync.Mutex
	collections uint64 // when afterCollection last looked
	samples     []metrics.Sample
}{samples: []metrics.Sample{
	{Name: "/gc/cycles/total:gc-cycles"},
	{Name: "/gc/gomemlimit:bytes"},
	{Name: "/gc/heap/live:bytes"},
	{Name: "/memory/classes/total:bytes"},
	{Name: "/memory/classes/heap/objects:bytes"},
	{Name: "/memory/classes/heap/unused:bytes"},
	{Name: "/memory/classes/heap/free:bytes"},
	{Name: "/memory/classes/heap/released:bytes"},
}}

// afterCollection does what must follow a collection, if there has been one since
// the last call. It reports whether there has. With no memory limit it does not look:
// a program's first reading of metrics allocates 19 KiB.
func afterCollection() bool {
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		proc.Poll()
		return false
	}
	collected, near := readHeap()
	if collected {
		proc.Poll()
		if near {
			Each(Pool.Shed)
		}
	}
	return collected
}

// readHeap also reports whether what survived the last collection takes over two
// thirds of GOMEMLIMIT. From there on the collector runs at least twice as often as
// it would with no limit and the default GOGC.
func readHeap() (collected, nearLimit bool) {
	heap.Lock()
	defer heap.Unlock()
	metrics.Read(heap.samples)
	value := func(i int) uint64 { return heap.samples[i].Value.Uint64() }
	collections, limit, live := value(0), value(1), value(2)
	outsideHeap := value(3) - value(4) - value(5) - value(6) - value(7)

	collected, heap.collections = collections != heap.collections, collections
	return collected, live+outsideHeap > limit/3*2
}
