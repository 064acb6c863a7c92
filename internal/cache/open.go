//go:build go1.26

package cache

import (
	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/stack"
)

// open puts the closed, unloaded stack back in service, with up to load recent
// values. It is private if it has earned that. If the caller has left the
// processor, it stays closed.
func (c *Cache[T]) open(load int) {
	if observe.On() || c.group.Limits.KeepNothing() {
		return
	}
	if len(c.slots) <= c.shelf.Len() {
		c.growSlots()
	}
	c.shelf.Reserve(len(c.slots)) // now, so that no later Get or Put allocates to unload
	load = min(load, c.recent())

	var shape stack.Shape
	if c.earned() && c.planPrivate(&shape) && c.reserve(&shape, load) {
		c.deep = shape.Values > 1
		load, _ = c.loadFor(&shape, load)
	} else {
		load = c.planShared(&shape, load)
	}
	if proc.PinTo(c.id) {
		c.load(load, shape.Bytes)
		stack.Open(&c.stack, c.stacks, c.id, &shape, &c.slots[0])
		proc.Unpin(c.id)
	} else {
		c.credit.SetReserved(budget.Amount{})
	}
	if shape.Mode == stack.Private {
		c.repay()
	}
}

// reserve gets the credit for a private stack. Its first values have theirs already.
func (c *Cache[T]) reserve(shape *stack.Shape, load int) bool {
	if g := c.group; g.Limited() {
		room := g.AmountOf(shape.Values, shape.Bytes)
		if !c.credit.Cover(c.used().Minus(g.AmountOf(c.loadFor(shape, load))), room, 0) {
			return false
		}
		c.credit.SetReserved(room)
	}
	return true
}

// planShared gives the shape of a shared stack, and returns how many values it starts with.
func (c *Cache[T]) planShared(shape *stack.Shape, load int) int {
	*shape = stack.Shape{Mode: stack.Shared, Values: min(stack.MaxSharedDepth, len(c.slots)-1)}
	if c.group.Sized {
		shape.Bytes = stack.MaxBytes
	}
	n, bytes := c.loadFor(shape, load)
	if c.group.Limited() {
		c.fitToCredit(shape, n, bytes)
	}
	if c.shelf.Len() > n {
		shape.Hints |= stack.HasMore
	}
	if c.keepsLast() {
		shape.Hints |= stack.KeepsLast
	}
	return n
}

// fitToCredit leaves a shared stack, loaded with n values, only the room that there is credit for.
func (h *Header) fitToCredit(shape *stack.Shape, n int, bytes int64) {
	g, used := h.group, h.used()
	spare := h.credit.Spare(used)
	if g.Unit > 0 {
		spare.Values = min(spare.Values, spare.Bytes/g.Unit)
	}
	room, byteRoom := int(min(spare.Values, int64(shape.Values-n))), min(spare.Bytes, shape.Bytes-bytes)
	shape.Values, shape.Bytes = n+room, bytes+byteRoom
	if !h.credit.Exceeds(used.Plus(g.AmountOf(room, byteRoom))) {
		shape.Hints |= stack.NoOtherRoom
	}
}

// loadFor returns how many of the newest values a stack is to start with, and their
// bytes. It leaves some room, or a few Gets and Puts in turn would go to the shelf
// every time.
func (c *Cache[T]) loadFor(shape *stack.Shape, most int) (n int, bytes int64) {
	return c.shelf.NewestWithin(min(most, max(shape.Values*7/8, 1)), shape.Bytes)
}

// load moves the n newest values from the shelf to the slots.
func (c *Cache[T]) load(n int, byteRoom int64) {
	values, sizes := c.shelf.Pop(n)
	stack.Load(&c.stack, c.slots, values, sizes, byteRoom)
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
