//go:build go1.26

package repool

import (
	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/stack"
	"github.com/repool-go/repool/internal/value"
)

// A Local is one goroutine's own cache in front of a Pool: a hit takes no
// synchronisation at all. It is not safe for concurrent use.
//
// The Pool counts a Local's values as in use. They do not age, and no limit applies to
// them. A Local's hits are not counted. A value that it takes from the Pool counts as
// a Get, and one that it gives back as a Put. If Keep refuses a value, that is a
// Rejected Put. Evict is never run for values that you do not flush. Set the Pool's
// Keep and Reset before the Local's first use.
//
// A Local points to its Pool. If that is moved, the Local goes on with the same idle
// values, and with the hooks that it last saw.
type Local[T any] struct {
	values []T // zero from len to cap
	limit  int // the length below which Put has nothing to do but append; 0 with hooks or checks
	pool   *Pool[T]
	engine *engine.Engine[T]

	// The Pool's, as of the last slow path that found it in its place.
	newValue func() T
	keep     func(T) bool
	reset    func(T)
	size     func(T) int
	nilable  bool

	// Put's slow path, as a value: the compiler inlines a function that calls a
	// parameter, but not one of this size that calls a method.
	onLimit func(T)

	_ noCopy
}

const maxLocal = 128 // most values in a Local

// Local returns a new, empty Local in front of p.
func (p *Pool[T]) Local() *Local[T] {
	l := &Local[T]{values: make([]T, 0, min(cache.MaxSlots[T](), maxLocal)), pool: p, engine: p.started()}
	l.onLimit, l.nilable = l.putSlow, p.nilable
	l.readHooks()
	return l
}

// inPlace reports whether l.pool is still l's Pool, and not another that was moved there.
func (l *Local[T]) inPlace() bool { return l.pool.engine.Load() == l.engine }

func (l *Local[T]) readHooks() {
	if p := l.pool; l.inPlace() {
		l.newValue, l.keep, l.reset, l.size = p.New, p.Keep, p.Reset, p.Size
	}
}

// evicting returns the engine for a call that may run Evict.
func (l *Local[T]) evicting() *engine.Engine[T] {
	if l.inPlace() {
		return l.pool.started()
	}
	return l.engine
}

// setLimit is called on each slow path, and so at l's first use.
func (l *Local[T]) setLimit() {
	if l.limit = 0; l.keep == nil && l.reset == nil && !observe.On() {
		l.limit = cap(l.values)
	}
}

// Get returns one of l's values, or else one from the Pool.
func (l *Local[T]) Get() T {
	return func(f func() T) T { return f() }(func() (v T) { // as in Pool.Get
		last := len(l.values) - 1
		if last < 0 {
			return l.refill()
		}
		v, l.values[last] = l.values[last], v
		l.values = l.values[:last]
		return v
	})
}

// refill takes the value that is needed, and up to half a load of spare ones.
func (l *Local[T]) refill() T {
	l.readHooks()
	l.setLimit()
	got := l.engine.Fetch(l.values[:cap(l.values)/2])
	if got == 0 {
		return l.engine.Make(&l.newValue)
	}
	l.values = l.values[:got]
	return l.Get()
}

// Put runs the Pool's Keep and Reset, and keeps v. When l is full, it spills half
// of its values to the Pool, where only Size is run.
func (l *Local[T]) Put(v T) { appendOr(l, v, l.onLimit) }

func appendOr[T any](l *Local[T], v T, slow func(T)) {
	if len(l.values) >= l.limit || value.StartsWithZero(&v) {
		slow(v)
	} else {
		l.values = append(l.values, v)
	}
}

func (l *Local[T]) putSlow(v T) {
	if p := l.pool; l.inPlace() {
		l.keep, l.reset = p.Keep, p.Reset
	}
	l.setLimit()
	if value.StartsWithZero(&v) && l.nilable {
		return
	}
	if l.keep != nil && !l.keep(v) {
		l.evicting().Reject(v, 0)
		return
	}
	if l.reset != nil {
		l.reset(v)
	}
	if len(l.values) == cap(l.values) {
		l.spillFor(v)
	} else {
		l.values = append(l.values, v)
	}
	if observe.On() {
		l.Flush()
	}
}

// spillFor makes room for v, and keeps it even if a hook panics for another value.
func (l *Local[T]) spillFor(v T) {
	defer func() { l.values = append(l.values, v) }()
	l.spill(len(l.values) / 2)
}

// Flush hands all of l's values to the Pool. l stays usable.
func (l *Local[T]) Flush() { l.spill(0) }

// spill hands values to the Pool until only keep are left.
func (l *Local[T]) spill(keep int) {
	l.readHooks()
	if len(l.values) > keep && l.engine.PutMany(l.values[keep:]) {
		l.values = l.values[:keep]
	}
	for len(l.values) > keep { // one at a time: Size and Evict may panic, or use l
		v, size := l.Get(), 0
		if l.size != nil {
			size = validSize(l.size(v))
		}
		if !stack.PutSized(l.engine.Stacks(), v, size) {
			l.evicting().Put(v, size)
		}
	}
}

// noCopy has go vet report a copy of the struct that it is in.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
