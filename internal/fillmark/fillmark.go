//go:build go1.26

// Package fillmark tells whether a large buffer is still used for large requests.
//
// Its length at Put does not say: WriteTo and Reset both leave that at zero. So Put
// writes a mark into the free space, a quarter of the way up. A request that fills
// the buffer that far overwrites it. One that does not leaves it for the next Put
// to find, with the buffer's History:
//
//	8 bytes  magic
//	4 bytes  how many more small requests the buffer may serve
//	4 bytes  the period of ageing in which it last served a large one
package fillmark

import (
	"encoding/binary"
	"math/rand/v2"
)

const (
	magic = 0xf7c1_9e5a_d083_b46f // not text, in any encoding

	// AlwaysKept is the capacity up to which a buffer is cheap enough to keep,
	// whatever it is used for. It gets no mark.
	AlwaysKept = 16 << 10

	// A large buffer is let go after this number of small requests in a row. Get does not
	// know what a request will need. So several buffers must stay large, or a rare large
	// request would never get one. If 1 request in 100 is large, about half of them do.
	// The number is drawn at random so that no periodic load always just misses.
	minPatience, MaxPatience = 32, 128

	// It also goes, however slow the traffic, once this many periods have ended
	// since its last large request. Ageing then frees what is not put again
	// within two IdleTimeouts of that request.
	stalePeriods = 2
)

// A History is what is known of a large buffer's use.
type History struct{ patience, period uint32 }

// Filled returns the History of a buffer that has just served a large request.
// random returns a number below n.
func Filled(period uint32, random func(n uint32) uint32) History {
	return History{minPatience + random(MaxPatience-minPatience), period}
}

// Underused notes a small request, and reports whether the buffer is still needed.
func (h *History) Underused(period uint32) bool {
	h.patience--
	return h.patience < MaxPatience && period-h.period < stalePeriods
}

// Offset returns where the mark lies. A request that is longer is a large one.
func Offset[N int | int64](capacity N) N { return capacity / 4 }

// In returns the mark in the whole array of a buffer that is not always kept.
func In(memory []byte) *[16]byte { return (*[16]byte)(memory[Offset(len(memory)):]) }

// StillNeeded reports whether the buffer with this memory should be kept, and
// updates its mark.
func StillNeeded(memory []byte, period uint32) (needed bool) {
	order, mark := binary.LittleEndian, In(memory)
	h := History{order.Uint32(mark[8:]), order.Uint32(mark[12:])}
	if order.Uint64(mark[:]) == magic {
		needed = h.Underused(period)
	} else {
		h, needed = Filled(period, rand.Uint32N), true
	}
	order.PutUint64(mark[:], magic)
	order.PutUint32(mark[8:], h.patience)
	order.PutUint32(mark[12:], h.period)
	return needed
}
