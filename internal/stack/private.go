//go:build go1.26

package stack

import (
	"sync/atomic"
	"unsafe"
)

// private is the state of a private stack, on which Get and Put are plain loads
// and stores. So only its own processor may close it at will. Others must clear its
// bounds and wait for a proc.Barrier. The stop of the world in that makes sure that
// the bounds have been seen, and that the slots can be.
//
// Until then others read only the counts, each of which is right on its own.
type private = privateState[generic]

type privateState[_ any] struct {
	// puts starts at the number of values that the stack was opened with, so
	// that it holds puts-gets.
	puts, gets counter

	// The bounds: Get needs top above floor, and Put needs it below limit. A plain
	// load of either sees it as it is or as it was, and both are safe.
	floor, limit uintptr
}

const noFloor = ^uintptr(0)

// canPop reports whether the stack is private and holds a value.
//
//go:norace
func (s *stack[_]) canPop() bool { return uintptr(s.topSlot()) > s.floor }

// canPush reports whether the stack is private and has an empty slot.
//
//go:norace
func (s *stack[_]) canPush() bool { return uintptr(s.topSlot()) < s.limit }

// held returns the number of values, to the stack's own processor.
func (s *privateState[_]) held() int { return int(s.puts.plain() - s.gets.plain()) }

// pop removes the top value. It follows canPop.
//
// Here and in push the slot is written before the top. The other order makes
// batches a tenth slower on an AMD EPYC.
//
//go:norace
func pop[T any](s *Stack) (v T) {
	slot := unsafe.Add(s.topSlot(), -unsafe.Sizeof(v))
	acquire[T](slot)
	v, *(*T)(slot) = *(*T)(slot), v
	s.top = uintptr(slot)
	s.gets.inc()
	return v
}

// push adds v. It follows canPush.
//
//go:norace
func push[T any](s *Stack, v T) {
	slot := s.topSlot()
	*(*T)(slot) = v
	release[T](slot, unsafe.Sizeof(v))
	s.top = uintptr(slot) + unsafe.Sizeof(v)
	s.puts.inc()
}

// setBounds opens a closed stack as a private one. The caller is pinned and holds
// the lock, so nobody else can be writing.
//
//go:norace
func (s *privateState[_]) setBounds(floor, limit uintptr, held int) {
	s.puts.set(uint64(held))
	s.gets.set(0)
	s.floor, s.limit = floor, limit
}

// clearBounds needs the lock, but may be called from any processor. Its stores are
// single words. It does not matter when they are seen, if that is before a Barrier is passed.
//
//go:norace
func (s *privateState[_]) clearBounds() { s.floor, s.limit = noFloor, 0 }

// counts may be called from any processor. While the stack is in use, puts-gets is
// only a guess at what it holds.
func (s *privateState[_]) counts() (puts, gets uint64) {
	gets = s.gets.Load()
	puts = s.puts.Load()
	return puts, min(gets, puts) // a Get may be seen before the Put that served it
}

// A counter has one writer at a time, which needs no atomic operation unless a
// store could tear.
type counter = count[generic]

type count[_ any] struct{ atomic.Uint64 }

//go:norace
func (c *count[_]) plain() uint64 { return *(*uint64)(unsafe.Pointer(c)) }

//go:norace
func (c *count[_]) inc() {
	if pointerSize < 8 {
		c.Add(1)
	} else {
		*(*uint64)(unsafe.Pointer(c))++
	}
}

//go:norace
func (c *count[_]) set(n uint64) {
	if pointerSize < 8 {
		c.Store(n)
	} else {
		*(*uint64)(unsafe.Pointer(c)) = n
	}
}
