package repool

// periodsPerTimeout is how finely IdleTimeout is divided. An unneeded value goes
// after so many whole periods: between 1 and 1.25 timeouts after its last use.
const periodsPerTimeout = 4

// watermarks track a cache's working set, after Bonwick and Adams (2001). Each
// is the fewest values that the cache has held since some moment. So many at the
// cold end have not been needed since.
type watermarks struct {
	period     [periodsPerTimeout]int // since each of the last periods began, newest first
	collection int                    // since the last collection near the memory limit
}

func (m *watermarks) highest() int { return max(m.period[0], m.collection) }

// lower notes that the cache is down to height.
func (m *watermarks) lower(height int) {
	if height >= m.highest() {
		return
	}
	for i := range m.period {
		m.period[i] = min(m.period[i], height)
	}
	m.collection = min(m.collection, height)
}

// sink notes that n values have left the cold end.
func (m *watermarks) sink(n int) {
	for i := range m.period {
		m.period[i] = max(m.period[i]-n, 0)
	}
	m.collection = max(m.collection-n, 0)
}

func (m *watermarks) beginPeriod(height int) {
	copy(m.period[1:], m.period[:])
	m.period[0] = height
}

// age ends a period: it evicts what was not needed for a whole IdleTimeout.
func (e *engine[T]) age() {
	if !e.evicting.CompareAndSwap(false, true) {
		return
	}
	e.periods.Add(1)
	dormant := true
	for c := range e.locked() {
		if c.state == closing {
			if c.waited++; c.waited >= periodsPerTimeout {
				c.recallNow() // no Get, Put or collection came to end the Grace
			}
		}
		c.recall()
		e.backlog.add(e.evictCold(c, c.marks.period[periodsPerTimeout-1], nil))
		c.marks.beginPeriod(c.height())
		c.depth = max(c.depth/2, minDepth)
		dormant = dormant && c.shelf.peak == 0 && c.state == sealed
		c.shelf.trim()
	}
	if dormant {
		e.books.sleep()
		for range e.locked() {
			// Unlocking wakes the pool again if a Put came in meanwhile.
		}
	}
	e.evictInBackground()
}

// relieve follows a collection near the memory limit. It evicts what was not
// needed since the one before, or for a whole period. Values in steady use stay:
// making them again would only bring the next collection nearer.
func (e *engine[T]) relieve() {
	if !e.evicting.CompareAndSwap(false, true) {
		return
	}
	for c := range e.locked() {
		c.recall()
		e.backlog.add(e.evictCold(c, max(c.marks.collection, c.marks.period[1]), nil))
		c.marks.collection = c.height()
		c.shelf.trim()
	}
	e.evictInBackground()
}
