package replay

import "math/rand/v2"

// The rule of repool.Buffers, which the library draws at random and keeps in the
// buffer's own memory. A test holds the two together.
const (
	alwaysKeptBytes          = 16 << 10
	minPatience, maxPatience = 32, 128
	stalePeriods             = 2
)

// A bufferPool is a repool.Buffers or, if its values are opaque, a repool.Pool.
type bufferPool struct {
	*store
	opaque bool
	period int64
	rand   *rand.Rand
}

func newBufferPool(c Candidate, h *heap) *bufferPool {
	return &bufferPool{store: newStore(h, budgetOf(c), c.MaxIdle), opaque: c.Opaque, rand: newRand()}
}

func (p *bufferPool) get(size int64) (value, bool) {
	v, hit := p.store.get()
	switch {
	case !p.opaque:
		v = p.heap.fit(v, size)
	case !hit:
		v = p.heap.make(size)
	}
	return v, hit
}

func (p *bufferPool) put(v value) {
	if p.opaque || v.capacity <= alwaysKeptBytes || p.earnsItsKeep(&v) {
		p.store.put(v, p.period)
	}
}

func (p *bufferPool) earnsItsKeep(v *value) bool {
	if !v.marked || v.size > v.capacity/4 {
		v.marked, v.patience, v.filled = true, minPatience+p.rand.IntN(maxPatience-minPatience), p.period
		return true
	}
	v.patience--
	return v.patience >= 0 && p.period-v.filled < stalePeriods
}

func (p *bufferPool) advance(now float64) {
	p.period = periodAt(now)
	p.age(p.period)
}
