package probe

import (
	"sync/atomic"
	"unsafe"
)

// A row counts for one pool, or for all those that were first used at one place.
type row struct {
	gets, puts, misses, lost   atomic.Int64
	gifts                      atomic.Int64 // values that were Put, and came from no Get
	peakInUse, peakIdle, boxed atomic.Int64

	pools atomic.Int64
	pool  atomic.Uintptr        // the address of the latest
	shape atomic.Pointer[shape] // of the first value
	mixed atomic.Bool           // there were values of other types
	sizes sizeSamples

	untraced atomic.Int64       // misses that no stack has been charged with yet
	boxes    [64]atomic.Uintptr // that Gets handed out lately

	recent recentValues
	pinned pinned

	// For the mode "check".
	tails  tails
	supply supply
	fields *fieldUse
	writer struct {
		spinLock
		context uintptr
	}

	number int // among the rows
	identity
	variable variable // only the saver touches it
}

// A Get or a Put costs one atomic addition. The peaks are derived by loads, in an
// order such that what other processors do meanwhile can only lower them.

func (r *row) countGet() {
	raise(&r.peakInUse, r.gets.Add(1)+r.gifts.Load()-r.puts.Load())
}

// countPut returns the number of Puts so far.
func (r *row) countPut(value any) int64 {
	puts := r.puts.Add(1)
	misses, gets := r.misses.Load(), r.gets.Load()
	raise(&r.gifts, puts-gets)
	raise(&r.peakIdle, puts-(gets-misses)-r.lost.Load())

	if box := dataWord(value); r.boxesValues(value) && r.boxSlot(box).Load() != uintptr(box) && roomAt(box) > 0 {
		r.boxed.Add(1)
	}
	return puts
}

// noteBox remembers the box that a value is handed out in. A Put of the very same
// interface allocates nothing.
func (r *row) noteBox(value any) {
	if box := dataWord(value); r.boxesValues(value) {
		r.boxSlot(box).Store(uintptr(box))
	}
}

func (r *row) boxSlot(box unsafe.Pointer) *atomic.Uintptr {
	return &r.boxes[scatter(uintptr(box), len(r.boxes))]
}

func (r *row) boxesValues(value any) bool {
	s := r.shapeOf(value)
	return s != nil && !s.direct && r.kind == syncKind
}

// shapeOf returns the shape of a value, and notes its type.
func (r *row) shapeOf(value any) *shape {
	first := r.shape.Load()
	if first != nil && first.describes(value) {
		return first
	}
	s := shapeOfValue(value)
	if s != nil && !r.shape.CompareAndSwap(nil, s) && r.shape.Load() != s && !r.mixed.Load() {
		r.mixed.Store(true)
	}
	return s
}
