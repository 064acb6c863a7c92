//go:build go1.26

package cache

import (
	"github.com/repool-go/repool/internal/shelf"
	"github.com/repool-go/repool/internal/stack"
)

// TakeOldest moves the oldest values to dst, and returns their number. It leaves
// those that are within both bounds.
func (c *Cache[T]) TakeOldest(dst []T, leaveValues int, leaveBytes int64) (got int) {
	c.lock()
	defer c.unlock()
	c.unloadShared()
	for ; got < len(dst) && c.shelf.Len() > 0; got++ {
		if c.shelf.Len() <= leaveValues && c.group.AmountOf(c.idle, c.idleBytes).Bytes <= leaveBytes {
			break
		}
		oldest, sizes := c.shelf.PopOldest(1)
		dst[got] = oldest[0]
		clear(oldest)
		c.countHits(1)
		c.idle--
		c.idleBytes -= shelf.Total(sizes)
		c.marks.Lower(c.marked())
	}
	return got
}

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
