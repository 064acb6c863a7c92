//go:build go1.26

// Package cache is one processor's part of a pool: a stack on top of a shelf.
//
// All work that the stack cannot do alone goes the same way. Take the lock, close
// the stack and unload it onto the shelf, work on the shelf, and open the stack
// again with a new load.
package cache

import (
	"unsafe"

	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/shelf"
	"github.com/repool-go/repool/internal/stack"
)

// A Cache is safe for concurrent use. Its exported methods take the lock.
//
// It is padded to whole cache lines, which is how the allocator then places it.
type Cache[T any] struct {
	*Header
	owner  Owner
	stacks *stack.Table

	// Guarded by the Header's lock.
	slots []T // the stack's; zero from its top on
	shelf shelf.Shelf[T]
	marks shelf.Marks

	// While the stack is revoked.
	waited int // periods of ageing so far
	hidden int // values that it had when it was revoked

	// At its last steal.
	batch       int // the most extra values that it could take
	hitsAtSteal uint64

	_ [8]byte
}

// An Owner is the pool that a Cache belongs to.
type Owner interface {
	// MustSeeEvicted reports whether something is done with each value that is let go.
	MustSeeEvicted() bool
}

// New returns the cache of processor id, which must be in the table. Calls for one
// group must not overlap.
func New[T any](g *Group, owner Owner, stacks *stack.Table, id int) *Cache[T] {
	h := new(Header)
	h.id, h.group, h.depth = id, g, 1
	h.stack.Init(stacks, id)
	h.credit = newCredit(h)
	g.add(h)
	return &Cache[T]{Header: h, owner: owner, stacks: stacks, shelf: shelf.Shelf[T]{Sized: g.Sized}}
}

// Take fills the order, as far as it can.
func (c *Cache[T]) Take(o *Order[T]) {
	if w := c.stack.Peek(); w.Held() == 0 && !w.Has(stack.HasMore) && c.stack.Held() == 0 {
		return
	}
	c.lock()
	wasPrivate, hitsBefore := c.stack.Mode() == stack.Private, c.hits
	shelved := c.shelf.Len()
	here := c.unloadHere()
	if wasPrivate && here && shelved > 0 && c.shelf.Len() == shelved {
		c.ranEmpty(c.hits - hitsBefore)
	}
	got := c.moveOut(o)
	c.countHits(uint64(got))
	c.earn(int64(got))
	if here {
		c.open(stack.MaxSlots)
	}
	c.unlock()
}

// Keep keeps all of src if there is credit for that. If the group is Sized, src must be
// one value, of the given size. Otherwise the size is 0.
func (c *Cache[T]) Keep(src []T, size int) bool {
	c.lock()
	wasPrivate, shelved := c.stack.Mode() == stack.Private, c.shelf.Len()
	here := c.unloadHere()
	if wasPrivate && here && len(src) == 1 {
		c.ranFull(c.shelf.Len() - shelved)
	}
	ok := c.borrow(len(src), int64(size))
	if ok {
		if c.slots == nil { // or the shelf would grow twice
			c.shelf.Reserve(len(src) + slotsIn[T](stack.CacheLine))
		}
		values, sizes := c.shelf.Push(len(src))
		copy(values, src)
		if c.shelf.Sized {
			sizes[0] = size
		}
		c.kept += uint64(len(src))
		c.idle += len(src)
		c.idleBytes += int64(size)
		if here {
			c.open(1)
		}
	}
	c.unlock()
	return ok
}

// unloadHere moves the stack's values to the shelf, as far as the caller may. It
// reports whether the caller was on the cache's processor, and so may open the
// stack again.
func (c *Cache[T]) unloadHere() bool {
	here := proc.PinTo(c.id)
	if here {
		c.close()
		proc.Unpin(c.id)
	}
	c.unloadShared()
	return here
}

// unloadShared moves the stack's values to the shelf, unless they are private.
func (c *Cache[T]) unloadShared() {
	if c.closeShared(); c.isPrivate() {
		return
	}
	if n, _ := c.stack.Loaded(); n > 0 {
		values, sizes := c.shelf.Push(n)
		stack.Unload(&c.stack, c.slots, values, sizes)
	}
	if c.hidden > 0 {
		c.hidden = 0
		c.marks.Lower(c.marked())
	}
}

// marked counts the values that the marks apply to.
func (c *Cache[T]) marked() int { return c.shelf.Len() + c.hidden }

// recent counts the values that have been used since the marks were set. Only those
// may be moved in advance. To move an older one would make it look needed, and it
// would never age.
func (c *Cache[T]) recent() int { return max(c.shelf.Len()-c.marks.Highest(), 0) }

// moveOut fills the order from the shelf, and returns how many values it added. The
// caller counts the hits.
func (c *Cache[T]) moveOut(o *Order[T]) int {
	n := min(len(o.Values)-o.Got, c.shelf.Len(), max(o.Lacks(), c.recent()))
	values, sizes := c.shelf.Pop(n)
	c.idle -= n
	c.idleBytes -= shelf.Total(sizes)
	o.Got += copy(o.Values[o.Got:], values)
	clear(values)
	c.marks.Lower(c.marked())
	return n
}

const (
	minSlots = 4

	// maxSlotBytes bounds the slots themselves, for pools of large structs.
	maxSlotBytes = 12 << 10
)

func slotSize[T any]() int {
	var v *T
	return int(unsafe.Sizeof(*v))
}

func slotsIn[T any](bytes int) int {
	return min(max(bytes/max(slotSize[T](), 1), minSlots), stack.MaxSlots)
}

// MaxSlots returns the most slots that a stack of T has.
func MaxSlots[T any]() int { return slotsIn[T](maxSlotBytes) }
