//go:build go1.26

package cache

import (
	"github.com/repool-go/repool/internal/shelf"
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

// WithShelf calls f with the values on the shelf, the oldest first, with the lock held.
func (c *Cache[T]) WithShelf(f func([]T)) {
	c.lock()
	defer c.mu.Unlock()
	f(c.shelf.Values())
}
