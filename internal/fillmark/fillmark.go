//go:build go1.26

// Package fillmark tells whether a large buffer is still used for large requests.
//
// Its length at Put does not say: WriteTo and Reset both leave that at zero. So Put
// writes a mark into the free space, a quarter of the way up. A request that fills
// the buffer that far overwrites it. One that does not leaves it for the next Put
// to find, with the buffer's History:
//
//	8 bytes  magic
//	2 bytes  how many small requests the buffer has served in a row
//	2 bytes  the pool's count of large requests for its size, when that row began
//	4 bytes  the period of ageing in which it last served a large one
package fillmark

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
)

const (
	magic = 0xf7c1_9e5a_d083_b46f // not text, in any encoding

	// AlwaysKept is the capacity up to which a buffer is cheap enough to keep,
	// whatever it is used for. It gets no mark.
	AlwaysKept = 16 << 10

	// MaxSmall is how many small requests in a row a large buffer serves before it is let go.
	// That holds only if no buffer of about its size was filled meanwhile. Otherwise the next
	// large request would grow it again, and garbage takes more RSS than an idle buffer: with
	// 3% of large replies, 474 MiB against 335, at 0.6 of the speed.
	MaxSmall = 128

	// It also goes, whatever other buffers do, once this many periods have ended
	// since its last large request. Ageing then frees what is not put again
	// within two IdleTimeouts of that request.
	stalePeriods = 2
)

// Demand counts the large requests of one pool, for each doubling of capacity. A count rises
// by one for all requests between two looks at it, so that processors seldom write it.
type Demand [bits.UintSize + 2]atomic.Uint32 // odd if there was a request since the last look

// look returns a count that differs from an earlier one if a request came between them.
func (d *Demand) look(capacity int) uint16 {
	count := &d[bits.Len(uint(capacity))]
	n := count.Load()
	if n%2 == 1 {
		count.CompareAndSwap(n, n+1)
		n++
	}
	return uint16(n / 2)
}

// A History is what is known of a large buffer's use.
type History struct {
	small, demand uint16
	period        uint32
}

// Filled notes a large request, and returns the History of the buffer that served it.
func (d *Demand) Filled(capacity int, period uint32) History {
	// Requests of one size leave buffers in two doublings, so the neighbours count too.
	own := bits.Len(uint(capacity))
	for i := own - 1; i <= own+1; i++ {
		if d[i].Load()%2 == 0 {
			d[i].Or(1)
		}
	}
	return History{period: period}
}

// Underused notes a small request, and reports whether the buffer is still needed.
func (d *Demand) Underused(h *History, capacity int, period uint32) bool {
	if h.small%MaxSmall == 0 {
		demand := d.look(capacity)
		if h.small > 0 && demand == h.demand {
			return false
		}
		h.small, h.demand = 0, demand
	}
	h.small++
	return period-h.period < stalePeriods
}

// Offset returns where the mark lies. A request that is longer is a large one.
func Offset[N int | int64](capacity N) N { return capacity / 4 }

// In returns the mark in the whole array of a buffer that is not always kept.
func In(memory []byte) *[16]byte { return (*[16]byte)(memory[Offset(len(memory)):]) }

// StillNeeded reports whether the buffer with this memory should be kept, and
// updates its mark.
func (d *Demand) StillNeeded(memory []byte, period uint32) (needed bool) {
	order, mark := binary.LittleEndian, In(memory)
	h := History{order.Uint16(mark[8:]), order.Uint16(mark[10:]), order.Uint32(mark[12:])}
	if order.Uint64(mark[:]) == magic {
		needed = d.Underused(&h, len(memory), period)
	} else {
		h, needed = d.Filled(len(memory), period), true
	}
	order.PutUint64(mark[:], magic)
	order.PutUint16(mark[8:], h.small)
	order.PutUint16(mark[10:], h.demand)
	order.PutUint32(mark[12:], h.period)
	return needed
}
