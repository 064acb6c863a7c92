//go:build go1.26

package engine

import (
	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/proc"
)

// Clear evicts every idle value of the engines, in at most one stop of the world.
// It runs their hooks last.
func Clear[T any](engines ...*Engine[T]) {
	for _, e := range engines {
		e.Group().Clearing.Add(1)
		e.revoke()
	}
	var pending hook.Pending
	for _, e := range engines {
		e.evictFrom(&pending, func(c *cache.Cache[T], evicted cache.Evicted[T]) {
			c.Awaited(0).Force()
			c.Clear(evicted)
		})
		e.Group().Clearing.Add(-1)
		// Clear cannot wait for the background, which may be its caller. Values enter
		// the backlog under their cache's lock, so it finds them in one or the other.
		e.discardLater(&pending, e.backlog.TakeAll())
		e.noteUnsizedGarbage()
	}
	pending.Run()
}

// evictFrom calls evict for each cache, and adds the calls of the hook to pending.
func (e *Engine[T]) evictFrom(pending *hook.Pending, evict func(*cache.Cache[T], cache.Evicted[T])) {
	var gone []T
	evicted := func(values []T) { gone = append(gone, values...) }
	for c := range e.Caches() {
		evict(c, evicted)
	}
	e.discardLater(pending, gone)
}

func (e *Engine[T]) discardLater(pending *hook.Pending, values []T) {
	if len(values) > 0 {
		pending.Add(func() { hook.Each(values, e.discard) })
	}
}

// revoke does not wait for the stacks. So several engines can share one Barrier.
func (e *Engine[T]) revoke() {
	for c := range e.Caches() {
		c.Revoke()
	}
}

// unload follows revoke, and brings every value to a shelf.
func (e *Engine[T]) unload() {
	for c := range e.Caches() {
		c.Awaited(0).Force()
		c.Revoke()
	}
}

// Shrink is part of budget.Pool.
func (e *Engine[T]) Shrink() (calls hook.Pending) {
	e.evict.Refresh()
	e.evictFrom(&calls, func(c *cache.Cache[T], evicted cache.Evicted[T]) {
		c.Shrink(evicted)
		// Only a pool that was given its Evict late can have a stack to wait for.
		if barrier := c.Awaited(0); !barrier.Passed() {
			barrier.Force()
			c.Shrink(evicted)
		}
	})
	proc.Poll()
	return calls
}

// Yield is part of budget.Pool.
func (e *Engine[T]) Yield(need int64) (calls hook.Pending, yielded bool) {
	e.evict.Refresh()
	var gone []T // evictFrom would allocate, and this is part of a Put
	for c := range e.Caches() {
		yielded = c.Yield(need, func(values []T) { gone = append(gone, values...) }) || yielded
	}
	e.discardLater(&calls, gone)
	if e.config.Budget.Free() < need {
		for c := range e.Caches() {
			c.Watch()
		}
	}
	return calls, yielded
}

// EndPrivacy is part of budget.Pool.
func (e *Engine[T]) EndPrivacy(b *budget.Budget, need int64) {
	e.evict.Refresh()
	for c := range e.Caches() {
		c.EndPrivacy(b, need)
	}
}
