package repool

// steal is the third tier: it moves up to len(dst) values from other processors'
// caches to dst, looking for need of them, and returns their number.
func (e *engine[T]) steal(home *cache[T], dst []T, need int) (got int) {
	entries := e.caches()
	// Each thief starts at its own neighbour, so they do not queue at one lock.
	for i, id := 1, home.id; i < len(entries) && got < need; i++ {
		if id++; id == len(entries) {
			id = 0
		}
		if victim := entries[id].Load(); victim != nil && victim.mayHaveValues() {
			got += e.rob(victim, home, dst[got:], need-got)
		}
	}
	return got
}

// mayHaveValues guesses, without the lock, whether taking it would find a value.
func (l *ledger) mayHaveValues() bool {
	return l.stocked.Load() || l.stack.Load().load().held() > 0
}

// rob serves a Get from the victim, and takes a magazine home for the next ones.
// It holds both locks, so that no value is ever between caches.
func (e *engine[T]) rob(victim, home *cache[T], dst []T, need int) int {
	first, second := victim, home
	if first.id > second.id {
		first, second = second, first
	}
	first.mu.Lock()
	second.mu.Lock()

	victim.reach()
	got := victim.hand(dst, need)
	victim.hits += uint64(got)
	victim.steals += uint64(got)

	// Half stays, for the victim and for other thieves.
	if n := min(victim.spare()/2, slotsIn[T](maxSlotBytes)); n > 0 && e.clearing.Load() == 0 && home.claim() {
		victim.transfer(home, n)
		home.depth = max(home.depth, n)
		e.open(home, n)
	}
	second.unlock()
	first.unlock()
	return got
}

// transfer moves n spare values to another shelf, with the credit that covers them.
func (c *cache[T]) transfer(to *cache[T], n int) {
	values, sizes := c.shelf.pop(n)
	newValues, newSizes := to.shelf.push(n)
	copy(newValues, values)
	copy(newSizes, sizes)
	clear(values)

	bytes := total(sizes)
	c.idle, to.idle = c.idle-n, to.idle+n
	c.idleBytes, to.idleBytes = c.idleBytes-bytes, to.idleBytes+bytes
	to.stolen = min(to.stolen+uint64(n), uint64(to.idle))
	for kind, credit := range (amount{int64(n), bytes}) {
		if c.books.quotas[kind] != nil {
			c.loans[kind].credit -= credit
			to.loans[kind].credit += credit
		}
	}
}
