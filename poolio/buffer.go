package poolio

import (
	"bytes"
	"io"
	"net"
	"strings"
	"unicode/utf8"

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
	// is nil, they come from the package's own pool, named "poolio/blocks".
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
		return bytes.Clone(q.head())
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
	if b.edit() != nil {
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
		panic("poolio: Buffer.Truncate out of range")
	default:
		b.edit().truncate(n)
	}
}

// Write appends p. The error is always nil.
func (b *Buffer) Write(p []byte) (int, error) {
	if !b.valid() {
		if len(p) == 0 && b.q == nil {
			return 0, nil
		}
		b.acquire(b.Pool)
	}
	if q := b.q; len(p) <= q.room() {
		copy(q.extend(len(p)), p)
	} else {
		spill(q, p)
	}
	return len(p), nil
}

// WriteString appends s. The error is always nil.
func (b *Buffer) WriteString(s string) (int, error) {
	if !b.valid() {
		if len(s) == 0 && b.q == nil {
			return 0, nil
		}
		b.acquire(b.Pool)
	}
	if q := b.q; len(s) <= q.room() {
		copy(q.extend(len(s)), s)
	} else {
		spill(q, s)
	}
	return len(s), nil
}

// WriteByte appends c. The error is always nil.
func (b *Buffer) WriteByte(c byte) error {
	if b.valid() && b.q.room() > 0 {
		b.q.extend(1)[0] = c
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

// ReadFrom appends what it reads from r, until [io.EOF] or another error. It does
// not return io.EOF. If r fails or panics, what it gave before stays in the Buffer.
// It panics if r changes the Buffer.
func (b *Buffer) ReadFrom(r io.Reader) (total int64, err error) {
	if !b.valid() {
		b.acquire(b.Pool)
	}
	q := b.lend()
	defer b.endLoan()
	for err == nil {
		space := q.cleanSpace(bytes.MinRead)
		var n int
		n, err = r.Read(space)
		if n < 0 || n > len(space) {
			panic("poolio: Read returned an invalid count")
		}
		q.extend(n)
		total += int64(n)
	}
	if err == io.EOF {
		err = nil
	}
	return total, err
}

// WriteTo moves the bytes to w, until there are none or w fails. What w did not
// take stays in the Buffer, also if w panics. It panics if w changes the Buffer.
//
// A TCP, Unix or UDP connection gets all blocks together, in one vectored write. Any
// other writer gets one Write for each block. If it takes each Write for a message,
// give it Bytes instead.
func (b *Buffer) WriteTo(w io.Writer) (total int64, err error) {
	if b.edit() == nil {
		return 0, nil
	}
	q := b.lend()
	defer b.endLoan()
	if !q.hasOneBlock() && takesVectors(w) {
		return writeVector(q, w)
	}
	for err == nil && q.len() > 0 {
		head := q.head()
		var n int
		n, err = w.Write(head)
		if n < 0 || n > len(head) {
			panic("poolio: Write returned an invalid count")
		}
		if n < len(head) && err == nil {
			err = io.ErrShortWrite
		}
		q.advance(n)
		total += int64(n)
	}
	return total, err
}

// takesVectors goes by the exact type. net.Buffers would also accept a type that
// embeds a connection, and bypass its Write.
func takesVectors(w io.Writer) bool {
	switch w.(type) {
	case *net.TCPConn, *net.UnixConn, *net.UDPConn:
		return true
	}
	return false
}

func writeVector(q *queue, conn io.Writer) (int64, error) {
	vector := make(net.Buffers, 0, len(q.full)-q.first+1)
	for p := range q.unread {
		vector = append(vector, p)
	}
	total, err := vector.WriteTo(conn)
	for left := int(total); left > 0; {
		n := min(left, len(q.head()))
		q.advance(n)
		left -= n
	}
	return total, err
}
