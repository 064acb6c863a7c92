//go:build go1.26

package engine

import (
	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/release"
)

// Put keeps v, or drops it if there is no room. The size counts only if e is Sized.
func (e *Engine[T]) Put(v T, size int) {
	if !e.config.Sized {
		size = 0
	}
	home, step := e.home(), budget.Borrow
	if observe.On() {
		if mayKeep, faulty := e.hook().Put(v); faulty {
			return
		} else if !mayKeep {
			step = budget.Drop
		}
		if observe.HoldBack() {
			home = e.CacheOf(0)
		}
	} else if e.config.MaxIdle > 0 || e.config.Budget != nil {
		step = home.Admit(int64(size), int64(e.config.Unit))
	}
	if one := [1]T{v}; step == budget.Drop {
		e.drop(home, v, size)
	} else if step == budget.Search || !home.Keep(one[:], size) {
		e.putAtLimit(home, v, size)
	}
}

// putAtLimit is Put when the cache has no credit, and can borrow none.
func (e *Engine[T]) putAtLimit(home *cache.Cache[T], v T, size int) {
	var pending hook.Pending
	defer pending.Run() // last, so that another pool's panic cannot lose v

	home.NoteSearch()

	// Another Put may take the room that this one finds. Then this one searches once more.
	const attempts = 2
	for range attempts {
		if g := e.Group(); !g.Limits.FindRoom(g.AmountOf(1, int64(size)), &pending) {
			break
		}
		if one := [1]T{v}; home.Keep(one[:], size) {
			return
		}
	}
	e.drop(home, v, size)
}

// PutMany keeps all of src and zeroes it, if that can be done in one step. It
// reports whether it could.
func (e *Engine[T]) PutMany(src []T) bool {
	if e.config.Sized || observe.On() || !e.home().Keep(src, 0) {
		return false
	}
	clear(src)
	return true
}

// drop counts a Put that found no room.
func (e *Engine[T]) drop(home *cache.Cache[T], v T, size int) {
	home.Dropped.Add(1)
	release.LetGo(int64(size + e.config.Unit))
	if e.evict.Hook() != nil || observe.On() {
		e.discard(v)
	}
}

// Reject counts a Put that the policy turned away. The size is 0 if it is not known.
func (e *Engine[T]) Reject(v T, size int) {
	if observe.On() {
		if _, faulty := e.hook().Put(v); faulty {
			return
		}
	}
	e.home().Rejected.Add(1)
	release.LetGo(int64(size))
	e.discard(v)
}

// discard runs Evict for a value that the pool will not keep.
func (e *Engine[T]) discard(v T) {
	if observe.On() {
		e.hook().Gone(v)
	}
	if evict := e.evict.Hook(); evict != nil {
		evict(v)
	}
}

// MustSeeEvicted reports whether discard has work to do.
func (e *Engine[T]) MustSeeEvicted() bool { return e.evict.Hook() != nil || observe.On() }
