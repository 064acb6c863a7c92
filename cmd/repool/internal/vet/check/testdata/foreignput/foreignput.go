package foreignput

import (
	"bufio"
	"bytes"
	"io"
	"sync"
	"unsafe"

	"github.com/repool-go/repool"

	"shapes/lend"
)

var slabs repool.Slices[byte]

// A Writer queues small writes as copies, and large ones as they are.
type Writer struct{ queue chan []byte }

func (w *Writer) Write(p []byte) (int, error) {
	if len(p) < 512 {
		p = append(slabs.Get(0), p...)
	}
	w.queue <- p
	return len(p), nil
}

func (w *Writer) drain(to io.Writer) {
	for b := range w.queue {
		to.Write(b)
		slabs.Put(b) // want `foreign-put: slabs.Put\(b\) may pool the memory that a caller lent to Write as p`
	}
}

type Reader struct{ buf *bytes.Buffer }

func NewReader(data []byte) *Reader { return &Reader{bytes.NewBuffer(data)} }

func (r *Reader) Finish() {
	if r.buf != nil {
		lend.Put(r.buf) // want `foreign-put: .* lent to NewReader as data`
	}
}

// A Frame knows whose memory it has.
type Frame struct {
	data   []byte
	pooled bool
}

func Wrap(data []byte) *Frame { return &Frame{data: data} }
func Copy(data []byte) *Frame { return &Frame{append(slabs.Get(0), data...), true} }

func (f *Frame) Finish() {
	if f.pooled {
		slabs.Put(f.data)
	}
}

// Send takes ownership of b.
func Send(b []byte) { slabs.Put(b) }

func Release(b []byte) { slabs.Put(b) }

type Message struct{ Payload []byte }

func Deliver(to io.Writer, m *Message) {
	to.Write(m.Payload)
	slabs.Put(m.Payload) // want `foreign-put: .* lent to Deliver as m.Payload`
}

var readers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

func FirstByte(r io.Reader) (byte, error) {
	br, ok := r.(*bufio.Reader)
	if !ok {
		br = readers.Get().(*bufio.Reader)
		br.Reset(r)
	}
	defer readers.Put(br) // want `foreign-put: .* lent to FirstByte as r`
	return br.ReadByte()
}

func FirstByteOfOwn(r io.Reader) (byte, error) {
	br, ok := r.(*bufio.Reader)
	if !ok {
		br = readers.Get().(*bufio.Reader)
		br.Reset(r)
		defer readers.Put(br)
	}
	return br.ReadByte()
}

var null = []byte("null")

type encoder interface{ encode() []byte }

type nothing struct{}

func (nothing) encode() []byte { return null }

func recycle(b []byte) { slabs.Put(b[:0]) }

func emit(to io.Writer, e encoder) {
	b := e.encode()
	to.Write(b)
	recycle(b) // want `foreign-put: recycle\(b\) may pool the package-level variable null`
}

func ofString(s string) {
	slabs.Put(unsafe.Slice(unsafe.StringData(s), len(s))) // want `the bytes of a string`
}

func ofScanner(lines *bufio.Scanner) {
	for lines.Scan() {
		lend.PutPacket(lines.Bytes()) // want `the buffer of a bufio.Scanner`
	}
}

type parser struct {
	scratch []byte // the next user appends to it
	input   []byte // it is only read
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func Parse(text []byte) {
	p := parsers.Get().(*parser)
	p.scratch = text
	parsers.Put(p) // want `foreign-put: .* lent to Parse as text`
}

func ParseString(text string, input []byte) {
	p := parsers.Get().(*parser)
	p.scratch, p.input = append(p.scratch[:0], text...), input
	p.release()
}

func (p *parser) release() { parsers.Put(p) }

var first [4096]byte

func init() { slabs.Put(first[:]) }

// AppendName appends to dst, which is the pool's only when label calls it.
func AppendName(dst []byte, name string) []byte {
	if name == "" {
		return dst
	}
	return append(dst, name...)
}

func named(dst []byte) []byte { return AppendName(dst, "name") }

func label() { slabs.Put(named(slabs.Get(0))) }

type (
	Event   struct{ name string }
	Options struct{ depth int }
)

var events, options repool.Pool[any]

func NewEvent() *Event { return events.Get().(*Event) }
func Log(e *Event)     { events.Put(e) }

func Run(o *Options) {
	if o == nil {
		o = options.Get().(*Options)
	}
	options.Put(o) // want `foreign-put: .* lent to Run as o`
}

func Overlay(text []byte) {
	b := lend.Get()
	*b = *bytes.NewBuffer(text)
	lend.Put(b) // want `foreign-put: .* lent to Overlay as text`
}

type cache map[string]*bytes.Buffer

func (c cache) load(key string) *bytes.Buffer {
	if b, ok := c[key]; ok {
		return b
	}
	return lend.Get()
}

func (c cache) use(key string) {
	lend.Put(c.load(key)) // want `foreign-put: .* what the map at foreignput.go:\d+ still holds`
}

func (c cache) evict(key string) {
	b := c.load(key)
	delete(c, key)
	lend.Put(b)
}
