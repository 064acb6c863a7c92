package repool

import (
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/race"
)

// put keeps v, or drops it for want of room. The size is 0 unless e is sized.
//
// Each policy's Put repeats the first lines of this for its own case.
func (e *engine[T]) put(v T, size int) {
	id := proc.Pin()
	c := e.cacheOf(id)
	if c != nil {
		top, old := c.peek()
		if w := old.plus(size); w&full == 0 {
			if e.sized {
				c.setSize(old.held(), size)
			}
			commit(top, w)
			c.store(old.held(), v)
			proc.Unpin(id)
			return
		}
	}
	e.putPinned(id, c, v, size)
}

// putPinned goes on with a Put that no private stack could take. The caller is
// pinned to processor id, whose cache c may be nil; putPinned unpins it.
func (e *engine[T]) putPinned(id int, c *cache[T], v T, size int) {
	if c != nil {
		race.Disable()
		old := word(c.top.Load())
		race.Enable()
		if w := old.plus(size); w&(full|private) == 0 {
			if e.sized {
				c.setSize(old.held(), size)
			}
			c.store(old.held(), v)
			if c.swap(old, w) {
				proc.Unpin(id)
				return
			}
			c.take(old.held()) // sealed in the meantime
		}
	}
	proc.Unpin(id)
	if c == nil {
		c = e.addCache(id)
	}
	// Another Put may take the room that this one finds. It does not insist.
	const attempts = 3
	for i := 1; !e.shelve(c, v, size); i++ {
		if i == attempts || !e.books.findRoom(size) {
			c.dropped.Add(1)
			e.turnAway(v)
			return
		}
	}
}

// shelve keeps v if there is credit for it.
func (e *engine[T]) shelve(home *cache[T], v T, size int) bool {
	home.mu.Lock()
	claimed := home.claim()
	ok := !e.books.limited || home.borrow(size)
	if ok {
		values, sizes := home.shelf.push(1)
		values[0] = v
		if e.sized {
			sizes[0] = size
		}
		home.admit(1, int64(size))
		if claimed {
			home.depth = min(max(home.depth, home.shelf.len()/2), maxDepth)
			e.open(home, 1)
		}
	}
	home.unlock()
	return ok
}

// takesBatches reports whether putMany may be used.
func (e *engine[T]) takesBatches() bool { return !e.sized && !e.books.limited }

// putMany keeps all of src, and zeroes it.
func (e *engine[T]) putMany(src []T) {
	home := e.home()
	home.mu.Lock()
	claimed := home.claim()
	values, _ := home.shelf.push(len(src))
	copy(values, src)
	home.admit(len(src), 0)
	if claimed {
		e.open(home, 0)
	}
	home.unlock()
	clear(src)
}

// reject counts a Put that the policy turned away.
func (e *engine[T]) reject(v T) {
	e.home().rejected.Add(1)
	e.turnAway(v)
}

func (e *engine[T]) turnAway(v T) {
	if e.evict != nil {
		e.evict(v)
	}
}
