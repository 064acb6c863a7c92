//go:build go1.26

package poolio

import (
	"io"
	"slices"

	"github.com/repool-go/repool"
)

var pieces = repool.Slices[byte]{Name: "poolio/ReadAll"}

// ReadAll is [io.ReadAll], and reuses the pieces that it reads into. The result is the
// caller's to keep.
//
// Neither side can tell the two apart: r is given zeroed slices of the same sizes, and the
// result has the same capacity.
func ReadAll(r io.Reader) ([]byte, error) {
	// A short input needs only its result.
	first, err := fillPiece(r, make([]byte, 0, 512))
	if err != nil {
		return first, withoutEOF(err)
	}
	return readRest(r, first)
}

func readRest(r io.Reader, first []byte) (all []byte, err error) {
	var room [32][]byte // for 200 MiB
	rest, size := room[:0], len(first)
	for next := 256; err == nil; next += next / 2 {
		whole := pieces.Make(allocated(next))
		var piece []byte
		piece, err = fillPiece(r, whole[:0:len(whole)])
		rest, size = append(rest, whole[:len(piece)]), size+len(piece)
	}
	all = append(slices.Grow([]byte(nil), size), first...)
	for _, piece := range rest {
		// A reader that failed may still hold its slice.
		if all = append(all, piece...); withoutEOF(err) == nil {
			pieces.Put(piece)
		}
	}
	return all, withoutEOF(err)
}

// fillPiece reads until there is an error, or less than a sixteenth of the piece is free.
func fillPiece(r io.Reader, piece []byte) ([]byte, error) {
	for {
		n, err := r.Read(piece[len(piece):cap(piece)])
		if piece = piece[:len(piece)+n]; err != nil || cap(piece)-len(piece) < cap(piece)/16 {
			return piece, err
		}
	}
}

// allocated returns the capacity that Go gives to a piece of io.ReadAll. That is a size class
// of its allocator, or whole pages.
func allocated(size int) int {
	const page = 8 << 10
	for _, class := range [...]int{256, 384, 576, 896, 1408, 2048, 3072, 4864, 6784, 10240, 16384, 24576} {
		if size <= class {
			return class
		}
	}
	return (size + page - 1) / page * page
}

func withoutEOF(err error) error {
	if err == io.EOF { //nolint:errorlint // as in package io
		return nil
	}
	return err
}
