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
type cache[T any] struct {
	stack[T]
	*ledger
	_ [cacheLine - 7*unsafe.Sizeof(uintptr(0))]byte // thieves write what follows

	// Guarded by the ledger's lock.
	shelf    shelf[T]
	marks    watermarks
	depth    int // most values that the stack is opened for
	mode     mode
	warmFrom uint64     // the ledger's kept when the stack was last recalled
	grace    proc.Grace // while closing: begun after the gate was shut
	waited   int        // while closing: periods of ageing since then
	stranded int        // while closing: values on the stack when the gate was shut
}

type mode uint8

const (
	modeShared  mode = iota
	modePrivate      // the gate is open
	modeClosing      // the gate is shut, but a plain store may still be in flight
)

const (
	// A stack starts shallow, and deepens only as far as the traffic between it
	// and a shelf warrants: that bounds what it can hide from other processors
	// even where the size of values is unknown.
	minDepth = 4

	// privateBytes bounds what a private stack hides where sizes are known.
	privateBytes = 128 << 10

	// maxSlotBytes bounds the slots themselves, for pools of large structs.
	maxSlotBytes = 4 << 10
)

func newCache[T any](l *ledger, sized bool) *cache[T] {
	c := &cache[T]{ledger: l, depth: minDepth}
	c.gate.Store(&shut)
	c.top = &l.word
	c.shelf.sized = sized
	if sized {
		c.sizes = new([maxDepth]uint32)
	}
	return c
}

// slotsIn returns how many slots fit in so many bytes, within a stack's limits.
func slotsIn[T any](bytes int) int {
	var v T
	return min(max(bytes/max(int(unsafe.Sizeof(v)), 1), minDepth), maxDepth)
}

// claim tips the stack of the locked cache onto its shelf. It reports whether
// the caller is still on the cache's processor, and so may open the stack again:
// only then is it sure that no operation on the old word is in flight.
func (c *cache[T]) claim() bool {
	if !proc.PinTo(c.id) {
		c.reach()
		return false
	}
	c.seal()
	proc.Unpin(c.id)
	c.settle()
	return true
}

// reach is claim from any processor. It leaves a private stack alone.
func (c *cache[T]) reach() {
	if c.mode == modeShared {
		c.seal()
		c.settle()
	}
}

// recall is reach, and begins to take a private stack back. That ends with the
// processor's next Get or Put, or else with a later recall, once the Grace is
// over.
func (c *cache[T]) recall() {
	switch {
	case c.mode == modePrivate:
		c.gate.Store(&shut)
		c.mode, c.grace, c.waited = modeClosing, proc.BeginGrace(), 0
		c.stranded = word(c.word.Load()).held()
	case c.mode == modeShared || c.grace.Over():
		c.seal()
		c.settle()
		c.warmFrom = c.kept
	}
}

// settle moves the values of a sealed stack to the shelf.
func (c *cache[T]) settle() {
	if c.sealed > 0 {
		values, sizes := c.shelf.push(c.sealed)
		c.drain(values)
		for i := range sizes {
			sizes[i] = int(c.sizeStep(i) >> bytesShift)
		}
		c.sealed = 0
	}
	if c.mode == modeClosing {
		c.mode, c.stranded, c.warmFrom = modeShared, 0, c.kept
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

// hand moves values from the shelf to dst: need of them, if there are that
// many, and more only if they are spare.
func (c *cache[T]) hand(dst []T, need int) int {
	n := min(len(dst), c.shelf.len(), max(need, c.spare()))
	values, sizes := c.shelf.pop(n)
	copy(dst, values)
	clear(values)
	c.idle -= n
	c.idleBytes -= total(sizes)
	c.marks.lower(c.height())
	return n
}

// open puts a claimed stack back in service, loaded with up to load spare
// values. It may hold depth values of byteRoom bytes in all, credit permitting.
func (c *cache[T]) open(load, depth int, byteRoom int64) {
	if len(c.slots) < c.shelf.len() || c.slots == nil {
		c.growSlots()
	}
	depth = min(depth, len(c.slots))

	values, sizes := c.shelf.pop(c.shelf.hotWithin(min(load, depth, c.spare()), byteRoom))
	c.fill(values)
	for i, size := range sizes {
		c.setSize(i, size)
	}
	c.shelf.reserve(depth) // now, so that no later Get or Put allocates to settle

	room := c.spareCredit(valueQuota, int64(depth-len(values)))
	if c.books.keepsNothing() {
		room = 0
	}
	c.opened = makeWord(len(values), int(room), c.spareCredit(byteQuota, byteRoom-total(sizes)))
	if c.mode == modePrivate {
		c.opened |= private
	}
	c.word.Store(uint64(c.opened))
}

// growSlots gives the empty stack one cache line of slots, or all that it will
// ever have once the cache holds more than that.
func (c *cache[T]) growSlots() {
	n := slotsIn[T](cacheLine)
	if c.shelf.len() > n {
		n = slotsIn[T](maxSlotBytes)
	}
	if n > len(c.slots) {
		c.slots = make([]T, n)
	}
}

// magazine is the load of a stack that ran empty. It leaves some room, or a few
// Gets and Puts in turn would go to the shelf every time.
func (c *cache[T]) magazine() int {
	return min(c.depth, slotsIn[T](maxSlotBytes)) * 7 / 8
}
