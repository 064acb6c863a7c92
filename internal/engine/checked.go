//go:build go1.26

package engine

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"weak"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/observe"
)

// In the checked mode no stack is opened, so every Get and Put comes to a slow
// path, and the fast ones need not know of it. All idle values go to the first
// cache's shelf, and the oldest leaves first. That holds each back for as long as
// possible, while it counts as idle in every way.

const (
	// A Get misses unless the idle values, or their bytes, pass these numbers. Limits
	// lower both: a pool that stayed full would drop every Put unchecked.
	heldBack      = 8
	heldBackBytes = 4 << 20

	poisonByte = 0xdb
)

func init() {
	each := func(f func(live)) { clock.Each(func(p clock.Pool) { f(p.(live)) }) }
	check.Pools.Seal = func() {
		each(live.revoke)
		each(live.unload)
	}
	check.Pools.Verify = func() { each(live.verifyIdle) }
}

// A Checker is what a policy tells the checked mode.
type Checker[T any] struct {
	Pool    *check.Pool
	Inspect func(T) check.Value
	Poison  func(T) // may be nil
}

// checker makes that of a Pool when it is first needed. Most are never checked.
func (e *Engine[T]) checker() *Checker[T] {
	if e.checks.Load() == nil {
		pool := CheckedPool(e.config.Name, "Pool["+reflect.TypeFor[T]().String()+"]")
		e.checks.CompareAndSwap(nil, &Checker[T]{Pool: pool, Inspect: check.Of[T]})
	}
	return e.checks.Load()
}

// CheckedPool names a pool for the checked mode's reports.
func CheckedPool(name, kind string) *check.Pool {
	if name == "" {
		return &check.Pool{Label: "an unnamed " + kind}
	}
	return &check.Pool{Label: fmt.Sprintf("pool %q", name)}
}

// Poison overwrites idle bytes, so that a late reader gets nonsense.
func Poison(b []byte) {
	for i := range b {
		b[i] = poisonByte
	}
}

// checkPut records the Put of v, and reports whether it may go on.
func (e *Engine[T]) checkPut(v T) bool {
	e.config.Observer.tell(observe.Checked, v)
	checker, engine := e.checker(), weak.Make(e)
	fault := check.Put(checker.Pool, checker.Inspect(v), func() bool { return engine.Value() != nil }, func() {
		if checker.Poison != nil {
			checker.Poison(v)
		}
	})
	fault.Report()
	return fault == nil
}

func (e *Engine[T]) checkGot(values ...T) {
	checker := e.checker()
	hook.Each(values, func(v T) { check.Got(checker.Pool, checker.Inspect(v)).Report() })
}

func holdingBack() bool { return check.On() || observe.HoldBack() }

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
	var fault *check.Fault
	c.Inspect(func(view cache.View[T]) {
		if n := len(view.Shelf); n > 0 {
			if fault = e.verify(view.Shelf[n-1]); fault == nil {
				fault = e.verify(view.Shelf[rand.N(n)])
			}
		}
	})
	fault.Report()
}

func (e *Engine[T]) verify(v T) *check.Fault { return check.Verify(e.checker().Inspect(v)) }

func (e *Engine[T]) verifyIdle() {
	var faults []*check.Fault
	for c := range e.Caches() {
		c.Inspect(func(view cache.View[T]) {
			for _, v := range view.Shelf {
				if fault := e.verify(v); fault != nil {
					faults = append(faults, fault)
				}
			}
		})
	}
	hook.Each(faults, (*check.Fault).Report)
}
