//go:build go1.26

package poolio

import (
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/repool-go/repool"
)

// A Buffer is a queue of bytes in pooled blocks. It never moves what it holds, and
// gives each block back as soon as it has been read. Call Reset if you may not read
// it to the end; if you forget, the blocks are only garbage.
//
// The zero value is ready. As with a [bytes.Buffer], nothing else may use a Buffer
// while one goroutine changes it. Do not copy a Buffer that holds bytes: the
// methods of the copy panic.
type Buffer struct {
	// Pool is where the blocks come from. Set it for a Budget, or for Wipe. If it
	// is nil, they come from the package's own pool, named "poolio/blocks". Set
	// it only while the Buffer is empty.
	Pool *repool.Slices[byte]

	claim // to a queue, while there are bytes
}

// Len returns the number of unread bytes.
func (b *Buffer) Len() int {
	if q := b.view(); q != nil {
		return q.len()
	}
	return 0
}

// Bytes returns a copy of the unread bytes, which is the caller's to keep. It
// returns nil if there are none.
func (b *Buffer) Bytes() []byte {
	q := b.view()
	if q == nil {
		return nil
	}
	if q.hasOneBlock() {
		head := q.head()
		all := make([]byte, len(head))
		copy(all, head) // right after make, so that the compiler does not zero it first
		return all
	}
	all := make([]byte, 0, q.len())
	for p := range q.unread {
		all = append(all, p...)
	}
	return all
}

// String returns the unread bytes as a string, or "<nil>" for a nil pointer.
func (b *Buffer) String() string {
	if b == nil {
		return "<nil>"
	}
	q := b.view()
	if q == nil {
		return ""
	}
	var all strings.Builder
	all.Grow(q.len())
	for p := range q.unread {
		all.Write(p)
	}
	return all.String()
}

// Reset empties the Buffer and gives every block back. The Buffer stays usable.
func (b *Buffer) Reset() {
	if b.q != nil {
		b.release()
	}
}

// Truncate keeps the first n unread bytes, and drops the rest. It panics if n is
// negative or greater than Len.
func (b *Buffer) Truncate(n int) {
	switch {
	case n == 0:
		b.Reset()
	case n < 0 || n > b.Len():
		panic("bytes.Buffer: truncation out of range") // a program that recovers sees no difference
	default:
		b.edit().truncate(n)
	}
}

// Write appends p. The error is always nil.
func (b *Buffer) Write(p []byte) (int, error) {
	switch q := b.q; {
	case q == nil && b.Pool == nil && 0 < len(p) && len(p) <= smallBlock: // a short message begins
		q = queues.Get()
		b.hold(q)
		q.tail, q.offset, q.clean = q.tail[:len(p)], 0, false
		copy(q.small[:], p)
	case q == nil && b.Pool == nil && 0 < len(p) && len(p) <= mediumBlock:
		q = mediumQueues.Get()
		b.hold(q)
		q.tail, q.offset, q.clean = q.tail[:len(p)], 0, false
		copy(q.medium[:], p)
	case b.valid() && len(p) <= q.room():
		end := len(q.tail)
		q.extend(len(p))
		copy(q.tail[end:], p)
	default:
		b.writeSlow(p)
	}
	return len(p), nil
}

// writeSlow is Write for every case.
func (b *Buffer) writeSlow(p []byte) {
	if b.edit() == nil {
		if len(p) == 0 {
			return
		}
		b.hold(queues.Get().begin(b.Pool))
	}
	b.q.write(p)
}

// WriteString appends s. The error is always nil.
func (b *Buffer) WriteString(s string) (int, error) {
	return b.Write(unsafe.Slice(unsafe.StringData(s), len(s))) // Write only reads it
}

// WriteByte appends c. The error is always nil.
func (b *Buffer) WriteByte(c byte) error {
	if q := b.q; b.valid() && len(q.tail) < cap(q.tail) {
		q.tail = append(q.tail, c)
		return nil
	}
	_, err := b.Write([]byte{c})
	return err
}

// WriteRune appends the UTF-8 encoding of r, and returns its length. The error is
// always nil.
func (b *Buffer) WriteRune(r rune) (int, error) {
	if uint32(r) < utf8.RuneSelf {
		return 1, b.WriteByte(byte(r))
	}
	var encoded [utf8.UTFMax]byte
	return b.Write(utf8.AppendRune(encoded[:0], r))
}

// Read moves up to len(p) bytes into p. If the Buffer is empty and p is not, the
// error is [io.EOF].
func (b *Buffer) Read(p []byte) (n int, err error) {
	q := b.edit()
	if q == nil {
		if len(p) == 0 {
			return 0, nil
		}
		return 0, io.EOF
	}
	for n < len(p) {
		copied := copy(p[n:], q.head())
		n += copied
		if q.advance(copied); q.len() == 0 {
			b.release()
			break
		}
	}
	return n, nil
}

// ReadByte removes and returns the next byte. If there is none, the error is
// [io.EOF].
func (b *Buffer) ReadByte() (byte, error) {
	if b.valid() {
		if head := b.q.head(); len(head) > 1 {
			b.q.offset++
			return head[0], nil
		}
	}
	var c [1]byte
	_, err := b.Read(c[:])
	return c[0], err
}
