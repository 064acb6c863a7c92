//go:build go1.26

package stack

import "github.com/repool-go/repool/internal/proc"

// This file is the fast path of every pool. It has no call but to pin and unpin.
// Each case unpins for itself, which saves it a branch. Conditions are nested, since the compiler
// turns && into a variable and a second test if there is a call on its right, inlined or not.

// inline calls f. The compiler inlines a small function, and also a large function
// literal that is called in one place. So a function whose body is a call of inline
// is inlined whole. A test reads the machine code.
func inline[_ any](f func()) { f() }

// generic is the type argument of types that need none. Go inlines a plain function only
// into a package that imports it, or whose imports have inlined it. So the users of a
// generic wrapper round a Pool would get a call for each small helper here, and a Put
// far slower than sync.Pool's. A generic function can be inlined anywhere. For the same
// reason, the fast path calls the functions of sync/atomic and not its methods.
type generic struct{}

// Get removes the top value of the caller's stack, if there is one.
func Get[T any](t *Table) (v T, ok bool) {
	inline[T](func() {
		id := proc.Pin()
		if t.has(id) {
			s := t.at(id)
			if s.canPop() {
				v, ok = pop[T](s), true
				proc.UnpinInline[T](id)
				return
			}
			if old := s.load(); old.Held() > 0 {
				if slot := beginGet[T](s); s.swap(old, s.afterGet(old)) {
					v, ok = take[T](slot), true
					proc.UnpinInline[T](id)
					return
				}
			}
		}
		proc.UnpinInline[T](id)
	})
	return v, ok
}

// Put adds v to the caller's stack, if there is room. Values must have no sizes.
func Put[T any](t *Table, v T) (ok bool) {
	inline[T](func() {
		id := proc.Pin()
		if t.has(id) {
			s := t.at(id)
			if s.canPush() {
				push(s, v)
				proc.UnpinInline[T](id)
				ok = true
				return
			}
			if old := s.load(); old.canPut() {
				slot := beginPut(s, v)
				if s.commitPut(old, 0) {
					proc.UnpinInline[T](id)
					ok = true
					return
				}
				take[T](slot)
			}
		}
		proc.UnpinInline[T](id)
	})
	return ok
}

// PutSized is Put for a value with a size. It fails if the stack keeps no sizes.
func PutSized[T any](t *Table, v T, size int) (ok bool) {
	inline[T](func() {
		id := proc.Pin()
		if t.has(id) {
			s := t.at(id)
			if s.sized() {
				if s.canPush() {
					held := s.held()
					if left := s.roomAt(held) - size; left >= 0 {
						s.setRoomAt(held+1, left)
						push(s, v)
						proc.UnpinInline[T](id)
						ok = true
						return
					}
				} else if old := s.load(); old.canPut() {
					if left := int(old.ByteRoom()) - size; left >= 0 {
						s.setRoomAt(old.Held()+1, left)
						slot := beginPut(s, v)
						if s.commitPut(old, size) {
							proc.UnpinInline[T](id)
							ok = true
							return
						}
						take[T](slot)
					}
				}
			}
		}
		proc.UnpinInline[T](id)
	})
	return ok
}
