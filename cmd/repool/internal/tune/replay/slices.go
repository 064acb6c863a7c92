package replay

import (
	"cmp"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/internal/sizeclass"
)

// DefaultMaxCap is the MaxCap of a repool.Slices[byte] that sets none.
const DefaultMaxCap = 64 << 20

// A slicePool is a repool.Slices[byte]: a store for each size class, all under
// one Budget. Its MaxCap is a power of two, and so the size of a class.
type slicePool struct {
	*heap
	budget  *repool.Budget
	maxCap  int64
	classes []*store // made at first use
	period  int64
}

func newSlicePool(c Candidate, h *heap) *slicePool {
	maxCap := cmp.Or(c.MaxCap, DefaultMaxCap)
	return &slicePool{heap: h, budget: budgetOf(c), maxCap: maxCap, classes: make([]*store, sizeclass.Of(uint(maxCap))+1)}
}

func (p *slicePool) get(size int64) (value, bool) {
	if size > p.maxCap {
		return p.make(size), false
	}
	class := sizeclass.Of(uint(size))
	if p.classes[class] == nil {
		p.classes[class] = newStore(p.heap, p.budget, 0)
	}
	if v, hit := p.classes[class].get(); hit {
		return v, true
	}
	return p.make(int64(sizeclass.Size(class))), false
}

func (p *slicePool) put(v value) {
	if v.capacity <= p.maxCap {
		p.classes[sizeclass.Of(uint(v.capacity))].put(v, p.period)
	}
}

func (p *slicePool) advance(now float64) {
	if period := periodAt(now); period > p.period {
		p.period = period
		for _, s := range p.classes {
			if s != nil {
				s.age(period)
			}
		}
	}
}
