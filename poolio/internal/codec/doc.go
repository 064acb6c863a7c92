//go:build go1.26

// Package codec lends the standard library's compressors and decompressors to the
// Writers and Readers of poolio's gzip, zlib and flate.
//
// What is borrowed belongs to a stream, which is a small value on the heap that is
// never pooled. Copies of a Writer or Reader share their stream, so all of them see
// that it has ended. Each call locks the stream, but never waits for it. So a Close
// from another goroutine, or from inside a call, cannot give back what is in use.
package codec

import "errors"

var errBusy = errors.New("poolio: two calls at once on one compressed stream")
