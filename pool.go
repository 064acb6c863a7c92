//go:build go1.26

package repool

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/stack"
	"github.com/repool-go/repool/internal/value"
)

// A Pool keeps idle values of type T for reuse. It is safe for concurrent use,
// and Put(x) happens before the Get that returns x.
//
// The zero value is ready. New, Keep, Reset and Evict are read whenever they are
// needed, so they may be set at any time when nobody else is using the Pool. Set the
// other fields before first use, and do not change them. Settings that cannot work
// panic then.
//
// The hooks are ordinary code: they may block, panic or use any pool, this one
// too. A package-level Pool whose New mentions the Pool is an initialisation
// cycle: set New in an init function.
//
// Like a sync.Pool, a Pool should not be copied, and go vet reports it. But it
// survives a move, as by append or a sort, while nobody is using it. Copies of a used
// Pool share their idle values.
type Pool[T any] struct {
	// New makes a value on a miss. If it is nil, a miss gives T's zero value.
	New func() T

	// Keep is run first by Put. If it returns false, the Pool does not keep the value.
	Keep func(T) bool

	// Reset is run by Put on what Keep accepted, and never on a fresh value.
	Reset func(T)

	// Size returns the bytes that a value holds, and must not be negative. It is run after
	// Reset, and is not run again while the value is idle. Set it for large values even
	// with no Budget: Stats then counts their bytes.
	Size func(T) int

	beforeEvict hook.Mark // this, Evict and the two fields after it are a hook.Field

	// Evict is run once for each value that was Put and that no Get will return. It runs
	// on the goroutine that removes the value, which may be one of the library's. There a
	// panic is fatal, and a call that blocks delays this Pool's ageing. Evict is not run
	// when the Pool itself is collected, so call Clear first.
	Evict func(T)

	afterEvict hook.Mark //nolint:unused // through hook.Field
	shownEvict func(T)   //nolint:unused // likewise

	// Name lists the Pool in All.
	Name string

	// MaxIdle is the most values that may be idle. If it is 0, there is no limit.
	MaxIdle int

	// Budget bounds the idle bytes of this Pool and of others. It needs Size.
	Budget *Budget

	// IdleTimeout is how long a value that no Get needs is kept. If it is 0, that
	// is five seconds. If it is negative, values do not age.
	IdleTimeout time.Duration

	stacks   stack.Table // a copy of the engine's
	engine   atomic.Pointer[engine.Engine[T]]
	starting sync.Mutex
	nilable  bool // T has a nil; set before engine
}

// Get returns an idle value, or else a new one. It never waits.
func (p *Pool[T]) Get() T {
	// This must stay small enough to be inlined. Go 1.26 gives the result of a real
	// call the type *uint8 for any pointer, and then crashes on p.Get()[:0]. With
	// counters of coverage, a named function in place of the first literal is too large.
	return func(f func() T) T { return f() }(func() T {
		v, _ := p.get(&p.New)
		return v
	})
}

// TryGet returns an idle value, if it finds one. It never calls New.
func (p *Pool[T]) TryGet() (T, bool) { return p.get(nil) }

func (p *Pool[T]) get(newValue *func() T) (v T, hit bool) {
	inline[T](func() {
		if v, hit = stack.Get[T](&p.stacks); !hit {
			v, hit = p.started().Get(newValue)
		}
	})
	return v, hit
}

// inline has its caller inlined whole, as the function of that name in package
// stack does. The compiler would not inline that one into itself. It is generic
// so that it is inlined even into a package that does not import this one.
//
// The frame of f is named after the user's function. The checked mode and the
// profiler know it by this caller.
func inline[_ any](f func()) { f() }

// Put offers v for reuse. It never waits for room. The caller must not use v
// afterwards, nor Put it again.
//
// A nil pointer, map, slice, channel, function or interface is ignored. If Keep,
// Reset or Size panics, nothing is kept or counted.
func (p *Pool[T]) Put(v T) {
	// Each taken branch shows here. So rare cases are tested together, and there is no &&: see stack/fast.go.
	inline[T](func() {
		newEvict := p.evict().Change()
		hooks := value.WordOf(&p.Keep) | value.WordOf(&p.Reset) | value.WordOf(&p.Size)
		if hooks|newEvict != 0 || value.StartsWithZero(&v) {
			if newEvict != 0 || value.StartsWithZero(&v) {
				if p.ignores(value.StartsWithZero(&v)) {
					return
				}
			}
			if p.Keep != nil {
				if !p.Keep(v) {
					p.reject(v)
					return
				}
			}
			if p.Reset != nil {
				p.Reset(v)
			}
			if p.Size != nil {
				size := p.Size(v)
				if size >= 0 {
					if stack.PutSized(&p.stacks, v, size) {
						return
					}
				}
				p.putSlow(v, size)
				return
			}
		}
		if !stack.Put(&p.stacks, v) {
			p.putSlow(v, 0)
		}
	})
}

func (p *Pool[T]) evict() *hook.Field[T] { return hook.FieldAt[T](&p.beforeEvict) }

// ignores reports whether a value is nil. It also tells the engine of a new Evict.
func (p *Pool[T]) ignores(startsWithZero bool) bool {
	if p.engine.Load() == nil || p.evict().Change() != 0 {
		p.catchUp()
	}
	return startsWithZero && p.nilable
}

func (p *Pool[T]) reject(v T) { p.started().Reject(v, 0) }

func (p *Pool[T]) putSlow(v T, size int) { p.started().Put(v, validSize(size)) }

func validSize(size int) int {
	if size < 0 {
		panic("repool: Pool.Size returned a negative size")
	}
	return size
}

// GetMany fills dst as Get would, at a fraction of the cost for each value.
func (p *Pool[T]) GetMany(dst []T) {
	if len(dst) < smallBatch {
		for i := range dst {
			dst[i] = p.Get()
		}
		return
	}
	p.started().GetMany(dst, &p.New)
}

// PutMany puts every element of src, and zeroes src. If a hook panics, the elements
// after that one stay in src.
func (p *Pool[T]) PutMany(src []T) {
	e := p.started()
	if len(src) >= smallBatch && p.Keep == nil && p.Reset == nil {
		if anyNil := p.nilable && value.AnyNil(src); !anyNil && e.PutMany(src) {
			return
		}
	}
	for i, v := range src {
		clear(src[i : i+1])
		p.Put(v)
	}
}

// smallBatch is the length below which single Gets and Puts are faster.
const smallBatch = 8

// Clear lets go of every idle value before it returns. If the Pool has an Evict and
// has been busy on other processors, it stops the world for a moment.
func (p *Pool[T]) Clear() {
	if p.engine.Load() != nil {
		engine.Clear(p.started())
	}
}

// Stats returns the Pool's counts.
func (p *Pool[T]) Stats() Stats {
	s := Stats{Name: p.Name, MaxIdle: p.MaxIdle, Budget: p.Budget}
	if e := p.engine.Load(); e != nil {
		return s.of(e.Group())
	}
	return s.of()
}

// started begins every slow path. The engine does not point to p, which may have moved
// since the last one, so here each learns what is new in the other.
func (p *Pool[T]) started() *engine.Engine[T] {
	if e := p.engine.Load(); e != nil && p.stacks.Len() == e.Stacks().Len() && e.Evict().Sees(p.evict()) {
		return e
	}
	return p.catchUp()
}

func (p *Pool[T]) catchUp() *engine.Engine[T] {
	if p.engine.Load() == nil {
		p.start()
	}
	e := p.engine.Load()
	e.ShareStacks(&p.stacks)
	if !e.Evict().Sees(p.evict()) {
		e.Evict().Follow(p.evict())
	}
	return e
}

func (p *Pool[T]) start() {
	switch {
	case p.MaxIdle < 0:
		panic("repool: Pool.MaxIdle is negative")
	case p.Budget != nil && p.Size == nil:
		panic("repool: Pool.Budget needs Pool.Size")
	}
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.engine.Load() == nil {
		p.nilable = value.CanBeNil[T]()
		var observer *observe.Hook[T]
		if observe.Profiled() {
			observer = observe.NewHook[T](observe.NewSubject(p, "Pool", observe.TypeArgument[T](), p.Name))
		}
		p.engine.Store(engine.New(engine.Config[T]{
			Name:        p.Name,
			MaxIdle:     p.MaxIdle,
			Budget:      p.Budget.inner(),
			IdleTimeout: p.IdleTimeout,
			Sized:       p.Size != nil,
			Hook:        observer,
		}, p.evict()))
	}
}
