package repool

import (
	"runtime"
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc"
)

// get returns an idle value. On a miss it makes one if asked to.
//
// Each policy's Get first tries a private stack by itself, and Pool's a shared one
// too: a call would cost a fifth of the whole. There and here the slot is touched
// last, because its address is the last to be known.
func (e *engine[T]) get(orMake bool) (v T, hit bool) {
	id := proc.Pin()
	if e.has(id) {
		s := e.at(id)
		if old := s.load(); old.held() > 0 {
			if slot := s.pop(unsafe.Sizeof(v)); s.swap(old, s.afterGet(old)) { // if not, the stack is sealed and its top means nothing
				v = take[T](slot)
				proc.Unpin(id)
				return v, true
			}
		} else if s.canPop() {
			slot := s.pop(unsafe.Sizeof(v))
			s.gets.add(1)
			v = take[T](slot)
			proc.Unpin(id)
			return v, true
		}
	}
	proc.Unpin(id)
	return e.getSlow(e.cacheOf(id), orMake)
}

func (e *engine[T]) getSlow(c *cache[T], orMake bool) (v T, hit bool) {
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
	if check.On() {
		got = e.fetchHeldBack(dst[:need])
	} else {
		got = e.fetchNearest(home, dst, need)
	}
	if got < need {
		home.misses.Add(uint64(need - got))
		e.books.noteMiss()
	}
	if check.On() {
		e.checkGot(dst[:got]...)
	}
	e.observer.fetched(dst[:got], max(need-got, 0))
	return got
}

func (e *engine[T]) fetchNearest(home *cache[T], dst []T, need int) (got int) {
	if home.mayHaveValues() || home.stack.Load().occupied() {
		home.mu.Lock()
		claimed := home.claim()
		got = home.hand(dst, need)
		home.countHits(uint64(got))
		if claimed {
			if home.spare() > 0 { // the processor needs more than its stack holds
				home.depth = min(2*home.depth, maxDepth)
			}
			e.open(home, maxDepth)
		}
		home.unlock()
	}
	if got < need {
		got += e.steal(home, dst[got:], need-got)
	}
	return got
}

// make answers a miss.
func (e *engine[T]) make(home *cache[T]) (v T) {
	if e.new != nil {
		v = e.new()
		home.made.Add(1)
		if check.On() {
			e.checkGot(v)
		}
		e.observer.tell(observe.Made, v)
		runtime.KeepAlive(e) // its books must not close before the count
	}
	return v
}

// countMade counts a Get that the policy answered with v, without looking.
func (e *engine[T]) countMade(v T) {
	home := e.home()
	home.misses.Add(1)
	home.made.Add(1)
	e.observer.fetched(nil, 1)
	if check.On() {
		e.checkGot(v)
	}
}
