package repool

import (
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/race"
)

// get returns an idle value. On a miss it makes one if asked to.
//
// Each policy's Get repeats the first lines of this for its own case: a call
// would cost a fifth of the whole.
func (e *engine[T]) get(orMake bool) (v T, hit bool) {
	id := proc.Pin()
	c := e.cacheOf(id)
	if c != nil {
		if top, w := c.peek(); w.held() > 0 {
			w -= getStep
			if e.sized {
				w += c.sizeStep(w.held())
			}
			commit(top, w)
			v = c.take(w.held())
			proc.Unpin(id)
			return v, true
		}
	}
	return e.getPinned(id, c, orMake)
}

// getPinned goes on with a Get that no private stack could serve. The caller is
// pinned to processor id, whose cache c may be nil; getPinned unpins it.
func (e *engine[T]) getPinned(id int, c *cache[T], orMake bool) (v T, hit bool) {
	if c != nil {
		race.Disable()
		old := word(c.top.Load())
		race.Enable()
		if old.held() > 0 && old&private == 0 {
			w := old - getStep
			if e.sized {
				w += c.sizeStep(w.held())
			}
			if c.swap(old, w) {
				v = c.take(w.held())
				proc.Unpin(id)
				return v, true
			}
		}
	}
	proc.Unpin(id)
	if c == nil {
		c = e.addCache(id)
	}
	var one [1]T
	if e.fetch(c, one[:], 1) == 1 {
		return one[0], true
	}
	if orMake {
		v = e.make(c)
	}
	return v, false
}

// getMany fills dst, with new values where there are too few idle ones.
func (e *engine[T]) getMany(dst []T) {
	home := e.home()
	for i := e.fetch(home, dst, len(dst)); i < len(dst); i++ {
		dst[i] = e.make(home)
	}
}

// fetch moves idle values to dst and returns their number. It looks everywhere
// for need of them, and counts those that it lacks as misses.
func (e *engine[T]) fetch(home *cache[T], dst []T, need int) (got int) {
	if home.stocked.Load() || word(home.word.Load()).held() > 0 {
		home.mu.Lock()
		claimed := home.claim()
		got = home.hand(dst, need)
		home.countHits(uint64(got))
		if claimed {
			if home.spare() > 0 { // the processor needs more than its stack holds
				home.depth = min(2*home.depth, maxDepth)
			}
			e.open(home, home.magazine())
		}
		home.unlock()
	}
	if got < need {
		got += e.steal(home, dst[got:], need-got)
	}
	if got < need {
		home.misses.Add(uint64(need - got))
		e.books.noteMiss()
	}
	return got
}

// make answers a miss.
func (e *engine[T]) make(home *cache[T]) (v T) {
	if e.new != nil {
		v = e.new()
		home.made.Add(1)
	}
	return v
}
