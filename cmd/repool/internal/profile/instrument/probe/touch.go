package probe

import "unsafe"

// Most uses after Put are reads, which no checksum sees. There are two ways to show them.
//
// Under the race detector, each Put declares a write to the value's memory. The writer
// is a goroutine that exists only for the detector, one for each row. A Get
// is ordered after that write. Nothing else is, not even the goroutine that Put the
// value, so any other access is reported as a race.
//
// With or without it, idle bytes are scrambled, so that a late reader gets nonsense.
// A Get unscrambles them, so their next owner finds what it would have found.

// The outermost frame of a declared write is no code, but the row's number in steps
// from a base. The detector prints it, give or take one, and package racelog reads it.
const rowFrameBase, rowFrameStep = 0x1000, 16

// declareIdle declares the write.
func (r *row) declareIdle(c *contents, put *stack) {
	if !racing() {
		return
	}
	var frames [len(put) + 1]uintptr
	n := 0
	for _, pc := range put[put.poolFrames():] {
		if pc != 0 {
			frames[n] = pc
			n++
		}
	}
	frames[n] = rowFrameBase + uintptr(r.number)*rowFrameStep + rowFrameStep/2

	var all [maxRegions]region
	memory := c.regions(all[:0], surelyOwned)
	r.writer.lock()
	declareWrites(&r.writer.context, frames[:n+1], memory, c.handOver())
	r.writer.unlock()
}

// handOver is where the writer and a Get synchronise. It is not the value's first
// byte, since a mutex may lie there.
func (c *contents) handOver() unsafe.Pointer {
	if roomAt(c.at) > 1 {
		return unsafe.Add(c.at, 1)
	}
	return c.at
}

// A scrambled lists the bytes that were scrambled. The value may be changed meanwhile.
type scrambled [4]region

// toggle scrambles the bytes, or unscrambles them.
func (s *scrambled) toggle() {
	const mask = 0xdbdbdbdbdbdbdbdb
	for _, r := range s {
		i := uintptr(0)
		if uintptr(r.at)%8 == 0 {
			for ; i+8 <= r.size; i += 8 {
				*(*uint64)(unsafe.Add(r.at, i)) ^= mask
			}
		}
		for ; i < r.size; i++ {
			*(*byte)(unsafe.Add(r.at, i)) ^= mask & 0xff
		}
	}
}

// heldBack are the values that were last Put in one sync.Pool. Under the race detector
// no Get can have them, so that a late access finds them still idle. A sync.Pool
// drops values at random there, so no program can rely on their reuse.
type heldBack struct {
	spinLock
	n      int
	values [8]any
}

// holdBack keeps value, and returns the oldest one in its place. That may be nil.
func holdBack(slot *unsafe.Pointer, value any) (older any) {
	if idleValues == nil {
		return value
	}
	h := (*heldBack)(*slot)
	if h == nil {
		h = new(heldBack)
		*slot = unsafe.Pointer(h) // a racing Put may lose its value, as a sync.Pool may
	}
	h.lock()
	defer h.unlock()
	oldest := &h.values[h.n%len(h.values)]
	h.n++
	older, *oldest = *oldest, value
	return older
}

// countHeldBack runs with the world stopped.
func countHeldBack(held unsafe.Pointer) int {
	h := (*heldBack)(held)
	return min(h.n, len(h.values))
}
