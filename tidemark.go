package repool

import (
	"encoding/binary"
	"math/rand/v2"
)

// Buffers must tell whether a large buffer is still used for large requests. Its
// length at Put does not say: WriteTo and Reset both leave that at zero. So Put
// writes a tidemark into the free space, a quarter of the way up. A request that
// fills the buffer that far washes it away; one that does not leaves it to be
// found by the next Put, along with the buffer's history:
//
//	8 bytes  tidemarkMagic
//	4 bytes  how many more small requests the buffer may serve
//	4 bytes  the period of ageing in which it last served a large one
const (
	tidemarkMagic = 0xf7c1_9e5a_d083_b46f // not text, in any encoding

	// alwaysKeptBytes is the capacity up to which a buffer is cheap enough to
	// keep whatever it is used for.
	alwaysKeptBytes = 16 << 10

	// A large buffer is let go after so many small requests in a row. Get does
	// not know what a request will need, so one buffer in every few must stay
	// large if rare large requests are to find any: at 1 in 100, about half do.
	// The number is drawn at random so that no periodic load always just misses.
	minPatience, maxPatience = 32, 128

	// It also goes, however slow the traffic, once this many periods have ended
	// since its last large request. Ageing then frees what is not put again
	// within two IdleTimeouts of that request.
	stalePeriods = 2
)

// earnsItsKeep reports whether the buffer with this memory should be kept, and
// updates its tidemark.
func earnsItsKeep(memory []byte, period uint32) bool {
	order := binary.LittleEndian
	mark := tidemarkIn(memory)
	if order.Uint64(mark[:]) != tidemarkMagic {
		order.PutUint64(mark[:], tidemarkMagic)
		order.PutUint32(mark[8:], minPatience+rand.Uint32N(maxPatience-minPatience))
		order.PutUint32(mark[12:], period)
		return true
	}
	patience := order.Uint32(mark[8:])
	order.PutUint32(mark[8:], patience-1)
	return patience-1 < maxPatience && period-order.Uint32(mark[12:]) < stalePeriods
}

func tidemarkIn(memory []byte) *[16]byte { return (*[16]byte)(memory[len(memory)/4:]) }

func poisonAroundTidemark(memory []byte) {
	if len(memory) > alwaysKeptBytes {
		mark := tidemarkIn(memory)
		defer func(saved [16]byte) { *mark = saved }(*mark)
	}
	poison(memory)
}
