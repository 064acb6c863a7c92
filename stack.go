package repool

import (
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

// A stack is the first tier: a few values, for whoever is pinned to its
// processor. Their slots belong to the cache; the stack only knows where they
// are, and so keeps no value alive. It is sealed, shared (shared.go) or private
// (private.go). Sealed, it has no value for a Get and no room for a Put.
//
// A stack is opened, pushed and popped only while pinned to its processor. The
// scheduler orders pinned sections, so on any hardware those accesses can be
// plain. Each mode says how its slots pass to another processor.
//
// The race detector knows nothing of pinning. The accesses are hidden from it, and
// each slot carries the one edge that users are promised: from the Put that
// filled it to the Get that empties it.
type stack struct {
	privateState
	word atomic.Uint64

	// These are no pointers, so that moving top needs no write barrier, and so that
	// the allocator aligns a table of stacks. The heap does not move, and the
	// cache keeps both arrays alive for as long as anyone can Get or Put.
	top  uintptr // of the first empty slot
	sums uintptr // of the ledger's sums, if the engine is sized

	_ [cacheLine - unsafe.Sizeof(privateState{}) - 8 - 2*pointerSize]byte
}

const (
	// maxDepth is the most values on a stack. A visit to the shelf takes about
	// 100 ns: in batches of 1,000, depths of 64, 128 and 256 were 18, 10 and 4%
	// slower than this one.
	maxDepth = 512

	// cacheLine is the widest unit of sharing on the machines that we know:
	// Apple's lines, and the pairs of lines that Intel fetches together.
	cacheLine = 128

	pointerSize = unsafe.Sizeof(uintptr(0))
)

// A tally is what a stack holds, and what it has served since it was opened.
type tally struct {
	held       int
	bytes      int64
	puts, gets uint64
}

// A stackTable is every processor's stack, side by side. Finding one then takes
// no load that depends on the processor's number: each such load costs a third of
// a Get and Put where loads may not overtake stores (SSBD, as in many clouds).
//
// When GOMAXPROCS outgrows the table, a longer one of sealed stacks replaces it,
// and each cache moves over when it is next opened.
type stackTable struct {
	// first is stored before n and loaded after the atomic load of n. Tables
	// only grow, so whichever first is seen has at least n stacks.
	n     atomic.Uintptr
	first unsafe.Pointer
}

func (t *stackTable) has(id int) bool { return uintptr(id) < t.n.Load() }

// at returns the stack of a processor that the table has.
//
//go:norace
func (t *stackTable) at(id int) *stack { return (*stack)(unsafe.Add(t.first, id*cacheLine)) }

func (t *stackTable) grow(n int) {
	stacks := make([]stack, n)
	for i := range stacks {
		stacks[i].shutGate()
	}
	atomic.StorePointer(&t.first, unsafe.Pointer(&stacks[0]))
	t.n.Store(uintptr(n))
}

// outgrown reports whether t is a copy of from that is out of date. Such a copy
// does no harm: it leads to stacks that are still in use, or sealed for good.
func (t *stackTable) outgrown(from *stackTable) bool { return t.n.Load() < from.n.Load() }

// point tells a sealed stack where its top and its sums are.
//
//go:norace
func (s *stack) point(top, sums uintptr) { s.top, s.sums = top, sums }

// topSlot is top as a pointer. The last slot is never filled, so it is a valid one.
//
//go:norace
func (s *stack) topSlot() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&s.top)) }

// push claims the slot at the top, and pop the one below it.
//
//go:norace
func (s *stack) push(slotSize uintptr) unsafe.Pointer {
	slot := s.topSlot()
	s.top = uintptr(slot) + slotSize
	return slot
}

//go:norace
func (s *stack) pop(slotSize uintptr) unsafe.Pointer {
	slot := unsafe.Add(s.topSlot(), -slotSize)
	s.top = uintptr(slot)
	return slot
}

//go:norace
func (s *stack) sized() bool { return s.sums != 0 }

// sum returns where the bytes of the n lowest values are noted. With running
// sums in place of sizes, a private Get has nothing to subtract.
//
//go:norace
func (s *stack) sum(n int) *uint32 {
	return (*uint32)(unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(&s.sums)), 4*n))
}

//go:norace
func (s *stack) sizeAt(i int) int { return int(*s.sum(i + 1) - *s.sum(i)) }

// setSize notes the size of slot i. Those below it must have theirs.
//
//go:norace
func (s *stack) setSize(i, size int) { *s.sum(i + 1) = *s.sum(i) + uint32(size) }

// store fills a slot.
//
//go:norace
func store[T any](slot unsafe.Pointer, v T) {
	*(*T)(slot) = v
	if race.Enabled {
		if unsafe.Sizeof(v) == 0 { // all such slots have one address
			race.ReleaseMerge(slot)
		} else {
			race.Release(slot)
		}
	}
}

// take empties a slot.
//
//go:norace
func take[T any](slot unsafe.Pointer) (v T) {
	if race.Enabled {
		race.Acquire(slot)
	}
	v, *(*T)(slot) = *(*T)(slot), v
	return v
}

// fill moves src to the first slots of a sealed stack.
func fill[T any](slots, src []T) {
	if race.Enabled { // copy cannot be hidden from the detector
		for i, v := range src {
			store(unsafe.Pointer(&slots[i]), v)
		}
	} else {
		copy(slots, src)
	}
	clear(src)
}

// drain moves the first slots of a sealed stack to dst.
func drain[T any](dst, slots []T) {
	if race.Enabled {
		for i := range dst {
			dst[i] = take[T](unsafe.Pointer(&slots[i]))
		}
	} else {
		clear(slots[:copy(dst, slots)])
	}
}
