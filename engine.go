package repool

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
	"weak"

	"github.com/repool-go/repool/internal/proc"
)

// An engine holds the idle values of a Pool, of a Buffers, or of one size class
// of a Slices. Those are policies: they decide what to keep, and the engine keeps
// it.
//
// Each processor has a cache, made when it first uses the engine. A Get tries:
//
//  1. the processor's stack (stack.go), pinned and without a lock;
//  2. the processor's shelf (shelf.go), under a lock that is seldom contended;
//  3. the other processors' caches (steal.go).
//
// A stack is at first shared: each operation costs one compare-and-swap, and
// every value and all credit can be reached from anywhere. A busy stack of a
// pool without limits becomes private, and costs only plain loads and stores.
// Ageing (age.go) recalls it once a period. So only pools that gain from it ever
// hide a value, or need a stop of the world to get it back.
//
// Nothing points to an engine but its owner. Whatever must find it, or outlive
// it, goes through its books.
type engine[T any] struct {
	stackTable
	table atomic.Pointer[[]atomic.Pointer[cache[T]]] // by processor; as long as the stackTable

	settings[T]
	books        *books
	privateDepth int // 0 if no stack may be private

	growing  sync.Mutex   // held to add a cache
	clearing atomic.Int32 // Clears under way: no stack turns private, and no value changes cache
	evicting atomic.Bool  // the Evict hook is at work in the background
	backlog  backlog[T]
	periods  atomic.Uint32 // of ageing, so far
}

// settings are what a policy asks of its engine.
type settings[T any] struct {
	name        string
	maxIdle     int
	budget      *Budget
	idleTimeout time.Duration
	sized       bool     // each value comes with its size
	unit        int      // if not: the size of every value, or 0 if that is unknown
	new         func() T // may be nil
	evict       func(T)  // may be nil
	observer    observer[T]
	checker[T]
}

func newEngine[T any](s settings[T]) *engine[T] {
	e := &engine[T]{settings: s}
	e.books = newBooks(s.name, s.maxIdle, s.budget, s.idleTimeout, s.unit)
	if slotSize := unsafe.Sizeof(*new(T)); proc.Native && !e.books.limited && slotSize > 0 {
		e.privateDepth = max(privateBytes/max(s.unit, 1), 1)
	}
	e.books.engine = weakEngine[T]{weak.Make(e)}
	e.books.enrol()
	runtime.AddCleanup(e, (*books).retire, e.books)
	return e
}

func (e *engine[T]) caches() []atomic.Pointer[cache[T]] {
	if table := e.table.Load(); table != nil {
		return *table
	}
	return nil
}

// locked yields each cache in turn, with its lock held.
func (e *engine[T]) locked() iter.Seq[*cache[T]] {
	return func(yield func(*cache[T]) bool) {
		entries := e.caches()
		for i, more := 0, true; more && i < len(entries); i++ {
			if c := entries[i].Load(); c != nil {
				c.mu.Lock()
				more = yield(c)
				c.unlock()
			}
		}
	}
}

// home returns the cache of the processor that the caller was on just now.
func (e *engine[T]) home() *cache[T] {
	id := proc.Pin()
	proc.Unpin(id)
	return e.cacheOf(id)
}

func (e *engine[T]) cacheOf(id int) *cache[T] {
	if entries := e.caches(); id < len(entries) {
		if c := entries[id].Load(); c != nil {
			return c
		}
	}
	return e.addCache(id)
}

func (e *engine[T]) addCache(id int) *cache[T] {
	e.growing.Lock()
	defer e.growing.Unlock()
	entries := e.caches()
	if id >= len(entries) {
		grown := make([]atomic.Pointer[cache[T]], max(id+1, proc.Count()))
		for i := range entries {
			grown[i].Store(entries[i].Load())
		}
		e.grow(len(grown))
		e.table.Store(&grown)
		entries = grown
	}
	if entries[id].Load() == nil {
		entries[id].Store(newCache[T](e.books.addLedger(id, e.at(id)), e.sized))
	}
	return entries[id].Load()
}

// share brings a policy's own copy of the stackTable up to date. The copy saves
// Get and Put the load of the engine's address.
func (e *engine[T]) share(to *stackTable) {
	e.growing.Lock()
	defer e.growing.Unlock()
	atomic.StorePointer(&to.first, e.first)
	to.n.Store(e.n.Load())
}

// open puts a claimed stack back in service, as a private one if it has earned that.
func (e *engine[T]) open(c *cache[T], load int) {
	if inspected() {
		return
	}
	if c.kept-c.warmFrom >= hotPuts && e.privateDepth > 0 && e.clearing.Load() == 0 {
		c.open(e.at(c.id), private, load, min(c.depth, e.privateDepth))
	} else {
		c.open(e.at(c.id), shared, load, min(c.depth, maxSharedDepth))
	}
}
