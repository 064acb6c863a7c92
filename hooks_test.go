package repool

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"weak"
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
		"ageing":   func(*Pool[*item]) { tick(periodsPerTimeout + 1) },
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
	tick(periodsPerTimeout + 1)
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
	for name, sweep := range map[string]func(resident){"age": resident.age, "relieve": resident.relieve} {
		p := watch(t, &Pool[*item]{IdleTimeout: driven, Evict: func(*item) {}})
		e := p.started()
		first, second := e.cacheOf(0), e.cacheOf(1)
		e.shelve(first, newItem(), 0)
		tick(periodsPerTimeout)

		second.mu.Lock()
		done := make(chan struct{})
		go func() {
			defer close(done)
			sweep(e)
		}()
		for s := (Stats{}); s.Evicted == 0; runtime.Gosched() {
			first.addTo(&s)
		}
		if e.backlog.empty() {
			t.Errorf("%s: a value is in neither the cache nor the backlog", name)
		}
		second.unlock()
		<-done
	}
}
