//go:build go1.26

package repool

import (
	"cmp"
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/sizeclass"
	"github.com/repool-go/repool/internal/stack"
	"github.com/repool-go/repool/internal/value"
)

// Slices pools slices of any capacity, in size classes. From 128 bytes up, a slice's
// capacity is at most a quarter more than was asked for. It is safe for concurrent
// use.
//
// The zero value is ready. Set the fields before first use. It may be moved as a
// [Pool] may.
type Slices[E any] struct {
	// Name lists the pool in All.
	Name string

	// MaxCap is the largest capacity kept, in elements. If it is 0, that is 64 MiB
	// worth. Above it, Get is make and Put rejects.
	MaxCap int

	// Wipe is for secrets. It makes Put zero a slice's whole capacity, even if the slice
	// is not kept. Slices whose elements hold pointers are always zeroed.
	Wipe bool

	// Budget bounds the idle bytes of this pool and of others. A slice counts as
	// the capacity of its class, even if it is a part of a larger array.
	Budget *Budget

	// IdleTimeout is how long a slice that no Get needs is kept. If it is 0, that
	// is five seconds. If it is negative, slices do not age.
	IdleTimeout time.Duration

	// The largest capacities that Get and Put can handle by themselves: 0 until
	// the pool has started, and wherever there is more to do than to pop or push.
	quickGet, quickPut uintptr

	// The classes, by sizeclass.Of. Class 0 keeps nothing, and counts what fits no
	// other. Those up to 64 MiB lie here and not behind a pointer, which made Get
	// and Put a tenth slower.
	classes [usualClasses]class
	huge    []class

	started  atomic.Bool // the classes and the next three are set
	maxCap   int         // 0 for elements of no size, which need no pool
	wipe     bool        // Put zeroes
	subject  *observe.Subject
	starting sync.Mutex // held to start, or to make an engine
}

const (
	defaultMaxBytes = 64 << 20
	usualClasses    = 86 // those up to defaultMaxBytes
)

// A class pools arrays of one capacity. An array enters it only from a []E whose
// capacity covers that.
type class struct {
	stacks   stack.Table // a copy of the engine's
	capacity int
	engine   atomic.Pointer[engine.Engine[value.Array]] // made at first use
}

func (s *Slices[E]) class(i int) *class {
	if i < usualClasses {
		return &s.classes[i]
	}
	return &s.huge[i-usualClasses]
}

// Get returns a slice of length n, which may hold an earlier user's data. Get(0)
// is empty and takes nothing. A negative n panics, as in make.
func (s *Slices[E]) Get(n int) (b []E) {
	inline[E](func() {
		if uintptr(n-1) < atomic.LoadUintptr(&s.quickGet) {
			k := &s.classes[classOf[E](n)]
			if array, ok := stack.Get[value.Array](&k.stacks); ok {
				b = value.SliceOf[E](array, n, k.capacity)
				return
			}
		}
		b, _ = s.get(n)
	})
	return b
}

// Make returns a slice of length n that is zero through its whole capacity.
func (s *Slices[E]) Make(n int) []E {
	b, dirty := s.get(n)
	if dirty {
		clear(b[:cap(b)])
	}
	return b
}

// get is Get for every case. It also reports whether the slice may hold old data.
func (s *Slices[E]) get(n int) (b []E, dirty bool) {
	if !s.started.Load() {
		s.start()
	}
	if n <= 0 || n > s.maxCap {
		b = make([]E, n)
		if n > 0 {
			s.engineOf(&s.classes[0]).CountMade(identityOf(b))
		}
		return b, false
	}
	k := s.class(classOf[E](n))
	array, hit := stack.Get[value.Array](&k.stacks)
	if !hit {
		newArray := func() value.Array { return value.ArrayOf(make([]E, k.capacity)) }
		array, hit = s.engineOf(k).Get(&newArray)
	}
	return value.SliceOf[E](array, n, k.capacity), hit && !s.wipe
}

// Append is append. When b must grow, the new array comes from the pool and b's goes back.
// So nothing but b may refer to that array.
func (s *Slices[E]) Append(b []E, values ...E) (longer []E) {
	inline[E](func() {
		if len(values) == 1 && len(b) < cap(b) {
			longer = append(b, values[0])
		} else {
			longer = s.appendAny(b, values)
		}
	})
	return longer
}

func (s *Slices[E]) appendAny(b, values []E) []E {
	const leastPooled = 256 // bytes; the allocator is as fast below that
	n := len(b) + len(values)
	if n <= cap(b) || cap(b)*value.SizeOf[E]() < leastPooled {
		return append(b, values...)
	}
	// It grows as append would: to twice the size at first, and later by a quarter.
	longer, dirty := s.get(max(n, cap(b)+min(cap(b), cap(b)/4+192)))
	if longer = append(append(longer[:0], b...), values...); dirty {
		clear(longer[n:cap(longer)])
	}
	s.Put(b)
	return longer
}

// Put offers b[:cap(b)] for reuse. The slice may come from anywhere. It goes to the
// largest class that is not above its capacity. A nil slice is ignored.
//
// The pool sees only that part of b's array. If b is the tail of a larger array,
// the whole array stays alive, and a Budget counts only the tail. The checked
// mode reports that.
func (s *Slices[E]) Put(b []E) {
	inline[E](func() {
		if uintptr(cap(b)-1) < atomic.LoadUintptr(&s.quickPut) {
			k := &s.classes[classOf[E](cap(b))]
			if k.capacity == cap(b) {
				if stack.Put(&k.stacks, value.ArrayOf(b)) {
					return
				}
			}
		}
		s.put(b[:0])
	})
}

// put is Put for every case.
func (s *Slices[E]) put(b []E) {
	if b == nil {
		return
	}
	if !s.started.Load() {
		s.start()
	}
	if s.wipe {
		clear(b[:cap(b)])
	}
	i := 0
	if cap(b) <= s.maxCap {
		i = classOf[E](cap(b))
		if s.class(i).capacity > cap(b) {
			// Large elements can give several classes one capacity. Get
			// looks in the first of them.
			i = classOf[E](s.class(i - 1).capacity)
		}
	}
	if k := s.class(i); i == 0 {
		s.engineOf(k).Reject(identityOf(b), cap(b)*value.SizeOf[E]())
	} else if array := value.ArrayOf(b); !stack.Put(&k.stacks, array) {
		s.engineOf(k).Put(array, 0)
	}
}

// Clear lets go of every idle slice before it returns.
func (s *Slices[E]) Clear() { engine.Clear(s.engines()...) }

// Stats returns the counts of all classes together.
func (s *Slices[E]) Stats() Stats {
	var all []*cache.Group
	for _, e := range s.engines() {
		all = append(all, e.Group())
	}
	return Stats{Name: s.Name, Budget: s.Budget}.of(all...)
}

func (s *Slices[E]) engines() (engines []*engine.Engine[value.Array]) {
	if !s.started.Load() {
		return nil
	}
	for i := range usualClasses + len(s.huge) {
		if e := s.class(i).engine.Load(); e != nil {
			engines = append(engines, e)
		}
	}
	return engines
}

func (s *Slices[E]) start() {
	if s.MaxCap < 0 {
		panic("repool: Slices.MaxCap is negative")
	}
	s.starting.Lock()
	defer s.starting.Unlock()
	if s.started.Load() {
		return
	}
	size := value.SizeOf[E]()
	if size > 0 {
		s.maxCap = min(cmp.Or(s.MaxCap, defaultMaxBytes/size), (math.MaxInt/2+1)/size) // no class's size may overflow
	}
	last := classOf[E](s.maxCap)
	s.huge = make([]class, max(last+1-usualClasses, 0))
	for i := 1; i <= last; i++ {
		s.class(i).capacity = min(sizeclass.Size(i)/size, s.maxCap)
	}
	s.wipe = s.Wipe || value.HoldsPointers(reflect.TypeFor[E]())
	s.subject = observe.NewSubject(s, "Slices", observe.TypeArgument[E](), s.Name)
	s.started.Store(true)

	quick := uintptr(s.classes[min(last, usualClasses-1)].capacity)
	atomic.StoreUintptr(&s.quickGet, quick)
	if !s.wipe {
		atomic.StoreUintptr(&s.quickPut, quick)
	}
}

func (s *Slices[E]) engineOf(k *class) *engine.Engine[value.Array] {
	if k.engine.Load() == nil {
		s.startClass(k)
	}
	e := k.engine.Load()
	if k.stacks.Len() != e.Stacks().Len() {
		e.ShareStacks(&k.stacks)
	}
	return e
}

func (s *Slices[E]) startClass(k *class) {
	s.starting.Lock()
	defer s.starting.Unlock()
	if k.engine.Load() == nil { // copies of s share the huge classes, but not the lock
		k.engine.CompareAndSwap(nil, engine.New(s.configOf(k), nil))
	}
}

func (s *Slices[E]) configOf(k *class) engine.Config[value.Array] {
	size := k.capacity * value.SizeOf[E]()
	hook := &observe.Hook[value.Array]{Subject: s.subject}
	hook.Memory = func(array value.Array) check.Value { return check.Array(array, size) }
	if size == 0 { // class 0 keeps nothing, and knows only the first byte
		hook.Memory = func(array value.Array) check.Value { return check.Bytes(array, 1) }
	}
	if !s.wipe {
		hook.Poison = func(array value.Array) { observe.Poison(value.SliceOf[byte](array, size, size)) }
	}
	capacity := k.capacity // the hook must not point into s
	hook.Tell = func(w observe.Watcher, event observe.Event, array value.Array) bool {
		return observe.Tell(w, event, value.SliceOf[E](array, capacity, capacity))
	}
	return engine.Config[value.Array]{
		Name:        s.Name,
		Budget:      s.Budget.inner(),
		IdleTimeout: s.IdleTimeout,
		Unit:        size,
		Hook:        hook,
	}
}

// classOf returns the first class that holds n elements.
func classOf[E any](n int) int {
	var e *E
	return classOfBytes(uint(n) * uint(unsafe.Sizeof(*e)))
}

// classOfBytes brings sizeclass.Of into this package's export data. Generic code
// is compiled in the user's package, which could not otherwise inline it.
func classOfBytes(size uint) int { return sizeclass.Of(size) }

// identityOf returns b's array, or nil if that has no bytes of its own.
func identityOf[E any](b []E) value.Array {
	if cap(b) == 0 || value.SizeOf[E]() == 0 {
		return nil
	}
	return value.ArrayOf(b)
}
