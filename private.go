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
	puts, gets, bytes counter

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
func (s *privateState) openGate(floor, limit uintptr, held int, bytes int64) {
	s.puts.set(uint64(held))
	s.gets.set(0)
	s.bytes.set(uint64(bytes))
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

// fits reports whether the stack may hide size more bytes.
func (s *stack) fits(size int) bool { return size <= privateBytes-int(s.bytes.plain()) }

// countSizedGet and countSizedPut count an operation of a sized engine.
func (s *stack) countSizedGet() {
	s.gets.add(1)
	s.bytes.add(-s.sizeAt(int(s.puts.plain() - s.gets.plain())))
}

func (s *stack) countSizedPut(size int) {
	s.setSize(int(s.puts.plain()-s.gets.plain()), size)
	s.bytes.add(size)
	s.puts.add(1)
}

// occupied guesses whether the stack is private and holds a value.
func (s *privateState) occupied() bool { return s.gets.Load() != s.puts.Load() }

// since returns the tally of a stack that was opened with so many values. While
// the stack is in use, held is only a guess.
func (s *privateState) since(opened int) tally {
	gets := s.gets.Load() // first, so that puts is no less
	puts := s.puts.Load()
	return tally{
		held:  int(min(max(int64(puts-gets), 0), maxDepth)),
		bytes: int64(s.bytes.Load()),
		puts:  puts - uint64(opened),
		gets:  gets,
	}
}
