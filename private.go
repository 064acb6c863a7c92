package repool

import (
	"sync/atomic"
	"unsafe"
)

// privateState is the state of a private stack, on which Get and Put are plain
// loads and stores. So only its own processor may seal it at will. Others must
// shut its gate and wait out a proc.Grace. The stop of the world in that makes
// sure that the gate has been seen, and that the slots can be.
//
// Until then others read only the counts, each of which is right on its own.
type privateState struct {
	// puts starts at the number of values that the stack was opened with, so
	// that it holds puts-gets.
	puts, gets counter

	// The gate: Get needs top above floor, and Put below limit. A plain load of
	// either sees the gate as it is or as it was, and both are safe.
	floor, limit uintptr
}

// privateBytes bounds what a private stack hides, where sizes are known.
const privateBytes = 128 << 10

// A counter has one writer at a time, which needs no atomic operation unless a
// store could tear.
type counter struct{ atomic.Uint64 }

//go:norace
func (c *counter) plain() uint64 { return *(*uint64)(unsafe.Pointer(c)) }

//go:norace
func (c *counter) add(n int) {
	if pointerSize < 8 {
		c.Add(uint64(n))
	} else {
		*(*uint64)(unsafe.Pointer(c)) += uint64(n)
	}
}

// set is a store by the writer.
//
//go:norace
func (c *counter) set(n uint64) {
	if pointerSize < 8 {
		c.Store(n)
	} else {
		*(*uint64)(unsafe.Pointer(c)) = n
	}
}

// openGate opens a sealed stack as a private one. The caller is pinned and holds
// the lock, so nobody else can be writing.
//
//go:norace
func (s *privateState) openGate(floor, limit uintptr, held int) {
	s.puts.set(uint64(held))
	s.gets.set(0)
	s.floor, s.limit = floor, limit
}

// shutGate needs the lock, but may be called from any processor. Its stores are
// single words, and nothing depends on when they are seen but the end of a Grace.
//
//go:norace
func (s *privateState) shutGate() { s.floor, s.limit = ^uintptr(0), 0 }

//go:norace
func (s *stack) canPop() bool { return uintptr(s.topSlot()) > s.floor }

//go:norace
func (s *stack) canPush() bool { return uintptr(s.topSlot()) < s.limit }

// noteSize notes the size of the next value to be pushed, and reports whether the
// stack may hide that much more. There must be a slot for it.
//
//go:norace
func (s *stack) noteSize(size int) bool {
	below := s.sum(int(s.puts.plain() - s.gets.plain()))
	*(*uint32)(unsafe.Add(unsafe.Pointer(below), 4)) = *below + uint32(size)
	return size <= privateBytes-int(*below)
}

// occupied guesses whether the stack is private and holds a value.
func (s *privateState) occupied() bool { return s.gets.Load() != s.puts.Load() }

// since returns the tally of a stack that was opened with so many values. While
// the stack is in use, held and bytes are only guesses.
//
//go:norace
func (s *privateState) since(opened int, sums []uint32) tally {
	gets := s.gets.Load() // first, so that puts is no less
	puts := s.puts.Load()
	t := tally{held: int(min(max(int64(puts-gets), 0), maxDepth)), puts: puts - uint64(opened), gets: gets}
	if sums != nil {
		t.bytes = int64(min(sums[min(t.held, len(sums)-1)], privateBytes))
	}
	return t
}
