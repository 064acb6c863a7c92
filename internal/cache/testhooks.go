//go:build go1.26

package cache

import "github.com/repool-go/repool/internal/stack"

// Only tests call these.

// EarnDeepStacksEarly makes a deep stack as easy to earn as a shallow one, until undo.
func EarnDeepStacksEarly() (undo func()) {
	before := deepHits.Swap(shallowHits)
	return func() { deepHits.Store(before) }
}

// HiddenMisses returns how many of those still count.
func (g *Group) HiddenMisses() int64 { return g.hiddenMisses.Load() }

// A View is a cache at one moment.
type View[T any] struct {
	Shelf      []T // the oldest first
	ShelfBytes int64
	Mode       stack.Mode // the stack's
	Stack      int        // values on the stack; a guess while a private one is in use
	StackBytes int64
}

// Inspect calls f with the lock held.
func (c *Cache[T]) Inspect(f func(View[T])) {
	c.lock()
	defer c.mu.Unlock()
	values, bytes := c.stack.Loaded()
	change := c.stack.Change()
	f(View[T]{
		Shelf:      c.shelf.Values(),
		ShelfBytes: c.group.AmountOf(c.shelf.Len(), c.idleBytes-bytes).Bytes,
		Mode:       c.stack.Mode(),
		Stack:      values + change.Values,
		StackBytes: c.group.AmountOf(values+change.Values, bytes+change.Bytes).Bytes,
	})
}
