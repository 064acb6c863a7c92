//go:build go1.26

package poolio

import (
	"bytes"
	"io"
	"net"
	"slices"
)

// ReadFrom appends what it reads from r, until [io.EOF] or another error. It does
// not return io.EOF. If r fails or panics, what it gave before stays in the Buffer.
// It panics if r changes the Buffer.
func (b *Buffer) ReadFrom(r io.Reader) (total int64, err error) {
	if b.edit() == nil {
		b.hold(queues.Get().begin(b.Pool))
	}
	q, ended := b.lend(), false
	defer func() {
		if !ended {
			q.replace(&q.tail)
		}
		b.endLoan()
	}()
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
	if ended = err == io.EOF; ended {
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
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	if !b.valid() || b.q.grown || b.q.offset != 0 {
		return b.writeBlocks(w)
	}

	// A message in the queue's own block. Through writeBlocks it would take a fifth longer.
	q := b.lend()
	defer func() {
		if b.q != nil {
			q.replace(&q.tail)
			b.endLoan()
		}
	}()
	n, err := w.Write(slices.Clip(q.tail))
	switch {
	case n != len(q.tail) || err != nil:
		err = shortWrite(n, len(q.tail), err)
		q.offset = n
	case q.medium == nil:
		queues.Put(b.drop())
	default:
		mediumQueues.Put(b.drop())
	}
	return int64(n), err
}

// writeBlocks is WriteTo for every case.
func (b *Buffer) writeBlocks(w io.Writer) (total int64, err error) {
	if b.edit() == nil {
		return 0, nil
	}
	q := b.lend()
	defer b.endLoan()
	if !q.hasOneBlock() && takesVectors(w) {
		return writeVector(q, w)
	}
	for err == nil && q.len() > 0 {
		var n int
		n, err = writeHead(q, w)
		q.advance(n)
		total += int64(n)
	}
	return total, err
}

// writeHead makes one Write, of the oldest block.
func writeHead(q *queue, w io.Writer) (n int, err error) {
	head, taken := q.head(), false
	defer func() {
		if !taken {
			q.replace(q.oldest())
		}
	}()
	n, err = w.Write(head)
	if taken = n == len(head) && err == nil; !taken {
		err = shortWrite(n, len(head), err)
	}
	return n, err
}

// shortWrite returns the error of a Write that failed, or did not take exactly want bytes.
func shortWrite(n, want int, err error) error {
	if n < 0 || n > want {
		panic("poolio: Write returned an invalid count")
	}
	if err == nil {
		return io.ErrShortWrite
	}
	return err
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
	vector := make(net.Buffers, 0, len(q.full)-int(q.first)+1)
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
