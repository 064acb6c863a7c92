package repool

import (
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc"
)

// put keeps v, or drops it for want of room. The size is 0 unless e is sized.
//
// Each policy's Put first tries a private stack by itself, and Pool's a shared one
// too. A Pool with a Size comes straight here.
func (e *engine[T]) put(v T, size int) {
	id := proc.Pin()
	if e.has(id) && size <= maxByteRoom {
		s := e.at(id)
		if old := s.load(); old.afterPut(size).fits() {
			slot := s.push(unsafe.Sizeof(v))
			if e.sized {
				s.setSize(old.held(), size)
			}
			if store(slot, v); s.swap(old, old.afterPut(size)) {
				proc.Unpin(id)
				return
			}
			take[T](slot) // sealed in the meantime
		} else if s.canPush() && (!e.sized || s.noteSize(size)) {
			slot := s.push(unsafe.Sizeof(v))
			s.puts.add(1)
			store(slot, v)
			proc.Unpin(id)
			return
		}
	}
	proc.Unpin(id)
	e.putSlow(e.cacheOf(id), v, size)
}

func (e *engine[T]) putSlow(c *cache[T], v T, size int) {
	if check.On() {
		if !e.checkPut(v) {
			return
		}
		c = e.cacheOf(0)
	}
	if !e.observer.tell(observe.Put, v) {
		e.drop(c, v)
		return
	}
	var due hooks
	defer due.run() // last, so that another pool's panic cannot lose v
	// Another Put may take the room that this one finds. It does not insist.
	const attempts = 3
	for i := 1; !e.shelve(c, v, size); i++ {
		if i == attempts || !e.books.findRoom(size, &due) {
			e.drop(c, v)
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
func (e *engine[T]) takesBatches() bool { return !e.sized && !e.books.limited && !inspected() }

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

// drop counts a Put that was not kept for want of room.
func (e *engine[T]) drop(home *cache[T], v T) {
	home.dropped.Add(1)
	e.turnAway(v)
}

// reject counts a Put that the policy turned away.
func (e *engine[T]) reject(v T) {
	if check.On() && !e.checkPut(v) {
		return
	}
	e.observer.tell(observe.Put, v)
	e.home().rejected.Add(1)
	e.turnAway(v)
}

// turnAway is the last that a value sees of the pool, unless it is got.
func (e *engine[T]) turnAway(v T) {
	if check.On() {
		check.Forget(e.inspect(v)).Report()
	}
	e.observer.tell(observe.Gone, v)
	if e.evict != nil {
		e.evict(v)
	}
}
