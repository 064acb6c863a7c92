package boxedput

import (
	"sync"

	"github.com/repool-go/repool"

	"shapes/lend"
)

type (
	pair   struct{ a, b int }
	handle struct{ p *pair }
	line   []byte
)

func shapes(p *sync.Pool, b []byte, l line, v pair, a [64]byte, s string) {
	p.Put(b) // want `boxed-put: p.Put\(b\) allocates: a \[\]byte`
	p.Put(l) // want `boxed-put`
	p.Put(v) // want `boxed-put`
	p.Put(a) // want `boxed-put`
	p.Put(s) // want `boxed-put`
}

func pointerShaped(p *sync.Pool, v *pair, m map[int]int, c chan int, f func(), h handle, boxed any) {
	p.Put(v)
	p.Put(m)
	p.Put(c)
	p.Put(f)
	p.Put(h)
	p.Put(boxed)
}

func freshHeader(p *sync.Pool, b []byte) {
	b = b[:0]
	p.Put(&b) // want `boxed-put: .* address of a local slice`
}

func sameHeader(p *sync.Pool) {
	b := p.Get().(*[]byte)
	*b = (*b)[:0]
	p.Put(b)
}

func filling(p *sync.Pool) {
	b := make([]byte, 1024)
	p.Put(&b)
}

func recycle(p *sync.Pool, v any) { p.Put(v) }

func wrappers(p *sync.Pool, slices *lend.Of[[]int], pointers *lend.Of[*pair], b []byte) {
	recycle(p, b)            // want `boxed-put`
	slices.Put(slices.Get()) // want `boxed-put`
	pointers.Put(pointers.Get())
}

func unboxed(p *repool.Pool[[]byte], s *repool.Slices[byte]) {
	p.Put(p.Get())
	s.Put(s.Get(1))
}
