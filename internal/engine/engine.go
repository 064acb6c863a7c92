//go:build go1.26

// Package engine holds the idle values of a Pool, of a Buffers, or of one size
// class of a Slices. Those are policies: they decide what to keep, and an Engine
// keeps it. docs/design.md has the whole picture.
//
// Each processor has a cache, made when it first uses the engine. A Get tries:
//
//  1. the processor's stack, pinned and without a lock;
//  2. the processor's shelf, under a lock that is seldom contended;
//  3. the other processors' caches.
//
// The policy tries the first by itself, and calls the engine if that fails.
package engine

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/stack"
)

// A Config is what a policy asks of its engine. Nothing in it may point into the
// policy, which the user is free to move, copy, or give a finalizer.
type Config[T any] struct {
	Name        string
	MaxIdle     int
	Budget      *budget.Budget
	IdleTimeout time.Duration
	Sized       bool // each value comes with its size
	Unit        int  // if not: the size of every value, or 0 if that is unknown

	Hook *observe.Hook[T] // may be nil for a Pool that is not profiled: see Engine.hook
}

// An Engine is safe for concurrent use. Only its policy and a Local point to it.
// Whatever else must find it, or outlive it, goes through its handle.
type Engine[T any] struct {
	config   Config[T]
	handle   *handle
	observer atomic.Pointer[observe.Hook[T]] // see hook

	evict hook.Follower[T]

	stacks     stack.Table                                      // each policy has a copy: see ShareStacks
	table      atomic.Pointer[[]atomic.Pointer[cache.Cache[T]]] // by processor; as long as stacks
	firstTable []atomic.Pointer[cache.Cache[T]]                 // what table points to, unless GOMAXPROCS has risen
	growing    sync.Mutex                                       // held to add a cache, or to copy stacks

	sweeping atomic.Bool   // Age or Shed is at work, or their calls of Evict are
	backlog  hook.Queue[T] // for those calls
	periods  atomic.Uint32 // of ageing, so far

	notedGone, notedHits atomic.Uint64 // at the last noteUnsizedGarbage
}

// New returns an engine, and makes it known to All and to its Budget. Only a Pool
// has an evict.
func New[T any](config Config[T], evict *hook.Field[T]) *Engine[T] {
	e := &Engine[T]{config: config}
	if evict != nil {
		e.evict.Follow(evict)
	}
	e.grow(proc.Count())
	e.handle = newHandle(e)
	if config.Hook != nil {
		e.attach(config.Hook)
	}
	runtime.AddCleanup(e, (*handle).retire, e.handle)
	return e
}

// Stacks returns the table of stacks. A policy has a copy, which saves its Get and
// Put a load. It calls ShareStacks on a slow path, if its copy is shorter.
func (e *Engine[T]) Stacks() *stack.Table { return &e.stacks }

// ShareStacks brings a copy of the table up to date.
func (e *Engine[T]) ShareStacks(t *stack.Table) {
	e.growing.Lock()
	defer e.growing.Unlock()
	e.stacks.CopyTo(t)
}

// Evict returns what the engine knows of a Pool's Evict.
func (e *Engine[T]) Evict() *hook.Follower[T] { return &e.evict }

// Group returns the engine's counts and limits.
func (e *Engine[T]) Group() *cache.Group { return &e.handle.caches }

// Periods returns how many periods of ageing have ended.
func (e *Engine[T]) Periods() uint32 { return e.periods.Load() }

func (e *Engine[T]) entries() []atomic.Pointer[cache.Cache[T]] { return *e.table.Load() }

// Caches yields the caches that there are.
func (e *Engine[T]) Caches() iter.Seq[*cache.Cache[T]] {
	return func(yield func(*cache.Cache[T]) bool) {
		entries := e.entries()
		for i := range entries {
			if c := entries[i].Load(); c != nil && !yield(c) {
				return
			}
		}
	}
}

// home returns the cache of the processor that the caller was on just now.
func (e *Engine[T]) home() *cache.Cache[T] {
	id := proc.Pin()
	proc.Unpin(id)
	if entries := e.entries(); id < len(entries) {
		if c := entries[id].Load(); c != nil {
			return c
		}
	}
	return e.CacheOf(id)
}

// CacheOf returns the cache of processor id, which it makes if there is none.
func (e *Engine[T]) CacheOf(id int) *cache.Cache[T] {
	e.growing.Lock()
	defer e.growing.Unlock()
	if id >= len(e.entries()) {
		e.grow(max(id+1, proc.Count()))
	}
	entry := &e.entries()[id]
	if entry.Load() == nil {
		entry.Store(cache.New[T](e.Group(), e, &e.stacks, id))
	}
	return entry.Load()
}

// grow makes room for n processors.
func (e *Engine[T]) grow(n int) {
	grown, table := make([]atomic.Pointer[cache.Cache[T]], n), &e.firstTable
	if old := e.table.Load(); old != nil {
		for i := range *old {
			grown[i].Store((*old)[i].Load())
		}
		table = new([]atomic.Pointer[cache.Cache[T]])
	}
	e.stacks.Grow(n)
	*table = grown
	e.table.Store(table)
}
