//go:build go1.26

// Package proctest lets tests choose their processors.
package proctest

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/repool-go/repool/internal/proc"
)

// SetProcs sets GOMAXPROCS until the test ends.
func SetProcs(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	proc.Count()
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// NeedNative skips a test that needs real processors, or private stacks.
func NeedNative(t *testing.T) {
	t.Helper()
	if !proc.Native {
		t.Skip("in this build a processor is a lock, and no stack is private")
	}
}

// On runs f from start to end on processor id, which must be below GOMAXPROCS.
// Preemption can spoil that, so only a short f is sure to stay.
func On(t *testing.T, id int, f func()) {
	t.Helper()
	NeedNative(t)
	var taken, done atomic.Bool
	var wg sync.WaitGroup
	for range 2 * runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for !done.Load() {
				runtime.Gosched() // also starts a fresh time slice
				if proc.PinTo(id) {
					proc.Unpin(id)
					if !taken.Swap(true) {
						defer done.Store(true)
						f()
						return
					}
				}
			}
		})
	}
	wg.Wait()
}

// Stops counts the stops of the world that were not the collector's.
func Stops() (n uint64) {
	sample := []metrics.Sample{{Name: "/sched/pauses/total/other:seconds"}}
	metrics.Read(sample)
	for _, count := range sample[0].Value.Float64Histogram().Counts {
		n += count
	}
	return n
}
