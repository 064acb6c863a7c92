//go:build go1.26

package hook

import (
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// A Field is a hook in the user's struct, with the words that lie on both sides of it.
// The user may assign the hook at any time, and may move or overwrite the struct.
//
// Its accesses are hidden from the race detector. An init function may set the hook
// while ageing reads it, with nothing between them that the detector could see.
type Field[T any] struct {
	before Mark
	hook   function
	after  Mark
	shown  function // what hook was at the last Follow
}

// A function is a func(T) in a form that can be compared.
type function = unsafe.Pointer

// A Mark names the Follower of a Field. It is no pointer, so that it keeps nothing alive.
type Mark uintptr

// FieldAt returns the Field that starts with before. The struct that holds before
// must go on with the same three fields as a Field.
func FieldAt[T any](before *Mark) *Field[T] { return (*Field[T])(unsafe.Pointer(before)) }

// Change is 0 unless the hook has been assigned since the last Follow. It is a word
// so that Put can test it together with its other hooks, in one branch.
//
//go:norace
func (f *Field[T]) Change() uintptr { return uintptr(f.hook) ^ uintptr(f.shown) }

// peek returns the hook, and whether the Field is still marked as m.
//
//go:norace
//go:noinline
func (f *Field[T]) peek(m Mark) (hook function, marked bool) {
	return f.hook, f.before == m && f.after == m
}

// A Follower knows the hook of a Field, also when nobody is there to say where the
// Field is now. It keeps the hook alive, but not the struct that the Field is in.
type Follower[T any] struct {
	last  atomic.Pointer[sighting[T]]
	first sighting[T] // saves most pools an allocation
	mu    sync.Mutex  // held to write first, or to a Field
}

// A sighting is a Field as it was at one time. It never changes.
type sighting[T any] struct {
	hook    function
	field   weak.Pointer[Field[T]]
	address uintptr // of field, and quicker to compare
}

func (f *Follower[T]) mark() Mark { return Mark(unsafe.Pointer(f)) }

// Hook returns the hook as Follow or Refresh last saw it.
func (f *Follower[T]) Hook() func(T) {
	if s := f.last.Load(); s != nil {
		return *(*func(T))(unsafe.Pointer(&s.hook))
	}
	return nil
}

// Sees reports whether Follow has nothing to do. There must have been one.
//
//go:norace
func (f *Follower[T]) Sees(field *Field[T]) bool {
	s := f.last.Load()
	return s.address == uintptr(unsafe.Pointer(field)) && s.hook == field.hook && field.shown == field.hook
}

// Follow notes where the Field is now, and its hook. The caller is using the struct,
// so nobody is moving it.
//
//go:norace
func (f *Follower[T]) Follow(field *Field[T]) {
	seen := sighting[T]{field.hook, weak.Make(field), uintptr(unsafe.Pointer(field))}
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &f.first
	if f.last.Load() != nil {
		s = new(sighting[T])
	}
	*s = seen
	field.before, field.after = f.mark(), f.mark()
	f.last.Store(s)
	field.shown = seen.hook
}

// looks is how often Refresh must see a new hook between the right marks.
const looks = 64

// Refresh finds a hook that was assigned since the last Follow, if the Field has
// stayed in its place.
//
// Another struct may be copied over that place at this very moment, as in a sort. A
// copy that has changed the hook has changed a mark too, or changes one with its next
// store: it goes word by word, or in wider stores, which cover a neighbour. The
// repeated look is for copies that go to and fro between two loads.
func (f *Follower[T]) Refresh() {
	s := f.last.Load()
	if s == nil {
		return
	}
	field := s.field.Value()
	if field == nil {
		return
	}
	hook, _ := field.peek(f.mark())
	if hook == s.hook {
		return
	}
	for range looks {
		if again, marked := field.peek(f.mark()); !marked || again != hook {
			return
		}
	}
	f.last.CompareAndSwap(s, &sighting[T]{hook, s.field, s.address})
}
