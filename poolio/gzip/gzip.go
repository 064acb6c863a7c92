//go:build go1.26

// Package gzip is [compress/gzip] with pooled compressors and decompressors. Only
// the import changes: the names, the output and the errors are the same.
//
// A Writer borrows its memory at its first Write, Flush or Close. It gives it back
// at Close, at an error or at Reset. A Reader gives its memory back at the end of
// the stream or at an error. What is never given back is only garbage.
package gzip

import "compress/gzip"

// The levels of compression.
const (
	NoCompression      = gzip.NoCompression
	BestSpeed          = gzip.BestSpeed
	BestCompression    = gzip.BestCompression
	DefaultCompression = gzip.DefaultCompression
	HuffmanOnly        = gzip.HuffmanOnly
)

// The errors of a Reader. They are the standard package's own values.
var (
	ErrChecksum = gzip.ErrChecksum
	ErrHeader   = gzip.ErrHeader
)

// Header is [compress/gzip.Header].
type Header = gzip.Header
