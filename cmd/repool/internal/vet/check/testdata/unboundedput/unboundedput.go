package unboundedput

import (
	"bufio"
	"bytes"
	"io"
	"math/bits"
	"sync"

	"github.com/repool-go/repool"

	"shapes/lend"
)

func buffer(p *sync.Pool, b *bytes.Buffer) {
	b.Reset()
	p.Put(b) // want `unbounded-put: p.Put\(b\) keeps a \*bytes.Buffer at any size`
}

func emptinessIsNoLimit(p *sync.Pool, b *bytes.Buffer) {
	if b.Len() > 0 {
		b.Reset()
	}
	p.Put(b) // want `unbounded-put`
}

func limited(p *sync.Pool, b *bytes.Buffer) {
	if b.Cap() <= 1<<16 {
		p.Put(b)
	}
}

func tooLarge(b *bytes.Buffer) bool { return b.Cap() > 1<<16 }

func limitedByHelper(p *sync.Pool, b *bytes.Buffer) {
	if !tooLarge(b) {
		p.Put(b)
	}
}

func stow(p *sync.Pool, b *bytes.Buffer) { p.Put(b) }

func limitedByCaller(p *sync.Pool, b *bytes.Buffer) {
	if b.Cap() < 4096 {
		stow(p, b)
	}
}

func appended(p *sync.Pool, s string) {
	b := p.Get().(*[]byte)
	*b = append((*b)[:0], s...)
	p.Put(b) // want `unbounded-put`
}

func remadeToFit(p *sync.Pool, n int) {
	b := p.Get().(*[]int)
	if cap(*b) < n {
		*b = make([]int, n)
	}
	p.Put(b) // want `unbounded-put`
}

func fixedSize(p *sync.Pool, r io.Reader) (all []byte) {
	b := p.Get().(*[]byte)
	n, _ := r.Read(*b)
	all = append(all, (*b)[:n]...)
	p.Put(b)
	return all
}

func fixedWriter(p *sync.Pool, w *bufio.Writer) { p.Put(w) }

var classes [20]sync.Pool

func classed(b *bytes.Buffer) { classes[bits.Len(uint(b.Cap()))].Put(b) }

type encoder struct {
	bytes.Buffer
	depth int
}

func embedded(p *sync.Pool, e *encoder) {
	p.Put(e) // want `unbounded-put: .* field Buffer`
}

type batch struct{ ids []int }

func (b *batch) add(id int) { b.ids = append(b.ids, id) }

func field(p *sync.Pool, b *batch) {
	b.ids = b.ids[:0]
	p.Put(b) // want `unbounded-put: .* field ids`
}

func fieldDropped(p *sync.Pool, b *batch) {
	b.ids = nil
	p.Put(b)
}

func structZeroed(p *sync.Pool, b *batch) {
	*b = batch{}
	p.Put(b)
}

func generic(p *lend.Of[*bytes.Buffer], b *bytes.Buffer) {
	p.Put(b) // want `unbounded-put`
}

var (
	plain    repool.Pool[*bytes.Buffer]
	choosy   = repool.Pool[*bytes.Buffer]{Keep: func(b *bytes.Buffer) bool { return b.Cap() < 4096 }}
	budgeted = repool.Pool[*bytes.Buffer]{Size: (*bytes.Buffer).Cap, Budget: repool.NewBudget(1 << 20)}
	learning repool.Buffers
)

func library() {
	plain.Put(plain.Get()) // want `unbounded-put`
	choosy.Put(choosy.Get())
	budgeted.Put(budgeted.Get())
	learning.Put(learning.Get())
}

func throughLocal() {
	l := plain.Local()
	defer l.Flush()
	l.Put(l.Get()) // want `unbounded-put`
}
