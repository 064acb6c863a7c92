package replay

import "github.com/repool-go/repool/internal/budget"

// The sizes of poolio.Buffer. A test holds the two together.
const (
	queueBytes  = 1 << 10 // for each Buffer that holds bytes
	inlineBytes = 920     // fit in the queue itself, unless the Buffer has its own pool
	minBlock    = 4 << 10
	blockSizes  = 5 // from minBlock up, by doubling
)

// A blockPool is the pools behind poolio.Buffer. One request can take a million
// blocks, so it counts them, and has no stand-in for each.
type blockPool struct {
	*heap
	ownPool bool // as it needs for a Budget
	queues  *countedPool
	blocks  [blockSizes]*countedPool
	period  int64
}

func newBlockPool(c Candidate, h *heap) *blockPool {
	p := &blockPool{heap: h, ownPool: c.Budget > 0, queues: newCountedPool(h, queueBytes, nil)}
	var b *budget.Budget
	if p.ownPool {
		b = new(budget.Budget)
		b.SetLimit(c.Budget)
	}
	for i := range p.blocks {
		p.blocks[i] = newCountedPool(h, minBlock<<i, b)
	}
	return p
}

// blocksFor returns how many blocks of each size hold so many bytes, if they are
// written WriteSize at a time. Each is as large as all before it, up to the last size.
func (p *blockPool) blocksFor(size int64) (counts [blockSizes]int64) {
	if size <= inlineBytes && !p.ownPool {
		return counts
	}
	counts[0] = 1
	for i := range counts {
		if held := p.blocks[i].size; size > held {
			counts[i]++
		}
	}
	if !p.ownPool { // the first write takes one block in place of the two smallest
		counts[0], counts[1] = 0, counts[1]+1
	}
	if largest := p.blocks[blockSizes-1].size; size > largest {
		counts[blockSizes-1] = (size - 1) / largest
	}
	return counts
}

func (p *blockPool) get(size int64) (value, bool) {
	capacity, found := int64(queueBytes), p.queues.take(1)
	for i, count := range p.blocksFor(size) {
		if count > 0 {
			capacity, found = capacity+count*p.blocks[i].size, found+p.blocks[i].take(count)
		}
	}
	p.allocated += capacity - found
	return value{capacity: capacity}, found == capacity
}

func (p *blockPool) put(v value) {
	p.queues.put(1, p.period)
	for i, count := range p.blocksFor(v.size) {
		if count > 0 {
			p.blocks[i].put(count, p.period)
		}
	}
}

func (p *blockPool) advance(now float64) {
	if period := periodAt(now); period > p.period {
		p.period = period
		p.queues.age(period)
		for _, size := range p.blocks {
			size.age(period)
		}
	}
}
