package typemismatch

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"shapes/lend"
)

var byValue = sync.Pool{New: func() any {
	return bytes.Buffer{} // want `type-mismatch: New makes a bytes.Buffer in byValue, but the Get at .* wants a \*bytes.Buffer, so the assertion panics`
}}

func newDisagrees() { byValue.Put(byValue.Get().(*bytes.Buffer)) }

var headers = sync.Pool{New: func() any { return new([]byte) }}

func putDisagrees() {
	b := headers.Get().(*[]byte)
	headers.Put(*b) // want `type-mismatch: this puts a \[\]byte in headers`
}

var texts = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func assertionDisagrees() {
	if b, ok := texts.Get().(*strings.Builder); ok { // want `type-mismatch: texts never holds a \*strings.Builder.* wasted`
		b.Reset()
	}
}

type page []byte

func newPage() any { return make(page, 4096) }

type store struct{ pages sync.Pool }

func newStore() *store {
	s := new(store)
	s.pages.New = newPage
	return s
}

func (s *store) take() any  { return s.pages.Get() }
func (s *store) give(v any) { s.pages.Put(v) }

func (s *store) namedAndUnnamed() {
	p := s.take().(page)
	s.give([]byte(p)) // want `type-mismatch`
}

var empty sync.Pool

func noNew() {
	empty.Put(empty.Get().(*bytes.Buffer)) // want `type-mismatch: empty has no New`
}

func otherPackage(b *strings.Builder) {
	lend.Raw.Put(b)                       // want `type-mismatch`
	_ = lend.Raw.Get().(*strings.Builder) // want `type-mismatch`
	lend.Raw.Put(lend.Raw.Get().(*bytes.Buffer))
}

var writers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func interfaces(r *strings.Reader) {
	w := writers.Get().(io.Writer)
	writers.Put(w)
	writers.Put(new(strings.Builder))
	writers.Put(r) // want `type-mismatch`
}

var attempts int

var fallible = sync.Pool{New: func() any {
	switch attempts++; attempts {
	case 1:
		return io.EOF
	case 2:
		return new(strings.Reader)
	}
	return new(bytes.Buffer)
}}

func switched() {
	switch v := fallible.Get().(type) {
	case *bytes.Buffer:
		fallible.Put(v)
	case *strings.Reader:
		fallible.Put(v)
	}
}

var lazy sync.Pool

func checkedForNil() {
	if v := lazy.Get(); v != nil {
		lazy.Put(v.(*bytes.Buffer))
	}
}

type alias = bytes.Buffer

var aliased = sync.Pool{New: func() any { return new(alias) }}

func sameByAlias() { aliased.Put(aliased.Get().(*bytes.Buffer)) }

// One field, but a pool of a different type in each struct.
type general struct{ pool sync.Pool }

func newGeneral(create func() any) *general { return &general{sync.Pool{New: create}} }

func twoTypes(a, b *general) {
	a.pool.Put(a.pool.Get().(*bytes.Buffer))
	b.pool.Put(b.pool.Get().(*strings.Builder))
}

type typed[T any] struct{ pool sync.Pool }

func (p *typed[T]) init()    { p.pool.New = func() any { return new(T) } }
func (p *typed[T]) get() *T  { return p.pool.Get().(*T) }
func (p *typed[T]) put(v *T) { p.pool.Put(v) }

var primed sync.Pool

func primedByHand() {
	primed.Put(new(bytes.Buffer))
	_, _ = primed.Get().(*bytes.Buffer)
}
