//go:build go1.26

package cache

import (
	"math"

	"github.com/repool-go/repool/internal/shelf"
)

// An Evicted is told of values that have left the cache. It is called with the lock
// held, and must copy what it keeps.
type Evicted[T any] func([]T)

// evictOldest lets go of the n oldest values. The stack must not be shared.
func (c *Cache[T]) evictOldest(n int, evicted Evicted[T]) {
	values, sizes := c.shelf.PopOldest(min(n, c.shelf.Len()))
	if len(values) > 0 && c.owner.MustSeeEvicted() {
		evicted(values)
	}
	clear(values)
	c.marks.Evicted(len(values))
	c.countEvicted(len(values), shelf.Total(sizes))
}

// Age ends a period. It evicts what was not needed for a whole IdleTimeout, and
// reports whether the cache was empty and unused.
func (c *Cache[T]) Age(evicted Evicted[T]) (unused bool) {
	c.lock()
	defer c.unlock()
	if c.revoke(); c.waited >= shelf.Periods {
		c.abandon() // no Get, Put or collection came to pass the Barrier
	}
	c.waited++
	c.evictOldest(c.marks.Period[shelf.Periods-1], evicted)
	c.marks.BeginPeriod(c.marked())
	c.fade()
	c.afterTheft.fade()
	unused = c.shelf.Unused() && !c.inService()
	c.shelf.Trim(MaxSlots[T]())
	return unused
}

// Shed follows a collection near the memory limit. It evicts what was not needed
// since the one before, or for a whole period. Values in steady use stay: making
// them again would only bring the next collection nearer.
func (c *Cache[T]) Shed(evicted Evicted[T]) {
	c.lock()
	defer c.unlock()
	c.revoke()
	c.evictOldest(max(c.marks.Collection, c.marks.Period[1]), evicted)
	c.marks.Collection = c.marked()
	c.shelf.Trim(MaxSlots[T]())
}

// Clear evicts every value. The Barrier that Awaited returned must be passed.
func (c *Cache[T]) Clear(evicted Evicted[T]) {
	c.lock()
	defer c.unlock()
	c.revoke()
	c.abandon()
	c.evictOldest(math.MaxInt, evicted)
	c.shelf.Trim(MaxSlots[T]()) // forgets the peak
	c.shelf.Trim(MaxSlots[T]())
}

// Shrink evicts the oldest values until the Budget is not overdrawn.
func (c *Cache[T]) Shrink(evicted Evicted[T]) {
	c.lock()
	defer c.unlock()
	c.revoke()
	c.repay()
	n := c.oldestFreeing(0)
	if c.group.Limits.KeepNothing() {
		n = math.MaxInt // even those of no size
	}
	if c.evictOldest(n, evicted); c.group.Limits.Bytes.Free() < 0 || c.group.Limits.KeepNothing() {
		c.abandon()
	}
}

// Yield evicts values that were not needed since Watch, until the Budget has need
// bytes free. It reports whether there were any.
func (c *Cache[T]) Yield(need int64, evicted Evicted[T]) bool {
	c.lock()
	defer c.unlock()
	if c.marks.Budget == 0 {
		return false
	}
	c.unloadShared()
	c.repay()
	n := min(c.oldestFreeing(need), c.marks.Budget)
	c.evictOldest(n, evicted)
	return n > 0
}

// Watch starts to note which values are needed, for Yield.
func (c *Cache[T]) Watch() {
	c.lock()
	defer c.unlock()
	c.unloadShared()
	c.marks.Budget = c.shelf.Len()
}

// oldestFreeing returns how many of the oldest values must go, so that the Budget has
// need bytes free.
func (c *Cache[T]) oldestFreeing(need int64) int {
	lack := max(need-c.group.Limits.Bytes.Free(), 0)
	if unit := c.group.Unit; unit > 0 {
		return int(min((lack+unit-1)/unit, int64(c.shelf.Len())))
	}
	return c.shelf.OldestCovering(lack)
}
