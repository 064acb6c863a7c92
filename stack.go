package repool

import (
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

// A stack is the first tier: a few values, for whoever is pinned to its
// processor. It works in one of two modes.
//
// A shared stack commits by compare-and-swap. Anyone who holds the cache's lock
// may seal it, by swapping its word for zero, and then owns the slots below
// held. An operation in flight fails its swap, having touched only the slot at
// held, or has succeeded and touches only that slot.
//
// A private stack commits by a plain store, so only its own processor may seal
// it. Others must shut the gate, and wait out a proc.Grace.
//
// Memory order. Pinned sections on one processor are ordered by the scheduler.
// Whatever comes from another processor (a stack that was filled, or given new
// slots, under the lock) is published by an atomic store of the word, and every
// operation loads the word atomically before it reads anything else. Whatever
// goes to another processor is published by the compare-and-swap or, from a
// private stack, by the stop of the world that ends the Grace.
//
// The race detector knows nothing of pinning. The accesses here are hidden from
// it, and each slot carries the one edge that users are promised: from the Put
// that filled it to the Get that empties it.
type stack[T any] struct {
	gate  atomic.Pointer[atomic.Uint64] // top while private and open to Get and Put, else &shut
	top   *atomic.Uint64                // the word: in the ledger, which outlives the values
	slots []T                           // zero from held on
	sizes *[maxDepth]uint32             // of each slot's value; nil unless the pool is sized
}

// shut is the word behind a shut gate. It is sealed, so nobody writes it.
var shut atomic.Uint64

// commit is the plain store that ends an operation on a private stack. Others
// load the word only to read counts from it, never to reach a slot, so it need
// not be ordered after the slot's store; it only must not tear.
//
//go:norace
func commit(to *atomic.Uint64, w word) {
	if unsafe.Sizeof(uintptr(0)) < 8 {
		to.Store(uint64(w))
	} else {
		*(*word)(unsafe.Pointer(to)) = w
	}
}

// store fills slot i. The word keeps i below len(s.slots).
//
//go:norace
func (s *stack[T]) store(i int, v T) {
	slot := unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(&s.slots)), uintptr(i)*unsafe.Sizeof(v))
	*(*T)(slot) = v
	if race.Enabled {
		race.Release(slot)
	}
}

// take empties slot i.
//
//go:norace
func (s *stack[T]) take(i int) (v T) {
	slot := unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(&s.slots)), uintptr(i)*unsafe.Sizeof(v))
	if race.Enabled {
		race.Acquire(slot)
	}
	v, *(*T)(slot) = *(*T)(slot), v
	return v
}

// peek returns the word that Get and Put may change with a plain store.
func (s *stack[T]) peek() (*atomic.Uint64, word) {
	at := s.gate.Load()
	return at, word(at.Load())
}

// sizeStep is what slot i's value takes from the byte room.
//
//go:norace
func (s *stack[T]) sizeStep(i int) word { return word(s.sizes[uint8(i)%maxDepth]) << bytesShift }

//go:norace
func (s *stack[T]) setSize(i, size int) { s.sizes[uint8(i)%maxDepth] = uint32(size) }

// swap commits an operation on a shared stack. The race detector would take it
// for an edge between all users of the stack, and so miss their races.
func (s *stack[T]) swap(old, next word) bool {
	race.Disable()
	ok := s.top.CompareAndSwap(uint64(old), uint64(next))
	race.Enable()
	return ok
}

// fill moves src to the bottom of a sealed, empty stack.
func (s *stack[T]) fill(src []T) {
	if race.Enabled { // copy cannot be hidden from the detector
		for i, v := range src {
			s.store(i, v)
		}
	} else {
		copy(s.slots, src)
	}
	clear(src)
}

// drain moves the bottom len(dst) values of a sealed stack to dst.
func (s *stack[T]) drain(dst []T) {
	if race.Enabled {
		for i := range dst {
			dst[i] = s.take(i)
		}
	} else {
		clear(s.slots[:copy(dst, s.slots)])
	}
}
