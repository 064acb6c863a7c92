package repool

import "math"

// evictCold takes the n coldest values off the shelf of a locked, reached cache.
// If turnAway has work to do, it appends them to gone, for when the lock is free.
func (e *engine[T]) evictCold(c *cache[T], n int, gone []T) []T {
	values, sizes := c.shelf.popCold(min(n, c.shelf.len()))
	if e.evict != nil || inspected() {
		gone = append(gone, values...)
	}
	clear(values)
	c.evicted += uint64(len(values))
	c.deduct(len(values), total(sizes))
	if c.state == sealed { // else Stats may have counted steals against it already
		c.stolen = min(c.stolen, uint64(c.idle))
	}
	c.marks.sink(len(values))
	c.repay()
	return gone
}

// clearAll evicts every idle value of the engines, in at most one stop of the world.
// It runs their hooks last.
func clearAll[T any](engines ...*engine[T]) {
	for _, e := range engines {
		e.clearing.Add(1)
		e.beginRecall()
	}
	var due hooks
	for _, e := range engines {
		var gone []T
		for c := range e.locked() {
			c.recallNow()
			gone = e.evictCold(c, math.MaxInt, gone)
			c.shelf.peak = 0
			c.shelf.trim()
		}
		e.clearing.Add(-1)
		gone = append(gone, e.backlog.takeAll()...)
		due.add(func() { each(gone, e.turnAway) })
	}
	due.run()
}

// beginRecall is apart from finishRecall so that engines can share a Grace.
func (e *engine[T]) beginRecall() {
	for c := range e.locked() {
		c.recall()
	}
}

func (e *engine[T]) finishRecall() {
	for c := range e.locked() {
		c.recallNow()
	}
}

// recallNow completes a recall, even if that takes a stop of the world.
func (c *cache[T]) recallNow() {
	if c.state == closing && !c.claim() {
		c.grace.End()
	}
	c.recall()
}

// shed evicts cold values until need is free in the engine's Budget. It returns
// the running of the Evict hook to the caller.
func (e *engine[T]) shed(need int64) (runHook func()) {
	var gone []T
	for c := range e.locked() {
		c.reach()
		c.repay()
		n := c.shelf.coldCovering(need - e.budget.quota.free.Load())
		if e.books.keepsNothing() {
			n = c.shelf.len() // even those of no size
		}
		gone = e.evictCold(c, n, gone)
	}
	return func() { each(gone, e.turnAway) }
}
