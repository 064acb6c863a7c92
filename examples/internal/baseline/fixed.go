package baseline

import (
	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// Fixed returns impl's pool of slices that all have one size. What does not fit
// is allocated, and counts as a miss. With a size of 0, Fixed is Slices.
func Fixed(impl measure.Impl, ours SlicePool, size int) SlicePool {
	if size == 0 {
		return Slices(impl, ours)
	}
	return &fixed{size: size, pool: Slices(impl, new(alike))}
}

type fixed struct {
	size      int
	pool      SlicePool
	oversized newSlices
}

func (p *fixed) Get(n int) []byte {
	if n > p.size {
		return p.oversized.Get(n)
	}
	return p.pool.Get(p.size)[:n]
}

func (p *fixed) Put(b []byte) {
	if cap(b) == p.size {
		p.pool.Put(b)
	}
}

func (p *fixed) Stats() repool.Stats {
	s, oversized := p.pool.Stats(), p.oversized.Stats()
	s.Gets += oversized.Gets
	s.Misses += oversized.Misses
	return s
}

// alike is a repool.Pool of slices, which must all be asked for at one size.
type alike struct {
	repool.Pool[[]byte]
}

func (p *alike) Get(n int) []byte {
	if b, ok := p.TryGet(); ok {
		return b[:n]
	}
	return make([]byte, n)
}
