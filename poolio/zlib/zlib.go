//go:build go1.26

// Package zlib is [compress/zlib] with pooled compressors and decompressors. Only
// the import changes: the names, the output and the errors are the same.
//
// A Writer borrows its memory at its first Write, Flush or Close. It gives it back
// at Close, at an error or at Reset. A reader gives its memory back at the end of
// the stream or at an error. What is never given back is only garbage.
package zlib

import "compress/zlib"

// The levels of compression.
const (
	NoCompression      = zlib.NoCompression
	BestSpeed          = zlib.BestSpeed
	BestCompression    = zlib.BestCompression
	DefaultCompression = zlib.DefaultCompression
	HuffmanOnly        = zlib.HuffmanOnly
)

// The errors of a reader. They are the standard package's own values.
var (
	ErrChecksum   = zlib.ErrChecksum
	ErrDictionary = zlib.ErrDictionary
	ErrHeader     = zlib.ErrHeader
)

// Resetter is [compress/zlib.Resetter]. The readers of this package implement it.
type Resetter = zlib.Resetter
