//go:build go1.26

package repool

import (
	"cmp"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/shelf"
)

func TestAllSumsPoolsOfOneName(t *testing.T) {
	name, budget := uniqueName(t), NewBudget(1000)
	a := &Pool[*item]{Name: name, MaxIdle: 2, Size: itemSize, Budget: budget}
	b := &Pool[*item]{Name: name, MaxIdle: 3, Size: itemSize, Budget: budget}
	if _, listed := named(name); listed {
		t.Error("an unused pool is listed")
	}
	a.PutMany(items(3))
	b.PutMany(items(3))
	s, _ := named(name)
	wantCounts(t, s, counts{Puts: 6, Dropped: 1, Idle: 5, IdleBytes: 5})
	if s.MaxIdle != 5 || s.Budget != budget {
		t.Errorf("joint limits: %+v", s)
	}

	c := &Slices[byte]{Name: name}
	c.Put(c.Get(64))
	s, _ = named(name)
	wantCounts(t, s, counts{Gets: 1, Misses: 1, Made: 1, Puts: 7, Dropped: 1, Idle: 6, IdleBytes: 69})
	if s.MaxIdle != 0 || s.Budget != nil {
		t.Errorf("joint limits with a pool that has none: %+v", s)
	}

	if _, listed := named(""); listed || !slices.IsSortedFunc(All(), func(a, b Stats) int { return cmp.Compare(a.Name, b.Name) }) {
		t.Error("All lists unnamed pools, or is not sorted")
	}
	runtime.KeepAlive([]any{a, b, c})
}

// An owner has a pool whose hooks and idle values point back to it.
type owner struct{ pool Pool[*owned] }

type owned struct{ by *owner }

func TestUnreachablePoolIsCollected(t *testing.T) {
	proctest.SetProcs(t, 1)
	for _, budget := range []*Budget{nil, NewBudget(100)} {
		name := uniqueName(t)
		o := new(owner)
		o.pool.Name, o.pool.Budget, o.pool.IdleTimeout = name, budget, 77*time.Hour
		o.pool.New = func() *owned { return &owned{o} }
		o.pool.Size = func(*owned) int { return 1 }
		o.pool.Evict = func(*owned) { t.Errorf("Evict ran for %p", o) }
		heat(&o.pool)
		w, group := weak.Make(o), weak.Make(o.pool.started().Group())

		eventually(t, "the pool and its caches are collected", func() bool { return w.Value() == nil && group.Value() == nil })
		s, _ := named(name)
		wantCounts(t, s, counts{Gets: 2 * hotPuts, Misses: 1, Made: 1, Puts: 2 * hotPuts, Evicted: 1})
		runtime.KeepAlive(budget)
	}
}

func TestNoGoroutineStaysRunning(t *testing.T) {
	before := runtime.NumGoroutine()
	p := &Pool[*item]{New: newItem, Evict: func(*item) {}, IdleTimeout: driven}
	heat(p)
	tick(shelf.Periods + 1)
	heat(p)
	eventually(t, "the goroutines end", func() bool { return runtime.NumGoroutine() <= before })
	runtime.KeepAlive(p)
}
