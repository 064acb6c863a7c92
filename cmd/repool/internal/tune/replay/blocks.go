package replay

import "slices"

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
	budget     int64
	idleBlocks int64 // bytes
	queues     pile
	blocks     [blockSizes]pile
	period     int64
}

func newBlockPool(c Candidate, h *heap) *blockPool {
	p := &blockPool{heap: h, budget: c.Budget, queues: pile{size: queueBytes}}
	for i := range p.blocks {
		p.blocks[i].size = minBlock << i
	}
	return p
}

// blocksFor returns how many blocks of each size hold so many bytes, if they are
// written WriteSize at a time. Each is as large as all before it, up to the last size.
func (p *blockPool) blocksFor(size int64) (counts [blockSizes]int64) {
	if size <= inlineBytes && p.budget == 0 {
		return counts
	}
	counts[0] = 1
	for i := range counts {
		if held := p.blocks[i].size; size > held {
			counts[i]++
		}
	}
	if largest := p.blocks[blockSizes-1].size; size > largest {
		counts[blockSizes-1] = (size - 1) / largest
	}
	return counts
}

func (p *blockPool) get(size int64) (value, bool) {
	capacity, found := int64(queueBytes), p.queues.take(1)
	for i, count := range p.blocksFor(size) {
		taken := p.blocks[i].take(count)
		capacity, found = capacity+count*p.blocks[i].size, found+taken
		p.idleBlocks -= taken
	}
	p.idle -= found
	p.allocated += capacity - found
	return value{capacity: capacity}, found == capacity
}

func (p *blockPool) put(v value) {
	p.idle += p.queues.add(1, p.period)
	for i, count := range p.blocksFor(v.size) {
		if p.budget > 0 {
			count = min(count, (p.budget-p.idleBlocks)/p.blocks[i].size)
		}
		added := p.blocks[i].add(count, p.period)
		p.idle, p.idleBlocks = p.idle+added, p.idleBlocks+added
	}
}

func (p *blockPool) advance(now float64) {
	period := periodAt(now)
	if period == p.period {
		return
	}
	p.period = period
	p.idle -= p.queues.age(period)
	for i := range p.blocks {
		aged := p.blocks[i].age(period)
		p.idle, p.idleBlocks = p.idle-aged, p.idleBlocks-aged
	}
}

// A pile is a stack of idle values of one size. Its methods return the bytes that
// they moved.
type pile struct {
	size   int64
	layers []layer // the oldest first
}

// A layer is the values that were Put in one period of ageing.
type layer struct{ count, period int64 }

func (p *pile) add(count, period int64) int64 {
	if len(p.layers) == 0 || p.layers[len(p.layers)-1].period != period {
		p.layers = append(p.layers, layer{period: period})
	}
	p.layers[len(p.layers)-1].count += count
	return count * p.size
}

func (p *pile) take(count int64) int64 {
	left := count
	for i := len(p.layers) - 1; i >= 0 && left > 0; i-- {
		n := min(left, p.layers[i].count)
		p.layers[i].count -= n
		left -= n
	}
	return (count - left) * p.size
}

func (p *pile) age(period int64) (bytes int64) {
	for len(p.layers) > 0 && period-p.layers[0].period > periodsPerTimeout {
		bytes += p.layers[0].count * p.size
		p.layers = slices.Delete(p.layers, 0, 1)
	}
	return bytes
}
