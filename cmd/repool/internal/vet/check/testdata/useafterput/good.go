package useafterput

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/repool-go/repool"

	"shapes/lend"
)

func copiedFirst() (string, int) {
	b := lend.Get()
	s, data := b.String(), b.Bytes()
	lend.Put(b)
	return s, len(data)
}

func freshEachIteration(lines []string) {
	for _, line := range lines {
		b := lend.Get()
		b.WriteString(line)
		lend.Put(b)
	}
}

func replacedWhenFull(lines iter.Seq[string]) {
	b := lend.Get()
	for line := range lines {
		if b.WriteString(line); b.Len() > 100 {
			lend.Put(b)
			b = lend.Get()
		}
	}
	lend.Put(b)
}

func sameCondition(n int) {
	b := lend.Get()
	if n > 3 {
		lend.Put(b)
	}
	if n <= 3 {
		b.WriteByte(0)
	}
}

func exclusiveCases(mode int) {
	b := lend.Get()
	if mode == 1 {
		lend.Put(b)
	}
	if mode == 2 {
		b.WriteByte(0)
	}
}

func setToNil(done bool) {
	b := lend.Get()
	if done {
		lend.Put(b)
		b = nil
	}
	if b != nil {
		b.WriteByte(0)
	}
}

func deferredInOrder(w io.Writer) {
	b := lend.Get()
	defer lend.Put(b)
	bw := bufio.NewWriter(b)
	defer bw.Flush()
	bw.WriteByte(0)
}

func rewrapped(w io.Writer) {
	b := lend.Get()
	bw := bufio.NewWriter(b)
	lend.Put(b)
	bw.Reset(w)
	bw.Flush()
}

func borrowedField() string {
	m := lend.NewMessage()
	peer := m.Peer
	m.Release()
	return peer.Name
}

func detachedField(w io.Writer) {
	m := lend.NewMessage()
	body := m.Body
	m.Body = nil
	m.Release()
	w.Write(body)
}

func counted(s *lend.Shared) int {
	s.Ref()
	s.Unref()
	return len(s.Data)
}

func afterSuccess(w io.Writer) {
	b := lend.Get()
	if sendOrDrop(w, b) != nil {
		return
	}
	b.Reset()
	lend.Put(b)
}

func (s *session) renew() { s.buf = lend.Get() }

func (s *session) renewed() int {
	s.drop()
	s.renew()
	return s.size()
}

func finish(b *bytes.Buffer, recycle bool) {
	if recycle {
		lend.Put(b)
	}
}

func toldNotTo() {
	b := lend.Get()
	finish(b, false)
	b.Reset()
}

func compared(other *bytes.Buffer) bool {
	b := lend.Get()
	lend.Put(b)
	return b == other
}

var builders = sync.Pool{New: func() any { return new(strings.Builder) }}

// A Builder's Reset lets go of its bytes.
func builderString() bool {
	b := builders.Get().(*strings.Builder)
	b.WriteString("x")
	s := b.String()
	b.Reset()
	builders.Put(b)
	return s == "x"
}

func grow(b []byte) []byte {
	if len(b) < cap(b) {
		return b
	}
	larger := slabs.Get(2 * cap(b))
	copy(larger, b)
	slabs.Put(b)
	return larger[:len(b)]
}

func growing(n int) {
	b := slabs.Get(8)
	for range n {
		b = append(grow(b), 0)
	}
	slabs.Put(b)
}

type row struct{ cells []string }

var rows = repool.Pool[*row]{
	New:   func() *row { return &row{cells: make([]string, 0, 8)} },
	Reset: func(r *row) { r.cells = nil },
}

func detachedByHook() string {
	r := rows.Get()
	cells := r.cells
	rows.Put(r)
	return cells[0]
}

var values repool.Pool[point]

func plainValue() int {
	p := values.Get()
	values.Put(p)
	return p.x
}

func batchIsTheCallers() {
	batch := make([]*point, 8)
	for range 3 {
		points.GetMany(batch)
		batch[0].x = 1
		points.PutMany(batch)
	}
}

type queue interface {
	Get() *point
	Put(*point)
}

func notAPool(q queue, p *point) int {
	q.Put(p)
	return p.x
}

func exclusiveErrors(r io.Reader) {
	b := lend.Get()
	_, err := b.ReadFrom(r)
	if errors.Is(err, io.EOF) {
		lend.Put(b)
	}
	if err == nil {
		b.Reset()
	}
}

func exclusiveLengths(list []int) {
	b := lend.Get()
	if len(list) == 0 {
		lend.Put(b)
	}
	if len(list) > 0 {
		b.Reset()
	}
}

func putOnLastIteration(list []byte) {
	b := lend.Get()
	for i, c := range list {
		b.WriteByte(c)
		if i == len(list)-1 {
			lend.Put(b)
		}
	}
}

type sticky struct {
	buf  *bytes.Buffer
	keep bool
}

func (s *sticky) reset() {
	if !s.keep {
		lend.Put(s.buf)
		s.buf = nil
	}
}

func flagOutOfSight(use func(*sticky)) {
	b := lend.Get()
	s := &sticky{buf: b, keep: true}
	use(s)
	s.reset()
	b.Reset()
}

func lendOrGive(give bool, use func(*bytes.Buffer)) {
	b := lend.Get()
	use(b)
	if !give {
		lend.Put(b)
	}
}

func given() {
	var kept *bytes.Buffer
	lendOrGive(true, func(b *bytes.Buffer) { kept = b })
	kept.Reset()
}
