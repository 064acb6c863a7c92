//go:build go1.26

package engine

import (
	"sync"
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/value"
)

// Inspected reports whether every Get and Put must come to a slow path: to be
// checked, or to be seen by the command repool profile.
func Inspected() bool { return check.On() || observe.On() }

// Inspected is part of cache.Owner.
func (*Engine[T]) Inspected() bool { return Inspected() }

// An Observer tells the profiler what happens to an engine's values. It is nil
// unless the process is being profiled.
type Observer[T any] func(observe.Event, T) bool

// A Watch is the profiler's view of one policy. It is nil unless the process is being profiled.
type Watch struct {
	watcher observe.Watcher

	mu      sync.Mutex
	engines []*handle
}

// WatchOf introduces a policy to the profiler, which names it by its address. As the
// process exits, the profiler may empty its engines, to see what the idle values keep alive.
func WatchOf[P any](policy *P, kind, name string) *Watch {
	if !observe.On() {
		return nil
	}
	w := &Watch{watcher: observe.Watch(uintptr(unsafe.Pointer(policy)), kind, name)}
	w.watcher(observe.Clearable, w.clear)
	return w
}

func (w *Watch) add(h *handle) {
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.engines = append(w.engines, h)
	}
}

func (w *Watch) clear() {
	w.mu.Lock()
	engines := w.engines
	w.mu.Unlock()
	for _, h := range engines {
		if e, ok := h.caches.Clock.Pool().(live); ok {
			e.clearUnseen()
		}
	}
}

// ValueObserver shows values as they are.
func ValueObserver[T any](w *Watch) Observer[T] {
	if w == nil {
		return nil
	}
	return func(event observe.Event, v T) bool { return observe.Tell(w.watcher, event, v) }
}

// ArrayObserver shows the arrays of a size class as the slices that they stand for.
func ArrayObserver[E any](w *Watch, capacity int) Observer[value.Array] {
	if w == nil {
		return nil
	}
	return func(event observe.Event, array value.Array) bool {
		return observe.Tell(w.watcher, event, value.SliceOf[E](array, capacity, capacity))
	}
}

// tell reports whether v may be kept: not while pools are being compared with none.
func (o Observer[T]) tell(event observe.Event, v T) bool { return o == nil || o(event, v) }

func (o Observer[T]) fetched(hits []T, misses int) {
	if o == nil {
		return
	}
	for _, v := range hits {
		o(observe.Hit, v)
	}
	for range misses {
		o(observe.Miss, *new(T))
	}
}
