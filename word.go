package repool

// A word is the whole state of a processor's stack, so that a Get or a Put
// commits with one store, and Stats sees a true picture with one load.
//
//	bits  0-7   held: values on the stack
//	bits  8-16  room: how many more it may take
//	bits 17-29  puts: Puts since the stack was opened
//	bit   30    private: no other processor may write the word
//	bits 32-63  byte room: how many more bytes it may take
//
// The top bit of room, of puts and of byte room is set when the field
// overflows, so one addition and one test tell a Put whether it may go on.
// Gets are not counted: they follow from puts and held.
//
// The zero word is sealed: it has no value for a Get and no room for a Put.
type word uint64

const (
	roomShift  = 8
	putsShift  = 17
	bytesShift = 32

	noRoom      word = 1 << 16
	tooManyPuts word = 1 << 29
	private     word = 1 << 30
	noByteRoom  word = 1 << 63

	full = noRoom | tooManyPuts | noByteRoom

	// What a Put adds to the word, and what a Get takes from it.
	putStep word = 1 - 1<<roomShift + 1<<putsShift
	getStep word = 1<<64 + 1 - 1<<roomShift

	maxDepth    = 128     // most values on a stack
	maxByteRoom = 1 << 30 // most bytes on a stack

	// hotPuts is how many Puts the word can count. A stack that takes as
	// many in one period of ageing becomes private.
	hotPuts = uint64(tooManyPuts>>putsShift) - 1
)

func makeWord(held, room int, byteRoom int64) word {
	return word(held) | word(room)<<roomShift | word(byteRoom)<<bytesShift
}

func (w word) held() int       { return int(uint8(w)) }
func (w word) puts() uint64    { return uint64(w>>putsShift) & hotPuts }
func (w word) byteRoom() int64 { return int64(w >> bytesShift) }

// plus returns w after a Put of so many bytes.
func (w word) plus(size int) word {
	return w + putStep - word(min(size, maxByteRoom+1))<<bytesShift
}
