package neverget

import (
	"bytes"
	"sync"

	"github.com/repool-go/repool"

	"shapes/lend"
)

func newBuffer() any { return new(bytes.Buffer) }

var skipped = sync.Pool{New: newBuffer}

func borrow() *bytes.Buffer {
	return skipped.New().(*bytes.Buffer) // want `never-get: skipped.New\(\) makes a new value each time`
}

func giveBack(b *bytes.Buffer) { skipped.Put(b) }

func Use() { giveBack(borrow()) }

func Imported() *bytes.Buffer { return lend.Raw.New().(*bytes.Buffer) } // want `never-get`

type Server struct{ typed repool.Pool[*bytes.Buffer] }

func (s *Server) Right() { s.typed.Put(s.typed.Get()) }

func (s *Server) Wrong() {
	b := s.typed.New() // want `never-get`
	b.WriteByte(1)
	s.typed.Put(b)
}

var onlyFilled = sync.Pool{New: newBuffer}

func MadeByHand() {
	b := newBuffer().(*bytes.Buffer)
	onlyFilled.Put(b) // want `never-get: values are put in onlyFilled and never taken out`
}

// A Wrapper has a New of its own.
type Wrapper struct {
	New  func() *bytes.Buffer
	idle sync.Pool
}

func (w *Wrapper) Get() *bytes.Buffer {
	if b, ok := w.idle.Get().(*bytes.Buffer); ok {
		return b
	}
	return w.miss()
}

func (w *Wrapper) miss() *bytes.Buffer { return w.New() }
func (w *Wrapper) Put(b *bytes.Buffer) { w.idle.Put(b) }

func (w *Wrapper) Fill(n int) {
	for range n {
		w.Put(w.New())
	}
}

func PastTheWrapper(w *Wrapper) *bytes.Buffer { return w.New() } // want `never-get`
