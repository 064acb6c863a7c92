//go:build go1.26

package stack

import (
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

// A Word is the whole state of a shared stack. A Get or Put commits by
// compare-and-swap. Anyone who holds the lock may close the stack by swapping the
// word, and then owns the slots below held, which the last compare-and-swap
// published. An operation in flight touches only the slot at held.
//
//	bits  0-7   held: values on the stack
//	bits  8-16  room: how many more it may take
//	bits 17-27  puts: Puts since it was opened; Gets follow from puts and held
//	bits 28-31  Hints
//	bits 32-63  byte room: how many more bytes it may take
//
// The top bit of room and of puts is set when the field overflows, so one addition
// and one test tell a Put whether it has a slot. In the other modes, the word has
// only Hints.
type Word = word[generic]

type word[_ any] uint64

const (
	roomShift  = 8
	putsShift  = 17
	hintsShift = 28
	bytesShift = 32

	// MaxSharedDepth is the most values on a shared stack. With one more, a Put that does
	// not fit would carry from held into room, and hide the overflow.
	MaxSharedDepth = 254

	// MaxSharedPuts is how many Puts a shared stack takes before it must be opened again.
	MaxSharedPuts = 1<<10 - 1

	overflow Word = 1<<16 | (MaxSharedPuts+1)<<putsShift

	// What a Put and a Get add to the word, bytes aside.
	putStep Word = 1 - 1<<roomShift + 1<<putsShift
	getStep Word = -1 + 1<<roomShift
)

// Hints tell others what they would find if they took the lock. They are in the
// word so that one load gives a picture of one moment.
type Hints uint64

const (
	// HasMore means that there may be values besides those on an open stack. It
	// is set while the stack is being closed and opened, so that none is missed.
	HasMore Hints = 1 << (hintsShift + iota)

	// Hiding means that the stack is not shared, and may hold several values.
	Hiding

	// NoOtherRoom means that the limits leave no room but what the word shows.
	NoOtherRoom

	// KeepsLast means that the last value on a shared stack is not for other processors.
	KeepsLast
)

func makeWord(held, room int, byteRoom int64, hints Hints) Word {
	return Word(held) | Word(room)<<roomShift | Word(byteRoom)<<bytesShift | Word(hints)
}

// Held returns how many values a shared stack has.
func (w word[_]) Held() int { return int(uint8(w)) }

// Room returns how many more values a shared stack may take.
func (w word[_]) Room() int { return int(uint8(w >> roomShift)) }

// ByteRoom returns how many more bytes a shared stack may take.
func (w word[_]) ByteRoom() int64 { return int64(w >> bytesShift) }

// Has reports whether a hint is set.
func (w word[_]) Has(hint Hints) bool { return Hints(w)&hint != 0 }

func (w word[_]) puts() uint64 { return uint64(w>>putsShift) & MaxSharedPuts }

// canPut reports whether a shared stack has an empty slot.
func (w word[_]) canPut() bool { return (Word(w)+putStep)&overflow == 0 }

// beginGet returns the top slot. The word must have shown a value.
//
//go:norace
func beginGet[T any](s *Stack) unsafe.Pointer {
	var v *T
	slot := unsafe.Add(s.topSlot(), -unsafe.Sizeof(*v))
	s.top = uintptr(slot)
	return slot
}

// afterGet returns the word without that slot. A swap to it makes the slot the caller's,
// unless the stack was closed after old was loaded. Its top then means nothing, so there
// is nothing to undo.
func (s *stack[_]) afterGet(old Word) Word {
	next := old + getStep
	if s.sized() {
		next = Word(uint32(next)) | Word(s.roomAt(old.Held()-1))<<bytesShift
	}
	return next
}

// beginPut fills the slot above the top, and returns it.
//
//go:norace
func beginPut[T any](s *Stack, v T) unsafe.Pointer {
	slot := s.topSlot()
	*(*T)(slot) = v
	release[T](slot, unsafe.Sizeof(v))
	s.top = uintptr(slot) + unsafe.Sizeof(v)
	return slot
}

// commitPut adds that slot to the stack, unless the stack was closed after old was
// loaded. The caller must then empty the slot.
func (s *stack[_]) commitPut(old Word, size int) bool {
	return s.swap(old, old+putStep-Word(size)<<bytesShift)
}

func (s *stack[_]) address() *uint64 { return (*uint64)(unsafe.Pointer(&s.word)) }

// load returns the word. The race detector would take atomic operations on it
// for edges between all users of the stack, and so miss their races.
func (s *stack[_]) load() Word {
	if race.Enabled {
		race.Disable()
		defer race.Enable()
	}
	return Word(atomic.LoadUint64(s.address()))
}

// swap commits a Get or Put, unless the stack has been closed.
func (s *stack[_]) swap(old, next Word) bool {
	if race.Enabled {
		race.Disable()
		defer race.Enable()
	}
	return atomic.CompareAndSwapUint64(s.address(), uint64(old), uint64(next))
}
