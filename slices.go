package repool

import (
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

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

	table    atomic.Pointer[classTable]
	starting sync.Mutex // held to make the table, or an engine
}

const defaultMaxBytes = 64 << 20

// A classTable is what Slices works out at first use.
type classTable struct {
	maxCap  int     // 0 for elements of no size, which need no pool
	wipe    bool    // Put zeroes
	classes []class // by sizeclass.Of; class 0 keeps nothing, and counts what fits no other
}

// A class pools arrays of one capacity, each as a pointer to its first element.
type class struct {
	capacity int
	engine   atomic.Pointer[engine[unsafe.Pointer]] // made at first use
}

// Get returns a slice of length n, which may hold an earlier user's data. Get(0)
// is empty and takes nothing. A negative n panics, as in make.
func (s *Slices[E]) Get(n int) []E {
	if t := s.table.Load(); t != nil && uint(n-1) < uint(t.maxCap) {
		k := &t.classes[classOf[E](n)]
		if e := k.engine.Load(); e != nil {
			capacity := k.capacity
			id := proc.Pin()
			if e.has(id) {
				if stack := e.at(id); stack.canPop() {
					array := take[unsafe.Pointer](stack.pop(pointerSize))
					stack.gets.add(1)
					proc.Unpin(id)
					return sliceAt[E](array, n, capacity)
				}
			}
			proc.Unpin(id)
		}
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
	t := s.started()
	if n <= 0 || n > t.maxCap {
		b = make([]E, n)
		if n > 0 {
			home := s.engineOf(&t.classes[0]).home()
			home.misses.Add(1)
			home.made.Add(1)
		}
		return b, false
	}
	k := &t.classes[classOf[E](n)]
	array, hit := s.engineOf(k).get(true)
	return sliceAt[E](array, n, k.capacity), hit && !t.wipe
}

// Put gives up b[:cap(b)], which may come from anywhere, and files it under the
// largest class that its capacity covers. A nil slice is ignored.
func (s *Slices[E]) Put(b []E) {
	if t := s.table.Load(); t != nil && uint(cap(b)-1) < uint(t.maxCap) && !t.wipe {
		k := &t.classes[classOf[E](cap(b))]
		if e := k.engine.Load(); e != nil && k.capacity == cap(b) {
			id := proc.Pin()
			if e.has(id) {
				if stack := e.at(id); stack.canPush() {
					store(stack.push(pointerSize), unsafe.Pointer(unsafe.SliceData(b)))
					stack.puts.add(1)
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
	t := s.started()
	if t.wipe {
		clear(b[:cap(b)])
	}
	i := 0
	if cap(b) <= t.maxCap {
		i = classOf[E](cap(b))
		if t.classes[i].capacity > cap(b) {
			// Large elements can give several classes one capacity. Get
			// looks in the first of them.
			i = classOf[E](t.classes[i-1].capacity)
		}
	}
	k := &t.classes[i]
	switch e, array := s.engineOf(k), unsafe.Pointer(unsafe.SliceData(b)); {
	case i == 0:
		e.reject(array)
	case e.sized:
		e.put(array, k.capacity*elemSize[E]())
	default:
		e.put(array, 0)
	}
}

// Clear lets go of every idle slice before it returns. If the pool has been busy
// on other processors, it stops the world for some microseconds.
func (s *Slices[E]) Clear() {
	engines := s.engines()
	for _, e := range engines {
		e.beginClear()
	}
	for _, e := range engines {
		e.finishClear()
	}
}

// Stats returns the counts of all classes together.
func (s *Slices[E]) Stats() Stats {
	var all []*books
	for _, e := range s.engines() {
		all = append(all, e.books)
	}
	return Stats{Name: s.Name, Budget: s.Budget}.with(all...)
}

func (s *Slices[E]) engines() (engines []*engine[unsafe.Pointer]) {
	if t := s.table.Load(); t != nil {
		for i := range t.classes {
			if e := t.classes[i].engine.Load(); e != nil {
				engines = append(engines, e)
			}
		}
	}
	return engines
}

func (s *Slices[E]) started() *classTable {
	if t := s.table.Load(); t != nil {
		return t
	}
	if s.MaxCap < 0 {
		panic("repool: Slices.MaxCap is negative")
	}
	s.table.CompareAndSwap(nil, newClassTable[E](s.MaxCap, s.Wipe))
	return s.table.Load()
}

func newClassTable[E any](maxCap int, wipe bool) *classTable {
	t := &classTable{wipe: wipe || holdsPointers(reflect.TypeFor[E]())}
	size := elemSize[E]()
	if size > 0 {
		if maxCap == 0 {
			maxCap = defaultMaxBytes / size
		}
		t.maxCap = min(maxCap, (math.MaxInt/2+1)/size) // so that no class's size overflows
	}
	t.classes = make([]class, classOf[E](t.maxCap)+1)
	for i := 1; i < len(t.classes); i++ {
		t.classes[i].capacity = min(sizeclass.Size(i)/size, t.maxCap)
	}
	return t
}

func (s *Slices[E]) engineOf(k *class) *engine[unsafe.Pointer] {
	if e := k.engine.Load(); e != nil {
		return e
	}
	s.starting.Lock()
	defer s.starting.Unlock()
	if k.engine.Load() == nil {
		capacity := k.capacity
		set := settings[unsafe.Pointer]{
			name:        s.Name,
			budget:      s.Budget,
			idleTimeout: s.IdleTimeout,
			sized:       s.Budget != nil,
			new:         func() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]E, capacity))) },
		}
		if !set.sized {
			set.unit = capacity * elemSize[E]()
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
	return sizeclass.Of(uint(n) * uint(unsafe.Sizeof(*e)))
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
