//go:build go1.26

package stack

import (
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/race"
)

// A Mode says who may use a stack. docs/design.md has a table.
type Mode uint8

const (
	Closed    Mode = iota // nobody
	Shared                // its processor; anyone may close it
	Private               // its processor, and only that may close it
	Revoked               // it was private, and a last Get or Put may be in flight
	Abandoned             // it was revoked, and its values are left to the collector
)

// A Control opens and closes one processor's stack. It holds no values. The caller
// must hold a lock for every method but Peek and Held.
type Control struct {
	stack atomic.Pointer[Stack]
	mode  Mode
	rooms []int32 // bytes left with 0, 1, 2... values on the stack; nil if they have no sizes

	loaded      int          // values in the slots, when it was opened or closed
	loadedBytes int64        // their sizes
	barrier     proc.Barrier // if Revoked: made after its bounds were cleared
	puts, gets  uint64       // if Abandoned: the stack's counts at that time
}

// A Change is what a stack has done since it was opened. With a fifth field, Go would
// keep it in stack frames instead of registers.
type Change struct {
	Puts, Hits uint64
	Values     int   // how many more it holds
	Bytes      int64 // likewise
}

// Init attaches c to the closed stack of processor id.
func (c *Control) Init(t *Table, id int) { c.stack.Store(t.at(id)) }

// Mode returns the stack's mode.
func (c *Control) Mode() Mode { return c.mode }

// Peek returns the stack's word.
func (c *Control) Peek() Word { return c.stack.Load().load() }

// Held guesses how many values a private or revoked stack has.
func (c *Control) Held() int {
	puts, gets := c.stack.Load().counts()
	return int(min(puts-gets, MaxSlots-1))
}

// Loaded returns what an open stack was opened with, or a closed one was left with.
func (c *Control) Loaded() (values int, bytes int64) { return c.loaded, c.loadedBytes }

// SetHints sets the hints of a stack that is not shared.
func (c *Control) SetHints(hints Hints) {
	if s := c.stack.Load(); s.load() != Word(hints) {
		s.word.Store(uint64(hints))
	}
}

// Change reads the stack without disturbing it. While a private one is in use,
// Values and Bytes are guesses.
func (c *Control) Change() Change {
	switch s := c.stack.Load(); c.mode {
	case Shared:
		return c.sharedChange(s.load())
	case Private, Revoked:
		return c.privateChange(s.counts())
	default:
		return Change{}
	}
}

// Late counts the Puts and Gets that were in flight when the stack was abandoned.
// Close forgets them. The value of such a Put is lost. Such a Get has taken a value that
// is counted as lost, so it must be counted as a miss.
func (c *Control) Late() (puts, gets uint64) {
	if c.mode != Abandoned {
		return 0, 0
	}
	s := c.stack.Load()
	return s.puts.Load() - c.puts, s.gets.Load() - c.gets
}

func (c *Control) sharedChange(w Word) Change {
	change := Change{Puts: w.puts(), Values: w.Held() - c.loaded}
	change.Hits = change.Puts - uint64(change.Values)
	if c.rooms != nil {
		change.Bytes = c.room(0) - w.ByteRoom() - c.loadedBytes
	}
	return change
}

func (c *Control) privateChange(puts, gets uint64) Change {
	held := int(min(puts-gets, MaxSlots-1))
	change := Change{Puts: puts - uint64(c.loaded), Hits: gets, Values: held - c.loaded}
	if c.rooms != nil {
		left := min(max(c.room(min(held, len(c.rooms)-1)), 0), c.room(0))
		change.Bytes = c.room(0) - left - c.loadedBytes
	}
	return change
}

//go:norace
func (c *Control) room(n int) int64 { return int64(c.rooms[n]) }

// Revoke sends the next Get or Put of a private stack to the lock.
func (c *Control) Revoke() {
	c.stack.Load().clearBounds()
	c.mode, c.barrier = Revoked, proc.NewBarrier()
}

// Barrier returns what must be passed before another processor closes a revoked stack.
func (c *Control) Barrier() proc.Barrier { return c.barrier }

// Close sends every later Get and Put to the lock. The values stay in the slots
// until [Unload]. Unless the stack is shared, the caller must be pinned to its
// processor, or its Barrier must be passed.
func (c *Control) Close() (change Change) {
	switch s := c.stack.Load(); c.mode {
	case Closed:
		return change
	case Shared:
		change = c.sharedChange(Word(s.word.Swap(uint64(HasMore))))
	default:
		change = c.Change()
		s.clearBounds()
		s.puts.set(s.gets.plain()) // it holds nothing
	}
	c.mode = Closed
	c.loaded += change.Values
	c.loadedBytes += change.Bytes
	return change
}

// Abandon gives up the values of a revoked stack without waiting for its Barrier.
// The caller must forget the slots, and never use them again.
//
// A Get or Put in flight may still touch them. That is safe because it is pinned:
// no collection can begin or end before it does. One that is under way found the
// slots alive. The next begins with a stop of the world, after which the cleared
// bounds have been seen.
func (c *Control) Abandon() (change Change, lost uint64) {
	c.puts, c.gets = c.stack.Load().counts()
	change = Change{Puts: c.puts - uint64(c.loaded), Hits: c.gets, Values: -c.loaded, Bytes: -c.loadedBytes}
	c.mode, c.loaded, c.loadedBytes = Abandoned, 0, 0
	return change, c.puts - c.gets
}

// A Shape is how a stack is to be opened. Its bounds include the first values.
type Shape struct {
	Mode   Mode  // Shared or Private
	Values int   // the most that it may hold; less than it has slots
	Bytes  int64 // likewise, if values have sizes; at most MaxBytes
	Hints  Hints
}

// NewSlots returns n slots for c's stack, which must be closed and unloaded.
func NewSlots[T any](c *Control, n int, sized bool) []T {
	if sized && len(c.rooms) < n {
		c.rooms = make([]int32, max(n, CacheLine/4))
	}
	return make([]T, n)
}

// Load moves values to the slots of a closed, unloaded stack. It will be opened for
// so many bytes.
//
//go:norace
func Load[T any](c *Control, slots, values []T, sizes []int, bytes int64) {
	c.loaded, c.loadedBytes = len(values), 0
	if c.rooms != nil {
		c.rooms[0] = int32(bytes)
		for i, size := range sizes {
			c.loadedBytes += int64(size)
			c.rooms[i+1] = int32(bytes - c.loadedBytes)
		}
	}
	if race.Enabled { // copy cannot be hidden from the detector
		for i, v := range values {
			slots[i] = v
			release[T](unsafe.Pointer(&slots[i]), unsafe.Sizeof(v))
		}
	} else {
		copy(slots, values)
	}
	clear(values)
}

// Open follows Load, and puts the stack of processor id in service. The caller is
// pinned to that for both.
//
//go:norace
func Open[T any](c *Control, t *Table, id int, shape *Shape, firstSlot *T) {
	s, floor, slotSize := t.at(id), uintptr(unsafe.Pointer(firstSlot)), unsafe.Sizeof(*firstSlot)
	c.mode, s.top = shape.Mode, floor+uintptr(c.loaded)*slotSize
	if c.rooms != nil {
		s.rooms = uintptr(unsafe.Pointer(&c.rooms[0]))
	}
	if shape.Mode == Shared {
		s.word.Store(uint64(makeWord(c.loaded, shape.Values-c.loaded, shape.Bytes-c.loadedBytes, shape.Hints)))
	} else {
		s.setBounds(floor, floor+uintptr(shape.Values)*slotSize, c.loaded)
	}
	if c.stack.Load() != s {
		c.stack.Store(s)
	}
}

// Unload moves the values of a closed stack to dst, which must have room for just those.
func Unload[T any](c *Control, slots, dst []T, sizes []int) {
	if race.Enabled {
		for i := range dst {
			dst[i] = take[T](unsafe.Pointer(&slots[i]))
		}
	} else {
		clear(slots[:copy(dst, slots)])
	}
	for i := range sizes {
		sizes[i] = int(c.room(i) - c.room(i+1))
	}
	c.loaded, c.loadedBytes = 0, 0
}
