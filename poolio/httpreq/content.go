//go:build go1.26

package httpreq

import (
	"errors"
	"io"
	"sync"

	"github.com/repool-go/repool/poolio/internal/detached"
)

// These are not io.EOF, so that a part of a body is never taken for all of it.
var (
	errReleased = errors.New("httpreq: the request's body has been released")
	errClosed   = errors.New("httpreq: read from a closed body")
)

// A content is the bytes that all bodies of one request read. Its blocks go back
// when it has been released and no body is open.
type content struct {
	mu       sync.Mutex // guards the rest, and each body
	owner    detached.Body
	blocks   detached.Blocks
	bodies   int
	released bool
}

func newContent(owner detached.Body) *content { return &content{owner: owner, blocks: owner.Blocks()} }

func (c *content) open() (io.ReadCloser, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.released {
		return nil, errReleased
	}
	c.bodies++
	return &body{content: c}, nil
}

func (c *content) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.released = true
	c.freeIfUnused()
}

func (c *content) freeIfUnused() {
	if c.released && c.bodies == 0 {
		c.blocks = nil
		_ = c.owner.Close() // it cannot fail, and may be repeated
	}
}

// A body's Read and Close may run at the same time, as net/http needs.
type body struct {
	content       *content
	block, offset int
	closed        bool
}

func (b *body) Read(p []byte) (n int, err error) {
	c := b.content
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case b.closed:
		return 0, errClosed
	case b.block == len(c.blocks):
		return 0, io.EOF
	}
	for n < len(p) && b.block < len(c.blocks) {
		copied := copy(p[n:], c.blocks[b.block][b.offset:])
		n += copied
		if b.offset += copied; b.offset == len(c.blocks[b.block]) {
			b.block, b.offset = b.block+1, 0
		}
	}
	return n, nil
}

func (b *body) Close() error {
	c := b.content
	c.mu.Lock()
	defer c.mu.Unlock()
	if !b.closed {
		b.closed = true
		c.bodies--
		c.freeIfUnused()
	}
	return nil
}
