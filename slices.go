package repool

import (
	"cmp"
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/sizeclass"
)

// Slices pools slices of any capacity, in size classes: from 128 bytes up, a
// slice's capacity is at most a quarter more than was asked for. It is safe for
// concurrent use.
//
// The zero value is ready. Set the fields before first use, and do not copy a
// Slices after it.
type Slices[E any] struct {
	// Name lists the pool in All.
	Name string

	// MaxCap is the largest capacity kept, in elements. If it is 0, that is 64 MiB
	// worth. Above it, Get is make and Put rejects.
	MaxCap int

	// Wipe has Put zero a slice's whole capacity, whether it is kept or not: for
	// secrets. Slices whose elements hold pointers are always zeroed.
	Wipe bool

	// Budget bounds the idle bytes of this pool and of others. A slice counts as
	// the capacity of its class.
	Budget *Budget

	// IdleTimeout is how long a slice that no Get needs is kept. If it is 0, that
	// is five seconds. If it is negative, slices do not age.
	IdleTimeout time.Duration

	// The largest capacities that Get and Put can handle by themselves: 0 until
	// the pool has started, and wherever there is more to do than to pop or push.
	quickGet, quickPut atomic.Uintptr

	// The classes, by sizeclass.Of. Class 0 keeps nothing, and counts what fits no
	// other. Those up to 64 MiB lie here and not behind a pointer, which made Get
	// and Put a tenth slower.
	classes [usualClasses]class
	huge    []class

	started  atomic.Bool // the classes and the next four are set
	maxCap   int         // 0 for elements of no size, which need no pool
	wipe     bool        // Put zeroes
	checked  *check.Pool
	watcher  observe.Watcher
	starting sync.Mutex // held to start, or to make an engine
}

const (
	defaultMaxBytes = 64 << 20
	usualClasses    = 86 // those up to defaultMaxBytes
)

// A class pools arrays of one capacity, each as a pointer to its first element.
type class struct {
	stacks   stackTable // the engine's, if there is no Budget
	capacity int
	engine   atomic.Pointer[engine[unsafe.Pointer]] // made at first use
}

func (s *Slices[E]) class(i int) *class {
	if i < usualClasses {
		return &s.classes[i]
	}
	return &s.huge[i-usualClasses]
}

// Get returns a slice of length n, which may hold an earlier user's data. Get(0)
// is empty and takes nothing. A negative n panics, as in make.
func (s *Slices[E]) Get(n int) []E {
	if uintptr(n-1) < s.quickGet.Load() {
		k := &s.classes[classOf[E](n)]
		id := proc.Pin()
		if k.stacks.has(id) {
			if stack := k.stacks.at(id); stack.canPop() {
				slot := stack.pop(pointerSize)
				stack.gets.add(1)
				b := sliceAt[E](take[unsafe.Pointer](slot), n, k.capacity)
				proc.Unpin(id)
				return b
			}
		}
		proc.Unpin(id)
	}
	b, _ := s.get(n)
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
			s.engineOf(&s.classes[0]).countMade(arrayOf(b))
		}
		return b, false
	}
	k := s.class(classOf[E](n))
	array, hit := s.engineOf(k).get(true)
	return sliceAt[E](array, n, k.capacity), hit && !s.wipe
}

// Put gives up b[:cap(b)], which may come from anywhere, and files it under the
// largest class that its capacity covers. A nil slice is ignored.
func (s *Slices[E]) Put(b []E) {
	if uintptr(cap(b)-1) < s.quickPut.Load() {
		if k := &s.classes[classOf[E](cap(b))]; k.capacity == cap(b) {
			id := proc.Pin()
			if k.stacks.has(id) {
				if stack := k.stacks.at(id); stack.canPush() {
					slot := stack.push(pointerSize)
					stack.puts.add(1)
					store(slot, unsafe.Pointer(unsafe.SliceData(b)))
					proc.Unpin(id)
					return
				}
			}
			proc.Unpin(id)
		}
	}
	s.put(b[:0])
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
	k := s.class(i)
	e, array := s.engineOf(k), arrayOf(b)
	switch {
	case i == 0:
		e.reject(array)
	case e.sized:
		e.put(array, k.capacity*elemSize[E]())
	default:
		if k.stacks.outgrown(&e.stackTable) {
			e.share(&k.stacks)
		}
		e.put(array, 0)
	}
}

// Clear lets go of every idle slice before it returns. If the pool has been busy
// on other processors, it stops the world for some microseconds.
func (s *Slices[E]) Clear() { clearAll(s.engines()...) }

// Stats returns the counts of all classes together.
func (s *Slices[E]) Stats() Stats {
	var all []*books
	for _, e := range s.engines() {
		all = append(all, e.books)
	}
	return Stats{Name: s.Name, Budget: s.Budget}.with(all...)
}

func (s *Slices[E]) engines() (engines []*engine[unsafe.Pointer]) {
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
	size := elemSize[E]()
	if size > 0 {
		s.maxCap = min(cmp.Or(s.MaxCap, defaultMaxBytes/size), (math.MaxInt/2+1)/size) // no class's size may overflow
	}
	last := classOf[E](s.maxCap)
	s.huge = make([]class, max(last+1-usualClasses, 0))
	for i := 1; i <= last; i++ {
		s.class(i).capacity = min(sizeclass.Size(i)/size, s.maxCap)
	}
	s.wipe = s.Wipe || holdsPointers(reflect.TypeFor[E]())
	s.checked = checkedPool(s.Name, "Slices["+reflect.TypeFor[E]().String()+"]")
	s.watcher = watcherOf(s, "repool.Slices", s.Name)
	s.started.Store(true)
	if s.Budget == nil {
		quick := uintptr(s.classes[min(last, usualClasses-1)].capacity)
		s.quickGet.Store(quick)
		if !s.wipe {
			s.quickPut.Store(quick)
		}
	}
}

func (s *Slices[E]) engineOf(k *class) *engine[unsafe.Pointer] {
	if e := k.engine.Load(); e != nil {
		return e
	}
	s.starting.Lock()
	defer s.starting.Unlock()
	if k.engine.Load() == nil {
		capacity, size := k.capacity, k.capacity*elemSize[E]()
		set := settings[unsafe.Pointer]{
			name:        s.Name,
			budget:      s.Budget,
			idleTimeout: s.IdleTimeout,
			sized:       s.Budget != nil,
			new:         func() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]E, capacity))) },
		}
		if !set.sized {
			set.unit = size
		}
		set.observer = arrayObserver[E](s.watcher, capacity)
		set.pool = s.checked
		set.inspect = func(array unsafe.Pointer) check.Value { return check.Bytes(array, max(size, 1)) } // class 0 knows only the first byte
		if !s.wipe {
			set.poison = func(array unsafe.Pointer) { poison(unsafe.Slice((*byte)(array), size)) }
		}
		k.engine.Store(newEngine(set))
	}
	return k.engine.Load()
}

func elemSize[E any]() int {
	var e *E
	return int(unsafe.Sizeof(*e))
}

// classOf returns the first class that holds n elements.
func classOf[E any](n int) int {
	var e *E
	return classOfBytes(uint(n) * uint(unsafe.Sizeof(*e)))
}

// classOfBytes brings sizeclass.Of into this package's export data. Generic code
// is compiled in the user's package, which could not otherwise inline it.
func classOfBytes(size uint) int { return sizeclass.Of(size) }

// arrayOf returns the address of b's array, or nil if that has no bytes of its own.
func arrayOf[E any](b []E) unsafe.Pointer {
	if cap(b) == 0 || elemSize[E]() == 0 {
		return nil
	}
	return unsafe.Pointer(unsafe.SliceData(b))
}

// sliceAt rebuilds a slice from its array. That is sound because an array enters
// a class only from a []E whose capacity covers the class's.
func sliceAt[E any](array unsafe.Pointer, n, capacity int) []E {
	header := struct { // unsafe.Slice would check three things that are known
		array    unsafe.Pointer
		len, cap int
	}{array, n, capacity}
	return *(*[]E)(unsafe.Pointer(&header))
}
