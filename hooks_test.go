//go:build go1.26

package repool

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/shelf"
)

// inGoroutine runs f, which may end its goroutine, as t.Fatal does.
func inGoroutine(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}

func TestEvictRunsForEveryValueThoughItEndsItsGoroutine(t *testing.T) {
	for name, letGo := range map[string]func(*Pool[*item]){
		"ageing":   func(*Pool[*item]) { tick(shelf.Periods + 1) },
		"Clear":    func(p *Pool[*item]) { inGoroutine(p.Clear) },
		"SetLimit": func(p *Pool[*item]) { inGoroutine(func() { p.Budget.SetLimit(0) }) },
	} {
		var runs atomic.Int32
		p := watch(t, &Pool[*item]{
			Size:        itemSize,
			Evict:       func(*item) { runs.Add(1); runtime.Goexit() },
			Budget:      NewBudget(100),
			IdleTimeout: driven,
		})
		p.PutMany(items(50))
		if letGo(p); runs.Load() != 50 {
			t.Errorf("%s: %d runs for 50 values", name, runs.Load())
		}
		wantCounts(t, p.Stats(), counts{Puts: 50, Evicted: 50})
	}
}

func TestBlockedEvictKeepsNoEarlierValueAlive(t *testing.T) {
	const n = 10
	blocked, release := make(chan struct{}), make(chan struct{})
	var evicted []weak.Pointer[[64]byte]
	p := &Pool[*[64]byte]{IdleTimeout: driven, Evict: func(v *[64]byte) {
		if evicted = append(evicted, weak.Make(v)); len(evicted) == n/2 {
			close(blocked)
			<-release
		}
	}}
	for range n {
		p.Put(new([64]byte))
	}
	tick(shelf.Periods + 1)
	<-blocked
	runtime.GC()
	if slices.ContainsFunc(evicted[:n/2-1], func(w weak.Pointer[[64]byte]) bool { return w.Value() != nil }) {
		t.Error("a value is alive after its Evict has returned")
	}
	close(release)
	watch(t, p)
	waitForEvictions()
}

// A sweep may wait long between two caches: for a lock, or for a stop of the world.
func TestClearFindsWhatAnUnfinishedSweepHasEvicted(t *testing.T) {
	for name, sweep := range map[string]func(clock.Pool){"Age": clock.Pool.Age, "Shed": clock.Pool.Shed} {
		var runs atomic.Int32
		release := make(chan struct{})
		p := watch(t, &Pool[*item]{IdleTimeout: driven, Evict: func(*item) {
			if runs.Add(1) == 1 {
				<-release // the background, if it is first, leaves the second value to Clear
			}
		}})
		e := p.started()
		e.CacheOf(0).Keep(items(2), 0)
		second := e.CacheOf(1)
		tick(shelf.Periods)

		var wg sync.WaitGroup
		second.Inspect(func(cache.View[*item]) {
			wg.Go(func() { sweep(e) })
			for len(viewOf(e, 0).Shelf) > 0 {
				runtime.Gosched()
			}
			wg.Go(func() {
				if p.Clear(); runs.Load() < 2 {
					t.Errorf("%s: Clear left a value waiting for Evict", name)
				}
			})
		})
		eventually(t, "Evict is called", func() bool { return runs.Load() > 0 })
		close(release)
		wg.Wait()
	}
}

// A package-level variable's initialiser may use the pool before init sets its hooks.
func TestHooksThatAreSetAfterFirstUse(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{IdleTimeout: driven}
	p.Put(newItem())
	heat(p)
	p.Get()

	var resets, evicts int
	p.New = func() *item { return sized(7) }
	p.Keep = func(v *item) bool { return v.size == 7 }
	p.Reset = func(*item) { resets++ }
	p.Evict = func(*item) { evicts++ }
	p.Size = itemSize // too late to count, and must do no harm
	v := p.Get()
	if v == nil {
		t.Fatal("New was not called")
	}
	p.Put(v)
	p.Put(sized(1))
	if p.Clear(); resets != 1 || evicts != 2 {
		t.Errorf("Reset ran %d times, and Evict %d", resets, evicts)
	}
	wantBalance(t, p.Stats())
}

func TestEvictThatIsSetLateSeesPrivateValues(t *testing.T) {
	p := &Pool[*item]{New: newItem, Size: itemSize, Budget: NewBudget(1 << 20), IdleTimeout: driven}
	strand(t, p, 3)
	evicts := 0
	p.Evict = func(*item) { evicts++ }
	if p.Budget.SetLimit(0); evicts != 3 {
		t.Errorf("Evict ran for %d of 3 values", evicts)
	}
}
