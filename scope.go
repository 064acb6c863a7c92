//go:build go1.26

package repool

import (
	"bytes"

	"github.com/repool-go/repool/internal/value"
)

// A Scope gives values back to their pools, all at once. It is for memory that a helper
// makes and its caller is the last to use: the caller has the Scope, and passes it down.
//
// The zero value is ready. A nil *Scope pools nothing, so a helper can also serve callers
// that keep its result. A Scope is for one goroutine.
type Scope struct {
	first [3]loan // most scopes need no more, and so allocate nothing
	more  []loan
	n     int
}

// A loan is one value of a Pool or of Buffers, or one array of a Slices.
type loan struct {
	lender   interface{ takeBack(loan) }
	value    any
	capacity int
}

func (s *Scope) add(l loan) {
	if s.n < len(s.first) {
		s.first[s.n] = l
	} else {
		s.more = append(s.more, l)
	}
	s.n++
}

// Release puts each value back, the last first. Nothing may use them afterwards. The Scope
// is then empty, and can be used again.
func (s *Scope) Release() {
	for s.n > 0 {
		var l loan
		if s.n--; s.n < len(s.first) {
			l, s.first[s.n] = s.first[s.n], loan{}
		} else {
			last := len(s.more) - 1
			l, s.more[last] = s.more[last], loan{}
			s.more = s.more[:last]
		}
		l.lender.takeBack(l)
	}
}

// PutAtEnd has scope Put v when it is released. If scope is nil, it does nothing.
// It allocates unless T is a pointer, a map or an interface.
func (p *Pool[T]) PutAtEnd(scope *Scope, v T) {
	if scope != nil {
		scope.add(loan{lender: p, value: v})
	}
}

func (p *Pool[T]) takeBack(l loan) {
	v, _ := l.value.(T) // it fails only for a nil interface
	p.Put(v)
}

// MakeIn is make([]E, n), with an array that goes back to the pool when scope is released.
// The slice is zeroed, and its capacity is n. If scope is nil, the array is a new one.
func (s *Slices[E]) MakeIn(scope *Scope, n int) []E {
	if scope == nil || n <= 0 {
		return make([]E, n)
	}
	b := s.Make(n)
	scope.add(loan{s, value.ArrayOf(b), cap(b)})
	return b[:n:n]
}

// NewIn is new(E), with memory that goes back to the pool when scope is released.
func (s *Slices[E]) NewIn(scope *Scope) *E { return &s.MakeIn(scope, 1)[0] }

func (s *Slices[E]) takeBack(l loan) {
	s.Put(value.SliceOf[E](l.value.(value.Array), 0, l.capacity))
}

// GetIn returns an empty buffer with room for n bytes, which goes back to the pool when scope
// is released. If scope is nil, the buffer is a new one. A negative n panics, as in make.
func (b *Buffers) GetIn(scope *Scope, n int) *bytes.Buffer {
	if scope == nil || n < 0 {
		if n == 0 {
			return new(bytes.Buffer)
		}
		return bytes.NewBuffer(make([]byte, 0, n))
	}
	buf := b.Get()
	buf.Grow(n)
	scope.add(loan{lender: b, value: buf})
	return buf
}

func (b *Buffers) takeBack(l loan) { b.Put(l.value.(*bytes.Buffer)) }
