//go:build go1.26

package engine

import (
	"runtime"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc"
)

// Get returns an idle value. On a miss it calls *newValue, unless that or the pointer is nil.
func (e *Engine[T]) Get(newValue *func() T) (v T, hit bool) {
	var one [1]T
	order := cache.Order[T]{Values: one[:], Need: 1}
	home := e.fetch(&order)
	if order.Got == 0 && newValue != nil {
		return e.make(home, newValue), false
	}
	return one[0], order.Got > 0
}

// GetMany fills dst, with new values where there are too few idle ones.
func (e *Engine[T]) GetMany(dst []T, newValue *func() T) {
	order := cache.Order[T]{Values: dst, Need: len(dst)}
	home := e.fetch(&order)
	for i := order.Got; i < len(dst); i++ {
		dst[i] = e.make(home, newValue)
	}
}

// Fetch moves one idle value to dst, and more if they are in recent use. It returns
// their number. If that is 0, it has counted a miss.
func (e *Engine[T]) Fetch(dst []T) int {
	order := cache.Order[T]{Values: dst, Need: 1}
	e.fetch(&order)
	return order.Got
}

// Make returns a new value, after Fetch has missed.
func (e *Engine[T]) Make(newValue *func() T) T { return e.make(e.home(), newValue) }

// fetch searches every cache until the order is filled. What it still lacks then counts
// as misses, in the caller's cache, which fetch returns.
func (e *Engine[T]) fetch(o *cache.Order[T]) (home *cache.Cache[T]) {
	home = e.home()
	if observe.HoldBack() {
		e.fetchHeldBack(o)
	} else if home.Take(o); o.Lacks() > 0 {
		e.steal(home, o)
	}
	if o.Lacks() > 0 {
		home.CountMisses(o.Lacks())
		e.Group().Limits.NoteMiss()
	}
	if observe.On() {
		e.hook().Got(o.Values[:o.Got], max(o.Lacks(), 0))
	}
	return home
}

// steal fills the order from the other processors' caches.
func (e *Engine[T]) steal(home *cache.Cache[T], o *cache.Order[T]) {
	for revoked := false; ; revoked = true {
		hidden := false
		for victim := e.after(home); victim != home; victim = e.after(victim) {
			if victim.MayHaveValues() {
				if home.StealFrom(victim, o); o.Lacks() <= 0 {
					return
				}
			}
			hidden = hidden || victim.Hides()
		}
		if revoked {
			e.Group().CountHiddenMisses(o.Lacks())
		}
		if revoked || !hidden {
			return
		}
		e.revokeHiding() // which brings out the values of stacks that were revoked before
	}
}

// after returns the next cache in the ring of processors. So each thief starts at its own
// neighbour, and they do not queue at one lock.
func (e *Engine[T]) after(c *cache.Cache[T]) *cache.Cache[T] {
	entries := e.entries()
	for id := c.ID() + 1; ; id++ {
		if id == len(entries) {
			id = 0
		}
		if next := entries[id].Load(); next != nil {
			return next
		}
	}
}

// revokeHiding is called after a miss that private stacks may have caused.
func (e *Engine[T]) revokeHiding() {
	began := false
	for c := range e.Caches() {
		if c.Hides() && c.Revoke() {
			began = true
		}
	}
	if began {
		proc.Poll()
	}
}

// make returns a new value after a miss.
func (e *Engine[T]) make(home *cache.Cache[T], newValue *func() T) (v T) {
	if f := read(newValue); f != nil {
		v = f()
		home.Made.Add(1)
		if observe.On() {
			e.hook().Made(v)
		}
		runtime.KeepAlive(e) // its handle must not retire before the count
	}
	return v
}

// read returns a Pool's New. The race detector does not see sync.Pool read its own, so
// programs that set it late and without a lock pass their tests. They go on doing so.
//
//go:norace
func read[T any](newValue *func() T) func() T { return *newValue }

// CountMade counts a Get that the policy answered with v, without looking.
func (e *Engine[T]) CountMade(v T) {
	home := e.home()
	home.Misses.Add(1)
	home.Made.Add(1)
	if observe.On() {
		e.hook().Bypassed(v)
	}
}
