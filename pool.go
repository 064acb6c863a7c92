package repool

import (
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/proc"
)

// A Pool keeps idle values of type T for reuse. It is safe for concurrent use,
// and Put(x) happens before the Get that returns x.
//
// The zero value is ready. Set the fields before first use, and do not copy the
// Pool after it. Settings that cannot work panic at first use.
//
// The hooks are ordinary code: they may block, panic or use any pool, this one
// too. A package-level Pool whose New mentions the Pool is an initialisation
// cycle: set New in an init function.
type Pool[T any] struct {
	// New makes a value on a miss. If it is nil, a miss gives T's zero value.
	New func() T

	// Keep is run first by Put. If it returns false, the value is turned away.
	Keep func(T) bool

	// Reset is run by Put on what Keep accepted, and never on a fresh value.
	Reset func(T)

	// Size returns the bytes that a value holds, and must not be negative. It
	// is run after Reset, and its answer stands for as long as the value is idle.
	// Set it for large values even with no Budget: it limits how much a processor
	// keeps to itself.
	Size func(T) int

	// Evict is run once for each value that was Put and will never be got, on
	// whichever goroutine lets the value go. If that is the library's own, a
	// panic is fatal, and blocking holds up this Pool's ageing. It is not run
	// for what the Pool holds when it is collected: call Clear first.
	Evict func(T)

	// Name lists the Pool in All.
	Name string

	// MaxIdle is the most values that may be idle. If it is 0, there is no limit.
	MaxIdle int

	// Budget bounds the idle bytes of this Pool and of others. It needs Size.
	Budget *Budget

	// IdleTimeout is how long a value that no Get needs is kept. If it is 0, that
	// is five seconds. If it is negative, values do not age.
	IdleTimeout time.Duration

	stacks   stackTable  // the engine's
	hookless atomic.Bool // started, with no Keep, Reset or Size
	engine   atomic.Pointer[engine[T]]
	starting sync.Mutex
	nilable  bool // T has a nil; set before engine
}

// Get returns an idle value, or else a new one. It never waits.
func (p *Pool[T]) Get() (v T) {
	if p.stacks.has(0) {
		id := proc.Pin()
		if p.stacks.has(id) {
			s := p.stacks.at(id)
			if s.canPop() {
				slot := s.pop(unsafe.Sizeof(v))
				s.gets.add(1)
				v = take[T](slot)
				proc.Unpin(id)
				return v
			}
			if old := s.load(); old.held() > 0 {
				if slot := s.pop(unsafe.Sizeof(v)); s.swap(old, s.afterGet(old)) {
					v = take[T](slot)
					proc.Unpin(id)
					return v
				}
			}
		}
		proc.Unpin(id)
	}
	e := p.engine.Load()
	if e == nil {
		e = p.start()
	}
	v, _ = e.get(true)
	return v
}

// TryGet returns an idle value, if it finds one. It never calls New.
func (p *Pool[T]) TryGet() (T, bool) { return p.started().get(false) }

// Put offers v for reuse. It never waits for room. The caller must not use v
// afterwards, nor Put it again.
//
// A nil pointer, map, slice, channel, function or interface is ignored. If Keep,
// Reset or Size panics, nothing is kept or counted.
func (p *Pool[T]) Put(v T) {
	if !p.hookless.Load() || startsWithZero(&v) { // in line: a call would leave a Reset pool slower than sync.Pool
		e := p.engine.Load()
		if e == nil {
			e = p.start()
		}
		if startsWithZero(&v) && p.nilable {
			return
		}
		if p.Keep != nil && !p.Keep(v) {
			e.reject(v)
			return
		}
		if p.Reset != nil {
			p.Reset(v)
		}
		if p.Size != nil {
			if p.stacks.outgrown(&e.stackTable) {
				e.share(&p.stacks) // for Get
			}
			e.put(v, checkSize(p.Size(v)))
			return
		}
	}
	id := proc.Pin()
	if p.stacks.has(id) {
		s := p.stacks.at(id)
		if s.canPush() {
			slot := s.push(unsafe.Sizeof(v))
			s.puts.add(1)
			store(slot, v)
			proc.Unpin(id)
			return
		}
		if old := s.load(); old.afterPut(0).fits() {
			slot := s.push(unsafe.Sizeof(v))
			if store(slot, v); s.swap(old, old.afterPut(0)) {
				proc.Unpin(id)
				return
			}
			take[T](slot) // sealed in the meantime
		}
	}
	proc.Unpin(id)
	e := p.engine.Load()
	if p.stacks.outgrown(&e.stackTable) {
		e.share(&p.stacks)
	}
	e.put(v, 0)
}

func checkSize(size int) int {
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
	p.started().getMany(dst)
}

// PutMany puts every element of src, and zeroes src. If a hook panics, the
// elements that it had not come to stay in src.
func (p *Pool[T]) PutMany(src []T) {
	e := p.started()
	if len(src) >= smallBatch && p.hookless.Load() && e.takesBatches() && (!p.nilable || !anyNil(src)) {
		e.putMany(src)
		return
	}
	for i, v := range src {
		clear(src[i : i+1])
		p.Put(v)
	}
}

// smallBatch is the length below which the stack beats a visit to the shelf.
const smallBatch = 8

// Clear lets go of every idle value before it returns. If the Pool has been busy
// on other processors, it stops the world for some microseconds.
func (p *Pool[T]) Clear() {
	if e := p.engine.Load(); e != nil {
		clearAll(e)
	}
}

// Stats returns the Pool's counts.
func (p *Pool[T]) Stats() Stats {
	s := Stats{Name: p.Name, MaxIdle: p.MaxIdle, Budget: p.Budget}
	if e := p.engine.Load(); e != nil {
		return s.with(e.books)
	}
	return s.with()
}

func (p *Pool[T]) started() *engine[T] {
	if e := p.engine.Load(); e != nil {
		return e
	}
	return p.start()
}

func (p *Pool[T]) start() *engine[T] {
	switch {
	case p.MaxIdle < 0:
		panic("repool: Pool.MaxIdle is negative")
	case p.Budget != nil && p.Size == nil:
		panic("repool: Pool.Budget needs Pool.Size")
	}
	p.starting.Lock()
	defer p.starting.Unlock()
	if e := p.engine.Load(); e != nil {
		return e
	}
	e := newEngine(settings[T]{
		name:        p.Name,
		maxIdle:     p.MaxIdle,
		budget:      p.Budget,
		idleTimeout: p.IdleTimeout,
		sized:       p.Size != nil,
		new:         p.New,
		evict:       p.Evict,
		observer:    valueObserver[T](watcherOf(p, "repool.Pool", p.Name)),
		checker:     checker[T]{pool: checkedPool(p.Name, "Pool["+reflect.TypeFor[T]().String()+"]"), inspect: check.Of[T]},
	})
	p.nilable = canBeNil[T]()
	p.engine.Store(e)
	p.hookless.Store(p.Keep == nil && p.Reset == nil && p.Size == nil)
	return e
}
