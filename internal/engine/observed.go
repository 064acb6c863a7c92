//go:build go1.26

package engine

import (
	"math/rand/v2"
	"weak"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/observe"
)

func init() {
	each := func(f func(live)) { clock.Each(func(p clock.Pool) { f(p.(live)) }) }
	check.Pools.Seal = func() {
		each(live.revoke)
		each(live.unload)
	}
	check.Pools.Verify = func() { each(live.verifyIdle) }
	observe.Clear = func(s *observe.Subject) { each(func(e live) { e.clearUnseen(s) }) }
}

// hook makes that of a Pool when it is first needed. Most are never checked.
func (e *Engine[T]) hook() *observe.Hook[T] {
	if e.observer.Load() == nil {
		e.attach(observe.NewHook[T](observe.NewSubject(e, "Pool", observe.TypeArgument[T](), e.config.Name)))
	}
	return e.observer.Load()
}

func (e *Engine[T]) attach(h *observe.Hook[T]) {
	engine := weak.Make(e)
	h.Alive = func() bool { return engine.Value() != nil }
	e.observer.CompareAndSwap(nil, h)
}

// While values are held back, all go to the first cache's shelf, and the oldest leaves first.
// A Get misses unless the idle values, or their bytes, pass these numbers. Limits lower both:
// a pool that stayed full would drop every Put unchecked.
const heldBack, heldBackBytes = 8, 4 << 20

// fetchHeldBack fills the order with values that have been held back long enough.
func (e *Engine[T]) fetchHeldBack(o *cache.Order[T]) {
	values, bytes := heldBack, int64(heldBackBytes)
	if e.config.MaxIdle > 0 {
		values = min(values, e.config.MaxIdle/2)
	}
	if b := e.config.Budget; b != nil {
		bytes = min(bytes, b.Limit()/2)
	}
	c := e.CacheOf(0)
	if o.Got = c.TakeOldest(o.Values[:o.Need], values, bytes); o.Lacks() == 0 || !check.On() {
		return
	}
	// A pool that is little used may never hand a value out again. Each miss
	// looks at the latest of those held back, and at one other.
	var faults []*check.Fault
	c.WithShelf(func(shelf []T) {
		if n := len(shelf); n > 0 {
			faults = e.verify(shelf[n-1], shelf[rand.N(n)])
		}
	})
	hook.Each(faults, (*check.Fault).Report)
}

func (e *Engine[T]) verify(values ...T) (faults []*check.Fault) {
	for _, v := range values {
		if fault := check.Verify(e.hook().Memory(v)); fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (e *Engine[T]) verifyIdle() {
	var faults []*check.Fault
	for c := range e.Caches() {
		c.WithShelf(func(shelf []T) { faults = append(faults, e.verify(shelf...)...) })
	}
	hook.Each(faults, (*check.Fault).Report)
}

// clearUnseen clears an engine of s, but only if the program cannot notice it.
func (e *Engine[T]) clearUnseen(s *observe.Subject) {
	if e.evict.Refresh(); e.hook().Subject == s && e.evict.Hook() == nil {
		Clear(e)
	}
}
