//go:build go1.26

// Package detached lets package httpreq read a detached Buffer more than once.
// Users cannot name these types, so they cannot reach the pooled memory.
package detached

import "io"

// A Body is the result of a Buffer's Detach.
type Body interface {
	io.Closer

	// Blocks returns the unread bytes. They are valid until the next Read or Close.
	Blocks() Blocks
}

// Blocks are bytes in pieces.
type Blocks [][]byte
