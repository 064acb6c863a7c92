package replay

import (
	"github.com/repool-go/repool/internal/fillmark"
)

// A bufferPool is a repool.Buffers or, if its values are opaque, a repool.Pool.
type bufferPool struct {
	*store
	opaque bool
	period int64
	demand fillmark.Demand
}

func newBufferPool(c Candidate, h *heap) *bufferPool {
	return &bufferPool{store: newStore(h, budgetOf(c), c.MaxIdle), opaque: c.Opaque}
}

func (p *bufferPool) get(size int64) (value, bool) {
	v, hit := p.store.get()
	if p.opaque {
		return p.heap.reuse(size, hit), hit
	}
	return p.heap.fit(v, size), hit
}

func (p *bufferPool) put(v value) {
	if p.opaque || v.capacity <= fillmark.AlwaysKept || p.stillNeeded(&v) {
		p.store.put(v, p.period)
	}
}

// stillNeeded is Demand.StillNeeded for a buffer that has no memory to mark.
func (p *bufferPool) stillNeeded(v *value) bool {
	if v.marked && v.size <= fillmark.Offset(v.capacity) {
		return p.demand.Underused(&v.history, int(v.capacity), uint32(p.period))
	}
	v.marked, v.history = true, p.demand.Filled(int(v.capacity), uint32(p.period))
	return true
}

func (p *bufferPool) advance(now float64) {
	p.period = periodAt(now)
	p.age(p.period)
}
