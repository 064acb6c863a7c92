//go:build go1.26

package repool

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/shelf"
)

// assign copies a pool, out of sight of go vet.
func assign[T any](dst, src *T) { *dst = *src }

// moves each return the new place of all[1].
func moves[T any]() map[string]func(all []T) *T {
	return map[string]func([]T) *T{
		"sort":   func(all []T) *T { slices.Reverse(all); return &all[0] },
		"delete": func(all []T) *T { return &slices.Delete(all, 0, 1)[0] },
		"append": func(all []T) *T { return &slices.Grow(all, 100)[1] },
		"return": func(all []T) *T {
			moved := new(T)
			assign(moved, &all[1])
			clear(all)
			return moved
		},
	}
}

// A tenant's values all have its number as their size.
type tenant struct {
	Pool[*item]
	evicted, foreign *atomic.Int32
}

func tenants(t *testing.T, budget *Budget) []tenant {
	all := make([]tenant, 2)
	for i := range all {
		p := &all[i]
		p.Size, p.Budget, p.IdleTimeout = itemSize, budget, driven
		p.setHooks(i + 1)
		p.Put(p.Get())
		watch(t, &p.Pool)
	}
	return all
}

func (p *tenant) setHooks(number int) {
	evicted, foreign := new(atomic.Int32), new(atomic.Int32)
	p.evicted, p.foreign = evicted, foreign
	p.New = func() *item { return sized(number) }
	p.Evict = func(v *item) {
		if v.size == number {
			evicted.Add(1)
		} else {
			foreign.Add(1)
		}
	}
}

// waysToEvict each empty a pool. Only Clear tells it where it is.
var waysToEvict = map[string]func(*Pool[*item]){
	"ageing":   func(*Pool[*item]) { tick(shelf.Periods + 1) },
	"SetLimit": func(p *Pool[*item]) { p.Budget.SetLimit(0) },
	"Clear":    (*Pool[*item]).Clear,
	"a pool that misses": func(p *Pool[*item]) {
		p.Budget.SetLimit(p.Budget.Used())
		taker := &Pool[*item]{Size: itemSize, Budget: p.Budget}
		for range 100 {
			taker.TryGet()
			taker.Put(sized(int(p.Budget.Limit())))
		}
	},
}

func TestMovedPoolKeepsItsOwnHooks(t *testing.T) {
	proctest.SetProcs(t, 1)
	for how, move := range moves[tenant]() {
		for way, evict := range waysToEvict {
			p := move(tenants(t, NewBudget(100)))
			if evict(&p.Pool); p.evicted.Load() != 1 || p.foreign.Load() != 0 {
				t.Errorf("%s, %s: Evict saw %d of its own values and %d others", how, way, p.evicted.Load(), p.foreign.Load())
			}
			many := make([]*item, smallBatch)
			if p.GetMany(many); p.Get().size != 2 || many[0].size != 2 || p.Local().Get().size != 2 {
				t.Errorf("%s, %s: another pool's New ran", how, way)
			}
			wantBalance(t, p.Stats())
		}
	}
}

func TestHooksThatAreSetAfterAMove(t *testing.T) {
	proctest.SetProcs(t, 1)
	for how, move := range moves[tenant]() {
		for way, evict := range waysToEvict {
			p := move(tenants(t, NewBudget(100)))
			v, old := p.Get(), p.evicted
			p.setHooks(7)
			p.Keep = func(v *item) bool { v.size += 2; return true }
			p.Reset = func(v *item) { v.size += 3 }
			p.Put(v) // on the fast path
			if evict(&p.Pool); p.evicted.Load() != 1 || old.Load() != 0 || p.Get().size != 7 {
				t.Errorf("%s, %s: a new hook did not run", how, way)
			}
		}
	}
}

func TestEvictThatIsSetLateNeedsNoFurtherUse(t *testing.T) {
	for way, evict := range waysToEvict {
		p := &tenants(t, NewBudget(100))[1]
		p.setHooks(2)
		if evict(&p.Pool); p.evicted.Load() != 1 {
			t.Errorf("%s: the new Evict did not run", way)
		}
	}
}

func TestPoolsThatMoveWhileTheyAge(t *testing.T) {
	proctest.SetProcs(t, 2)
	all := tenants(t, nil)
	var done atomic.Bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for !done.Load() {
			tick(1)
		}
	})
	for range 200 {
		for i := range all {
			all[i].Put(all[i].New())
		}
		for range 1001 {
			slices.Reverse(all)
		}
	}
	done.Store(true)
	wg.Wait()
	tick(shelf.Periods + 1)
	for i := range all {
		if p := &all[i]; p.evicted.Load() != 201 || p.foreign.Load() != 0 {
			t.Errorf("Evict saw %d of its 201 values, and %d others", p.evicted.Load(), p.foreign.Load())
		}
	}
}

func TestLocalOfAMovedPool(t *testing.T) {
	for how, move := range moves[tenant]() {
		all := tenants(t, nil)
		l, resets := all[1].Local(), 0
		all[1].Reset = func(*item) { resets++ }
		l.Put(l.Get())
		p := move(all)
		a, b := l.Get(), l.Get()
		l.Put(a)
		l.Put(b)
		if l.Flush(); resets != 3 || p.Stats().IdleBytes != 4 {
			t.Errorf("%s: %d resets, and %+v", how, resets, p.Stats())
		}
	}
}

func TestMovedSlicesAndBuffers(t *testing.T) {
	type pools struct {
		slices  Slices[byte]
		buffers Buffers
	}
	proctest.SetProcs(t, 1)
	for _, checked := range []bool{false, true} {
		for how, move := range moves[pools]() {
			t.Run(how, func(t *testing.T) {
				if checked {
					defer check.Begin(func(f *check.Fault) { t.Error(f) }).End()
				}
				all := make([]pools, 2)
				for i := range all {
					all[i].slices.MaxCap = 1000 + 10*i // the last classes differ
					all[i].slices.Put(all[i].slices.Get(1000))
					all[i].buffers.Put(new(bytes.Buffer))
				}
				p := move(all)
				for range 2 { // the second is a miss
					b, buf := p.slices.Get(1010), p.buffers.Get()
					defer p.slices.Put(b)
					defer p.buffers.Put(buf)
					if clear(b); cap(b) != 1010 || buf == nil {
						t.Errorf("capacity %d", cap(b))
					}
				}
				wantBalance(t, p.slices.Stats())
				wantBalance(t, p.buffers.Stats())
			})
		}
	}
}

func TestCopiesShareValuesAndHaveTheirOwnNew(t *testing.T) {
	proctest.SetProcs(t, 1)
	all := tenants(t, nil)
	a, b := &all[0], &all[1]
	assign(b, a)
	b.New = func() *item { return sized(7) }
	if got := []int{b.Get().size, b.Get().size, a.Get().size}; !slices.Equal(got, []int{1, 7, 1}) {
		t.Errorf("got values of sizes %v", got)
	}

	runtime.GOMAXPROCS(8) // the table of stacks grows, under one copy at a time
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			for p, n := &all[i%2], 0; n < 5000; n++ {
				v := p.Get()
				if v.state.Add(1) != 1 {
					t.Error("a value has two owners")
				}
				v.state.Add(-1)
				p.Put(v)
			}
		})
	}
	wg.Wait()
	wantBalance(t, a.Stats())
	wantCounts(t, b.Stats(), countsOf(a.Stats()))
}

func TestHolderOfUsedPoolsIsFinalized(t *testing.T) {
	type holder struct {
		pool    Pool[*item]
		slices  Slices[byte]
		buffers Buffers
	}
	var finalized atomic.Bool
	budget, name := NewBudget(1<<20), uniqueName(t)
	func() {
		h := &holder{
			Pool[*item]{New: newItem, Size: itemSize, Evict: func(*item) {}, Name: name, Budget: budget, IdleTimeout: driven},
			Slices[byte]{Name: name, Budget: budget, IdleTimeout: driven},
			Buffers{Name: name, Budget: budget, IdleTimeout: driven},
		}
		runtime.SetFinalizer(h, func(h *holder) {
			h.pool.Put(h.pool.Get())
			h.pool.Clear()
			finalized.Store(true)
		})
		h.pool.Put(h.pool.Get())
		h.slices.Put(h.slices.Get(100))
		h.buffers.Put(h.buffers.Get())
	}()
	eventually(t, "the finalizer runs", func() bool {
		tickWithoutWaiting()
		return finalized.Load()
	})
}
