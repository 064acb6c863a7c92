//go:build go1.26

package poolio

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/repool-go/repool/poolio/internal/detached"
)

// Detach moves the unread bytes into a reader, and leaves the Buffer empty and usable.
// The reader's Read and Close may run at the same time, on any goroutine. Close gives
// the blocks back, and a later Read returns an error.
//
// For the body of an HTTP request, use [github.com/repool-go/repool/poolio/httpreq.New].
// net/http cannot see this reader's length, nor send it again after a redirect.
func (b *Buffer) Detach() io.ReadCloser {
	moved := new(body)
	if b.edit() != nil {
		moved.rest.hold(b.drop())
	}
	return moved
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

// Blocks is part of detached.Body.
func (b *body) Blocks() detached.Blocks {
	b.mu.Lock()
	defer b.mu.Unlock()
	if q := b.rest.view(); q != nil {
		return slices.Collect(q.unread)
	}
	return nil
}

func (b *body) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.rest.Reset()
	return nil
}
