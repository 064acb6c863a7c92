package repool

import (
	"unsafe"

	"github.com/repool-go/repool/internal/proc"
)

// A cache is one processor's part of a pool: a stack on top of a shelf.
//
// All work that the stack cannot do alone goes the same way: lock the ledger,
// seal the stack and tip it onto the shelf, work on the shelf, and open the
// stack again with a new load.
//
// It is padded to whole cache lines, which is how the allocator then places it.
type cache[T any] struct {
	*ledger

	// Guarded by the ledger's lock.
	slots []T // the stack's; zero from its top on
	shelf shelf[T]
	marks watermarks

	depth    int        // most values that the stack is opened for
	warmFrom uint64     // the ledger's kept when the stack was last recalled
	grace    proc.Grace // while closing: begun after the gate was shut
	waited   int        // while closing: periods of ageing since then
	stranded int        // while closing: values on the stack when the gate was shut

	_ [64]byte
}

const (
	// A stack starts shallow, and deepens only as far as the traffic between it
	// and a shelf warrants: that bounds what it can hide from other processors
	// even where the size of values is unknown.
	minDepth = 4

	// maxSlotBytes bounds the slots themselves, for pools of large structs.
	maxSlotBytes = 12 << 10
)

func newCache[T any](l *ledger, sized bool) *cache[T] {
	c := &cache[T]{ledger: l, depth: minDepth}
	c.shelf.sized = sized
	return c
}

// slotsIn returns how many slots fit in so many bytes, within a stack's limits.
func slotsIn[T any](bytes int) int {
	var v T
	return min(max(bytes/max(int(unsafe.Sizeof(v)), 1), minDepth), maxDepth)
}

// claim tips the stack of the locked cache onto its shelf. It reports whether
// the caller was still on the cache's processor, and so may open the stack again.
func (c *cache[T]) claim() bool {
	if !proc.PinTo(c.id) {
		c.reach()
		return false
	}
	recalled := c.state == closing
	c.seal()
	proc.Unpin(c.id)
	c.settle()
	if recalled {
		c.warmFrom = c.kept
	}
	return true
}

// reach is claim from any processor. It leaves a private stack alone.
func (c *cache[T]) reach() {
	if c.state < private {
		c.seal()
		c.settle()
	}
}

// recall is reach, and begins to take a private stack back. That ends with the
// processor's next Get or Put, or else with a later recall, once the Grace is
// over. Either way the stack must earn its privacy again.
func (c *cache[T]) recall() {
	switch {
	case c.state == private:
		c.stack.Load().shutGate()
		c.state, c.grace, c.waited = closing, proc.BeginGrace(), 0
		c.stranded = c.tally().held
	case c.state != closing || c.grace.Over():
		c.seal()
		c.settle()
		c.warmFrom = c.kept
	}
}

// settle moves the values of a sealed stack to the shelf.
func (c *cache[T]) settle() {
	if c.left > 0 {
		values, sizes := c.shelf.push(c.left)
		drain(values, c.slots)
		for i := range sizes {
			sizes[i] = c.stack.Load().sizeAt(i)
		}
		c.left = 0
	}
	if c.stranded > 0 {
		c.stranded = 0
		c.marks.lower(c.height())
	}
}

// height counts the values that watermarks apply to.
func (c *cache[T]) height() int { return c.shelf.len() + c.stranded }

// spare counts the values that have been used in this period. Only they may be
// moved without being asked for, or the watermarks would take them for needed.
func (c *cache[T]) spare() int { return max(c.shelf.len()-c.marks.highest(), 0) }

// admit counts n values of so many bytes in all as kept.
func (c *cache[T]) admit(n int, bytes int64) {
	c.kept += uint64(n)
	c.idle += n
	c.idleBytes += bytes
}

// deduct counts n values of so many bytes in all as no longer idle here.
func (c *cache[T]) deduct(n int, bytes int64) {
	c.idle -= n
	c.idleBytes -= bytes
}

// hand moves values from the shelf to dst: need of them, if there are that
// many, and more only if they are spare.
func (c *cache[T]) hand(dst []T, need int) int {
	n := min(len(dst), c.shelf.len(), max(need, c.spare()))
	values, sizes := c.shelf.pop(n)
	copy(dst, values)
	clear(values)
	c.deduct(n, total(sizes))
	c.marks.lower(c.height())
	return n
}

// open puts a claimed stack back in service as s, shared or private, with up to
// load spare values and room for depth in all. If the caller has left the
// processor, the stack stays sealed.
func (c *cache[T]) open(s *stack, as state, load, depth int) {
	if len(c.slots) <= c.shelf.len() {
		c.growSlots()
	}
	depth = min(depth, len(c.slots)-1)
	c.shelf.reserve(depth) // now, so that no later Get or Put allocates to settle
	byteRoom := int64(maxByteRoom)
	if as == private {
		byteRoom = privateBytes
	}
	if !proc.PinTo(c.id) {
		return
	}
	defer proc.Unpin(c.id)

	values, sizes := c.shelf.pop(c.shelf.hotWithin(min(load, magazine(depth), c.spare()), byteRoom))
	c.state, c.load = as, tally{held: len(values), bytes: total(sizes)}
	fill(c.slots, values)
	floor, slotSize := uintptr(unsafe.Pointer(&c.slots[0])), unsafe.Sizeof(c.slots[0])
	s.point(floor+uintptr(len(values))*slotSize, uintptr(unsafe.Pointer(unsafe.SliceData(c.sums))))
	for i, size := range sizes {
		s.setSize(i, size)
	}
	if c.stack.Load() != s {
		c.stack.Store(s)
	}

	if as == private {
		s.openGate(floor, floor+uintptr(depth)*slotSize, c.load.held)
		return
	}
	room := c.spareCredit(valueQuota, int64(depth-len(values)))
	if c.books.keepsNothing() {
		room = 0
	}
	c.opened = makeWord(len(values), int(room), c.spareCredit(byteQuota, byteRoom-c.load.bytes))
	s.word.Store(uint64(c.opened))
}

// magazine is the most that a stack is loaded with. It leaves some room, or a few
// Gets and Puts in turn would go to the shelf every time.
func magazine(depth int) int { return max(depth*7/8, 1) }

// growSlots gives the empty stack one cache line of slots, or all that it will
// ever have once the cache holds more than that.
func (c *cache[T]) growSlots() {
	n := slotsIn[T](cacheLine)
	if c.shelf.len() >= n {
		n = slotsIn[T](maxSlotBytes)
	}
	if n > len(c.slots) {
		c.slots = make([]T, n)
		if c.shelf.sized {
			c.sums = make([]uint32, max(n, cacheLine/4))
		}
	}
}
