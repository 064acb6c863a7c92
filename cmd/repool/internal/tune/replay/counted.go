package replay

import (
	"iter"
	"slices"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/shelf"
)

// A countedPool is a pool of values of one size, which it only counts. It takes part in a
// real Budget, as an engine does.
type countedPool struct {
	heap   *heap
	size   int64
	count  int64
	layers []layer // the oldest first

	budget   *budget.Budget // or nil
	member   budget.Member
	loan     budget.Loan
	unneeded int64 // the fewest values since the Budget last asked in vain
}

// A layer is the values that were Put in one period of ageing.
type layer struct{ count, period int64 }

func newCountedPool(h *heap, size int64, b *budget.Budget) *countedPool {
	p := &countedPool{heap: h, size: size, budget: b}
	if b != nil {
		p.loan.Init(b, nil)
		p.member.Pool = func() budget.Pool { return p }
		p.member.IdleBytes = func() int64 { return p.count * p.size }
		b.Join(&p.member)
	}
	return p
}

// put adds so many values, or as many as there is room for.
func (p *countedPool) put(count, period int64) {
	if p.budget != nil {
		count = p.borrow(count)
	}
	if len(p.layers) == 0 || p.layers[len(p.layers)-1].period != period {
		p.layers = append(p.layers, layer{period: period})
	}
	p.layers[len(p.layers)-1].count += count
	p.count += count
	p.heap.idle += count * p.size
}

// borrow takes room from the Budget for up to want values.
func (p *countedPool) borrow(want int64) (got int64) {
	for got < want && p.budget.FindRoom(&p.member, p.size, new(hook.Pending)) {
		got += min(want-got, p.budget.Free()/p.size)
		p.loan.Cover(p.count*p.size, got*p.size, 0)
	}
	return got
}

// take removes up to so many of the newest values, and returns their bytes.
func (p *countedPool) take(count int64) int64 {
	if count > p.count {
		count = p.count
		p.member.NoteMiss()
	}
	p.remove(count, slices.Backward(p.layers))
	p.unneeded = min(p.unneeded, p.count)
	return count * p.size
}

func (p *countedPool) dropOldest(count int64) {
	p.remove(count, slices.All(p.layers))
	p.unneeded = max(p.unneeded-count, 0)
}

func (p *countedPool) remove(count int64, order iter.Seq2[int, layer]) {
	p.count -= count
	p.heap.idle -= count * p.size
	p.loan.Repay(p.count * p.size)
	for i, l := range order {
		n := min(count, l.count)
		p.layers[i].count -= n
		count -= n
	}
}

func (p *countedPool) age(period int64) {
	for len(p.layers) > 0 && period-p.layers[0].period > shelf.Periods {
		p.dropOldest(p.layers[0].count)
		p.layers = p.layers[1:]
	}
}

// Yield is part of budget.Pool.
func (p *countedPool) Yield(need int64) (calls hook.Pending, yielded bool) {
	q := p.budget
	count := min((need-q.Free()+p.size-1)/p.size, p.unneeded)
	if p.dropOldest(count); q.Free() < need {
		p.unneeded = p.count
	}
	return nil, count > 0
}

// EndPrivacy is part of budget.Pool. A countedPool has no private stack.
func (*countedPool) EndPrivacy(*budget.Budget, int64) {}

// Shrink is part of budget.Pool. A replay never lowers a limit.
func (*countedPool) Shrink() hook.Pending { return nil }
