package stack

import "github.com/repool-go/repool/internal/proc"

// This file is the fast path of every pool. It has no call but to pin and unpin.
// Each case unpins for itself, which saves it a branch.

// inline calls f. The compiler inlines a small function, and also a large function
// literal that is called in one place. So a function whose body is a call of inline
// is inlined whole. A call would make Get and Put a third slower. A test reads the
// machine code.
func inline(f func()) { f() }

// Get removes the top value of the caller's stack, if there is one.
func Get[T any](t *Table) (v T, ok bool) {
	inline(func() {
		id := proc.Pin()
		if t.has(id) {
			s := t.at(id)
			if s.canPop() {
				v, ok = pop[T](s), true
				proc.Unpin(id)
				return
			}
			if old := s.load(); old.Held() > 0 {
				if slot := beginGet[T](s); s.commitGet(old) {
					v, ok = take[T](slot), true
					proc.Unpin(id)
					return
				}
			}
		}
		proc.Unpin(id)
	})
	return v, ok
}

// Put adds v to the caller's stack, if there is room. Values must have no sizes.
func Put[T any](t *Table, v T) (ok bool) {
	inline(func() {
		id := proc.Pin()
		if t.has(id) {
			s := t.at(id)
			if s.canPush() {
				push(s, v)
				proc.Unpin(id)
				ok = true
				return
			}
			if old := s.load(); old.canPut() {
				slot := beginPut(s, v)
				if s.commitPut(old, 0) {
					proc.Unpin(id)
					ok = true
					return
				}
				take[T](slot)
			}
		}
		proc.Unpin(id)
	})
	return ok
}

// PutSized is Put for a value with a size. It fails if the stack keeps no sizes.
func PutSized[T any](t *Table, v T, size int) (ok bool) {
	inline(func() {
		id := proc.Pin()
		if t.has(id) {
			s := t.at(id)
			if s.canPush() && s.sized() && s.setSize(s.held(), size) {
				push(s, v)
				proc.Unpin(id)
				ok = true
				return
			}
			if old := s.load(); old.canPut() && s.sized() && s.setSize(old.Held(), size) {
				slot := beginPut(s, v)
				if s.commitPut(old, size) {
					proc.Unpin(id)
					ok = true
					return
				}
				take[T](slot)
			}
		}
		proc.Unpin(id)
	})
	return ok
}
