//go:build go1.26

// Package flate is [compress/flate] with pooled compressors and decompressors. Only
// the import changes: the names, the output and the errors are the same.
//
// A Writer borrows its memory at its first Write, Flush or Close. It gives it back
// at Close, at an error or at Reset. A reader gives its memory back at the end of
// the stream or at an error. What is never given back is only garbage.
package flate

import "compress/flate"

// The levels of compression.
const (
	NoCompression      = flate.NoCompression
	BestSpeed          = flate.BestSpeed
	BestCompression    = flate.BestCompression
	DefaultCompression = flate.DefaultCompression
	HuffmanOnly        = flate.HuffmanOnly
)

type (
	// Reader is [compress/flate.Reader]: an input that needs no buffer.
	Reader = flate.Reader

	// Resetter is [compress/flate.Resetter]. The readers of this package implement it.
	Resetter = flate.Resetter

	// CorruptInputError is [compress/flate.CorruptInputError].
	CorruptInputError = flate.CorruptInputError

	// InternalError is [compress/flate.InternalError].
	InternalError = flate.InternalError

	// ReadError is [compress/flate.ReadError].
	//
	// Deprecated: nothing returns it.
	ReadError = flate.ReadError //nolint:staticcheck // part of the standard API

	// WriteError is [compress/flate.WriteError].
	//
	// Deprecated: nothing returns it.
	WriteError = flate.WriteError //nolint:staticcheck // part of the standard API
)
