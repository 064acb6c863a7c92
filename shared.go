package repool

import "github.com/repool-go/repool/internal/race"

// A shared stack keeps its whole state in one word, and a Get or Put commits by
// compare-and-swap. Anyone who holds the cache's lock may seal it, by swapping
// the word for zero, and then owns the slots below held, which the last
// compare-and-swap published. An operation in flight touches only the slot at
// held, which is not one of those.
//
//	bits  0-7   held: values on the stack
//	bits  8-16  room: how many more it may take
//	bits 17-27  puts: Puts since it was opened; Gets follow from puts and held
//	bits 32-63  byte room: how many more bytes it may take
//
// The top bit of room, of puts and of byte room is set when the field overflows,
// so one addition and one test tell a Put whether it may go on.
type word uint64

const (
	roomShift  = 8
	putsShift  = 17
	bytesShift = 32

	// hotPuts is how many Puts the word can count. A stack that takes as many in
	// one period of ageing has earned privacy.
	hotPuts = 1<<10 - 1

	maxSharedDepth = 128
	maxByteRoom    = 1 << 30

	overflow word = 1<<16 | (hotPuts+1)<<putsShift | 1<<63

	// What a Put and a Get add to the word, bytes aside.
	putStep word = 1 - 1<<roomShift + 1<<putsShift
	getStep word = -1 + 1<<roomShift
)

func makeWord(held, room int, byteRoom int64) word {
	return word(held) | word(room)<<roomShift | word(byteRoom)<<bytesShift
}

func (w word) held() int       { return int(uint8(w)) }
func (w word) byteRoom() int64 { return int64(w >> bytesShift) }

// afterPut returns the word with one more value, of at most maxByteRoom bytes.
// The Put may go on if that fits.
func (w word) afterPut(size int) word { return w + putStep - word(size)<<bytesShift }
func (w word) fits() bool             { return w&overflow == 0 }

// afterGet returns the word without the top value.
func (s *stack) afterGet(old word) word {
	w := old + getStep
	if s.sized() {
		w += word(s.sizeAt(w.held())) << bytesShift
	}
	return w
}

// since returns the tally of a stack that was opened with the word from, and
// with values of so many bytes.
func (w word) since(from word, bytes int64) tally {
	puts := uint64(w>>putsShift) & hotPuts
	return tally{
		held:  w.held(),
		bytes: bytes + from.byteRoom() - w.byteRoom(),
		puts:  puts,
		gets:  puts + uint64(from.held()) - uint64(w.held()),
	}
}

// load returns the word. The race detector would take atomic operations on it
// for edges between all users of the stack, and so miss their races.
func (s *stack) load() word {
	if race.Enabled {
		race.Disable()
		defer race.Enable()
	}
	return word(s.word.Load())
}

// swap commits a Get or Put, unless the stack has been sealed.
func (s *stack) swap(old, next word) bool {
	if race.Enabled {
		race.Disable()
		defer race.Enable()
	}
	return s.word.CompareAndSwap(uint64(old), uint64(next))
}
