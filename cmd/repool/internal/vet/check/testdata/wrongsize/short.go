package wrongsize

import (
	"io"
	"math/bits"
	"sync"

	"shapes/lend"
)

const packetSize = 1500

func newPacket() any { return make([]byte, packetSize) }

type datagram struct{ data []byte }

type relay struct {
	Packets sync.Pool
	queue   chan datagram
}

func (r *relay) receive(from io.Reader) {
	b := r.Packets.Get().([]byte)
	n, _ := from.Read(b)
	r.queue <- datagram{b[:n]}
}

func (r *relay) send() {
	r.Packets.Put((<-r.queue).data) // want `wrong-size: .* was cut short at short.go:\d+, but short.go:\d+ counts on its whole length`
}

func (r *relay) sendAndRestore() {
	d := <-r.queue
	r.Packets.Put(d.data[:cap(d.data)])
}

func (r *relay) sendAndRestoreByConstant() { r.Packets.Put((<-r.queue).data[:packetSize]) }

func (r *relay) sendIfWhole() {
	if d := <-r.queue; len(d.data) == packetSize {
		r.Packets.Put(d.data)
	}
}

var resliced = sync.Pool{New: newPacket}

func restoredAfterGet(from io.Reader) {
	b := resliced.Get().([]byte)
	n, _ := from.Read(b[:cap(b)])
	resliced.Put(b[:n])
}

func throughAnotherPackage(from io.Reader, restore bool) {
	b := lend.GetPacket()
	n, _ := from.Read(b)
	if restore {
		lend.PutWholePacket(b[:n])
	} else {
		lend.PutPacket(b[:n]) // want `cut short`
	}
}

var Pointers, RestoredPointers, Holders sync.Pool

func behindPointer(from io.Reader) {
	p := Pointers.Get().(*[]byte)
	n, _ := from.Read(*p)
	*p = (*p)[:n]
	Pointers.Put(p) // want `cut short`
}

func restoredBehindPointer(from io.Reader) {
	p := RestoredPointers.Get().(*[]byte)
	n, _ := from.Read(*p)
	*p = (*p)[:n]
	restore(p)
}

func restore(p *[]byte) {
	*p = (*p)[:cap(*p)]
	RestoredPointers.Put(p)
}

type holder struct{ data []byte }

func (h *holder) fill(from []byte) { h.data = h.data[:copy(h.data, from)] }
func (h *holder) release()         { Holders.Put(h) }

func inField(from []byte) {
	h := Holders.Get().(*holder)
	h.fill(from)
	h.release() // want `h.release\(\) gives back a slice that was cut short`
}

var (
	small = sync.Pool{New: func() any { return make([]byte, 0, 64) }}
	large = sync.Pool{New: func() any { return make([]byte, 0, 4096) }}
)

func sized(n int) []byte { return large.Get().([]byte)[:n] }

func wrongPool() {
	large.Put(small.Get().([]byte)) // want `may give large a smaller array than its New makes`
}

func madeToFit(text string) {
	large.Put(make([]byte, len(text))) // want `smaller array`
}

func converted(text string) {
	large.Put([]byte(text)) // want `smaller array`
}

func madeLarger(text string) {
	if len(text) > 4096 {
		large.Put(make([]byte, len(text)))
	}
}

func sortedByCapacity(useSmall bool) {
	b := sized(1)
	if useSmall {
		b = small.Get().([]byte)
	}
	if cap(b) == 4096 {
		large.Put(b)
	}
}

// Classes has a pool for each power of two.
type Classes struct{ Up, Down, Exact [32]sync.Pool }

func classOf(n int) int { return bits.Len(uint(n - 1)) }

func (c *Classes) Get(n int) (_, _, _ []byte) {
	return c.Up[classOf(n)].Get().([]byte)[:n], c.Down[classOf(n)].Get().([]byte)[:n], c.Exact[classOf(n)].Get().([]byte)[:n]
}

func (c *Classes) PutUp(b []byte) {
	c.Up[classOf(cap(b))].Put(b) // want `rounds the capacity up`
}

func (c *Classes) PutUpByBits(b []byte) {
	if cap(b) != 0 {
		c.Up[bits.Len(uint(cap(b)-1))].Put(b) // want `rounds the capacity up`
	}
}

func (c *Classes) PutInFirstThatFits(b []byte) {
	for i := range c.Up {
		if cap(b) <= 1<<i {
			c.Up[i].Put(b) // want `rounds the capacity up`
			return
		}
	}
}

func (c *Classes) PutDown(b []byte) { c.Down[bits.Len(uint(cap(b)))-1].Put(b) }

func (c *Classes) PutExact(b []byte) {
	if i := classOf(cap(b)); cap(b) == 1<<i {
		c.Exact[i].Put(b)
	}
}

func withoutHeader() {
	b := slabs.Get(100)
	slabs.Put(b[4:]) // want `only the end of a slice`
}
