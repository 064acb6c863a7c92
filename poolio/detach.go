//go:build go1.26

package poolio

import (
	"errors"
	"io"
	"sync"
)

// Detach moves the unread bytes into a body for an HTTP request, and leaves the
// Buffer empty and usable.
//
// net/http may still read a body after Do has returned, and may close it on another
// goroutine. Both are safe with this one: its Read and Close may run at the same
// time. Close gives the blocks back, and a later Read returns an error.
//
// net/http cannot see the length of the body. Call Len before Detach, and set the
// request's ContentLength. Nor can it send the body twice, as it must after a 307 or
// 308 redirect.
func (b *Buffer) Detach() io.ReadCloser {
	detached := new(body)
	if b.edit() != nil {
		detached.rest.hold(b.drop())
	}
	return detached
}

// errClosed is not io.EOF, so that a part of a body is never taken for all of it.
var errClosed = errors.New("poolio: read from a closed body")

type body struct {
	mu     sync.Mutex
	rest   Buffer
	closed bool
}

func (b *body) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return 0, errClosed
	}
	return b.rest.Read(p)
}

func (b *body) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.rest.Reset()
	return nil
}
