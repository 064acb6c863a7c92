//go:build go1.26

package engine

import (
	"sync"
	"weak"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/list"
	"github.com/repool-go/repool/internal/observe"
)

// A handle is all that the rest of the program knows of an engine: its counts, its
// limits and a weak pointer. It holds no value and no hook, either of which may point
// back to the pool's owner.
type handle struct {
	name    string
	maxIdle int
	budget  *budget.Budget

	inRegistry list.Link[handle] // guarded by the registry's lock
	retired    sync.Once
	caches     cache.Group
}

// A live is an engine of any element type, as the clock, a Budget, the checked
// mode and the profiler see it.
type live interface {
	clock.Pool
	budget.Pool
	revoke()
	unload()
	verifyIdle()
	clearUnseen(*observe.Subject)
}

// A typedHandle is a handle with its weak pointer.
type typedHandle[T any] struct {
	handle
	engine weak.Pointer[Engine[T]]
}

func (h *typedHandle[T]) alive() live {
	if e := h.engine.Value(); e != nil {
		return e
	}
	h.retire() // its cleanup may be far back in the queue
	return nil
}

// Pool is part of clock.Finder.
func (h *typedHandle[T]) Pool() clock.Pool { return h.alive() }

func newHandle[T any](e *Engine[T]) *handle {
	config := &e.config
	typed := &typedHandle[T]{engine: weak.Make(e)}
	h := &typed.handle
	h.name, h.maxIdle, h.budget = config.Name, config.MaxIdle, config.Budget

	g := &h.caches
	g.Sized, g.Unit = config.Sized, int64(config.Unit)
	g.Clock.Period, g.Clock.Finder = PeriodOf(config.IdleTimeout), typed
	if h.maxIdle > 0 || h.budget != nil {
		g.Limits = budget.NewLimits(h.maxIdle, h.budget, func() budget.Pool { return typed.alive() }, h.idleBytes)
	}
	if h.name != "" {
		register(h)
	}
	return h
}

func (h *handle) idleBytes() int64 {
	var c cache.Counts
	h.caches.AddTo(&c)
	return c.IdleBytes
}

// retire is called when the engine has been collected.
func (h *handle) retire() {
	h.retired.Do(func() {
		h.caches.WriteOff()
		h.caches.Clock.Sleep()
		if h.name != "" {
			unregister(h)
		}
		h.caches.Limits.Leave()
	})
}
