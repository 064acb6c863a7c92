//go:build go1.26

// Package observe is the one hook by which pools are watched: by the checked mode, by the
// command repool profile, or by both. While either is on, no stack is opened. So every Get
// and Put comes to a slow path, and the fast ones need not know.
package observe

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/hook"
)

// On reports whether engines must call their Hooks.
func On() bool { return check.On() || Profiled() }

// HoldBack reports whether pools must keep each value from their Gets for a while, so that
// a use after its Put can be found.
func HoldBack() bool { return check.On() || racing }

// A Subject is one Pool, Slices or Buffers, as its observers know it.
type Subject struct {
	checked check.Pool
	watcher Watcher // nil unless the process is profiled
}

// Clear empties a Subject's engines, and is set by their package. As the process exits, the
// profiler may call it, to see what the idle values keep alive.
var Clear func(*Subject)

// NewSubject introduces a policy. The profiler knows it by its address.
func NewSubject[P any](policy *P, kind, typeArgument, name string) *Subject {
	s := &Subject{checked: check.Pool{Label: "an unnamed " + kind + typeArgument}}
	if name != "" {
		s.checked.Label = fmt.Sprintf("pool %q", name)
	}
	if Profiled() {
		s.watcher = watch(uintptr(unsafe.Pointer(policy)), "repool."+kind, name)
		s.watcher(Clearable, func() { Clear(s) })
	}
	return s
}

// TypeArgument returns T's name in brackets.
func TypeArgument[T any]() string { return "[" + reflect.TypeFor[T]().String() + "]" }

// A Hook is told what happens to the values of one engine.
type Hook[T any] struct {
	*Subject
	Memory func(T) check.Value          // what the checked mode watches
	Poison func(T)                      // may be nil
	Tell   func(Watcher, Event, T) bool // how the profiler is shown a value
	Alive  func() bool                  // whether the engine still is; set by that
}

// NewHook returns a Hook that shows values as they are.
func NewHook[T any](s *Subject) *Hook[T] {
	return &Hook[T]{Subject: s, Memory: check.Of[T], Tell: Tell[T]}
}

func (h *Hook[T]) tell(event Event, v T) bool { return h.watcher == nil || h.Tell(h.watcher, event, v) }

func (h *Hook[T]) lend(values ...T) {
	if check.On() {
		hook.Each(values, func(v T) { check.Got(&h.checked, h.Memory(v)).Report() })
	}
}

// Got follows a search for idle values.
func (h *Hook[T]) Got(hits []T, misses int) {
	h.lend(hits...)
	for _, v := range hits {
		h.tell(Hit, v)
	}
	for range misses {
		h.tell(Miss, *new(T))
	}
}

// Made follows the call of New for a miss.
func (h *Hook[T]) Made(v T) {
	if check.On() {
		check.NoteMade(h.Memory(v))
	}
	h.lend(v)
	h.tell(Made, v)
}

// Bypassed follows a Get that the policy answered with v, without looking.
func (h *Hook[T]) Bypassed(v T) {
	h.Got(nil, 1)
	h.lend(v)
}

// Put comes before a pool keeps, drops or rejects v. After a fault, the Put must do nothing.
// The pool may not keep v while the profiler compares pools with none.
func (h *Hook[T]) Put(v T) (mayKeep, faulty bool) {
	mayKeep = h.tell(Put, v)
	if !check.On() {
		return mayKeep, false
	}
	h.tell(Checked, v)
	fault := check.Put(&h.checked, h.Memory(v), h.Alive, func() {
		if h.Poison != nil {
			h.Poison(v)
		}
	})
	fault.Report()
	return mayKeep, fault != nil
}

// Gone comes before Evict.
func (h *Hook[T]) Gone(v T) {
	if check.On() {
		check.Forget(h.Memory(v)).Report()
	}
	h.tell(Gone, v)
}

// Poison overwrites idle bytes, so that a late reader gets nonsense.
func Poison(b []byte) {
	for i := range b {
		b[i] = 0xdb
	}
}
