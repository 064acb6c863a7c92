package repool

import (
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/observe"
)

// inspected reports whether every Get and Put must come to a slow path: to be
// checked, or to be seen by the command repool profile.
func inspected() bool { return check.On() || observe.On() }

// An observer tells the profiler what happens to an engine's values. It is nil
// unless the process is being profiled.
type observer[T any] func(observe.Event, T) bool

// watcherOf introduces a policy to the profiler, which names it by its address.
func watcherOf[P any](policy *P, kind, name string) observe.Watcher {
	if !observe.On() {
		return nil
	}
	return observe.Watch(uintptr(unsafe.Pointer(policy)), kind, name)
}

func valueObserver[T any](w observe.Watcher) observer[T] {
	if w == nil {
		return nil
	}
	return func(event observe.Event, v T) bool { return observe.Tell(w, event, v) }
}

// arrayObserver shows the arrays of a size class as the slices that they stand for.
func arrayObserver[E any](w observe.Watcher, capacity int) observer[unsafe.Pointer] {
	if w == nil {
		return nil
	}
	return func(event observe.Event, array unsafe.Pointer) bool {
		return observe.Tell(w, event, sliceAt[E](array, capacity, capacity))
	}
}

// tell reports whether v may be kept: not while pools are being compared with none.
func (o observer[T]) tell(event observe.Event, v T) bool { return o == nil || o(event, v) }

func (o observer[T]) fetched(hits []T, misses int) {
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
