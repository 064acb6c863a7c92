//go:build go1.26

// Package stack is the first tier of a pool: a few values for each processor,
// pushed and popped while the goroutine is pinned to it.
//
// An open stack is shared (shared.go) or private (private.go). A closed one has
// no value for a Get and no room for a Put. A [Control] moves it between those
// modes, under a lock of the caller's.
//
// A stack is opened, pushed and popped only while pinned to its processor. The
// scheduler orders pinned sections, so on any hardware those accesses can be
// plain. Each mode says how its values pass to another processor.
//
// The race detector knows nothing of pinning. The accesses are hidden from it, and
// each slot carries the one edge that users are promised: from the Put that
// filled it to the Get that empties it.
package stack

import (
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

// A Stack is the state that a Get or Put touches. It only knows where its slots
// are, and so keeps no value alive.
type Stack = stack[generic]

type stack[_ any] struct {
	private
	word atomic.Uint64

	// These are not pointers, so that moving top needs no write barrier, and so
	// that the allocator aligns a table of stacks. The heap does not move. Both
	// arrays are alive for as long as anyone can push or pop: see Control.Abandon.
	top   uintptr // address of the first empty slot
	rooms uintptr // address of Control.rooms, or 0 if values have no sizes

	_ [CacheLine - unsafe.Sizeof(private{}) - 8 - 2*pointerSize]byte
}

const (
	// MaxSlots bounds a stack. A visit to the second tier takes about 100 ns: in
	// batches of 1,000, stacks of 64, 128 and 256 were 18, 10 and 4% slower.
	MaxSlots = 512

	// MaxBytes bounds the sizes of a stack's values, in all.
	MaxBytes = 1 << 30

	// CacheLine is the widest unit of sharing on the machines that we know:
	// Apple's lines, and the pairs of lines that Intel fetches together.
	CacheLine = 128

	pointerSize = unsafe.Sizeof(uintptr(0))
)

// topSlot is top as a pointer. The last slot is never filled, so it is a valid one.
//
//go:norace
func (s *stack[_]) topSlot() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&s.top)) }

// sized reports whether values have sizes.
//
//go:norace
func (s *stack[_]) sized() bool { return s.rooms != 0 }

// roomAt returns how many bytes are left with n values on the stack. Since these are kept
// in place of sizes, a private Get has nothing to add.
//
//go:norace
func (s *stack[_]) roomAt(n int) int { return int(*s.roomCell(n)) }

//go:norace
func (s *stack[_]) setRoomAt(n, bytes int) { *s.roomCell(n) = int32(bytes) }

//go:norace
func (s *stack[_]) roomCell(n int) *int32 {
	return (*int32)(unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(&s.rooms)), 4*n))
}

// take empties a slot.
//
//go:norace
func take[T any](slot unsafe.Pointer) (v T) {
	acquire[T](slot)
	v, *(*T)(slot) = *(*T)(slot), v
	return v
}

// release tells the race detector that a slot has been filled.
func release[_ any](slot unsafe.Pointer, slotSize uintptr) {
	if race.Enabled {
		if slotSize == 0 { // all such slots have one address
			race.ReleaseMerge(slot)
		} else {
			race.Release(slot)
		}
	}
}

// acquire tells the race detector that a slot is being emptied.
func acquire[_ any](slot unsafe.Pointer) {
	if race.Enabled {
		race.Acquire(slot)
	}
}
