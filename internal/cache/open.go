package cache

import (
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/stack"
)

// open puts the closed, unloaded stack back in service, with up to load recent
// values. It is private if it has earned that. If the caller has left the
// processor, it stays closed.
func (c *Cache[T]) open(load int) {
	if c.owner.Inspected() || c.group.keepsNothing() {
		return
	}
	if len(c.slots) <= c.shelf.Len() {
		c.growSlots()
	}
	c.shelf.Reserve(len(c.slots)) // now, so that no later Get or Put allocates to unload
	load = min(load, c.recent())
	if !c.openPrivate(load) {
		c.openShared(load)
	}
}

func (c *Cache[T]) openPrivate(load int) bool {
	shape, ok := c.privateShape()
	if !ok {
		return false
	}
	n, bytes := c.loadFor(shape, load)
	if g := c.group; g.Limited() && !c.reserve(g.amountOf(shape.Values, shape.Bytes), g.amountOf(n, bytes)) {
		return false
	}
	c.deep = shape.Values > 1
	if !c.openAs(shape, n) {
		c.unreserve()
	}
	c.repay()
	return true
}

func (c *Cache[T]) openShared(load int) {
	g := c.group
	shape := stack.Shape{Mode: stack.Shared, Values: min(stack.MaxSharedDepth, len(c.slots)-1)}
	if g.Sized {
		shape.Bytes = stack.MaxBytes
	}
	n, bytes := c.loadFor(shape, load)
	if g.Limited() {
		room, byteRoom := c.spare()
		room, byteRoom = min(room, int64(shape.Values-n)), min(byteRoom, shape.Bytes-bytes)
		shape.Values, shape.Bytes = n+int(room), bytes+byteRoom
		if c.spareWithin(g.amountOf(int(room), byteRoom)) {
			shape.Hints |= stack.NoOtherRoom
		}
	}
	if c.shelf.Len() > n {
		shape.Hints |= stack.Stocked
	}
	c.openAs(shape, n)
}

// loadFor returns how many of the newest values a stack is to start with, and their
// bytes. It leaves some room, or a few Gets and Puts in turn would go to the shelf
// every time.
func (c *Cache[T]) loadFor(shape stack.Shape, most int) (n int, bytes int64) {
	return c.shelf.NewestWithin(min(most, max(shape.Values*7/8, 1)), shape.Bytes)
}

func (c *Cache[T]) openAs(shape stack.Shape, n int) bool {
	if !proc.PinTo(c.id) {
		return false
	}
	values, sizes := c.shelf.Pop(n)
	stack.Open(&c.stack, c.stacks, c.id, shape, c.slots, values, sizes)
	proc.Unpin(c.id)
	return true
}

// growSlots gives the stack one cache line of slots, or all that it will ever have
// once the cache holds more than that.
func (c *Cache[T]) growSlots() {
	n := slotsIn[T](stack.CacheLine)
	if c.shelf.Len() >= n {
		n = MaxSlots[T]()
	}
	if n > len(c.slots) {
		c.slots = stack.NewSlots[T](&c.stack, n, c.group.Sized)
	}
}
