//go:build go1.26

package codec

import (
	"bufio"
	"compress/flate"
	"io"
	"slices"
)

// A source stands between a pooled decoder and its user's reader.
type source struct {
	io.Reader
	io.ByteReader // nil if the decoder reads through a buffer

	// failed means that a Read failed or panicked. It may have left a goroutine that still
	// writes to the decoder's buffer, so the decoder must never serve another user.
	failed bool
}

// Read hides the bytes that an earlier user may have left in p.
func (s *source) Read(p []byte) (int, error) {
	clear(p)
	before := s.failed
	s.failed = true
	n, err := s.Reader.Read(slices.Clip(p))
	s.failed = before || err != nil && err != io.EOF
	return n, err
}

// A bufferedSource saves an indirect call for each byte, which is a tenth of the time.
type bufferedSource struct {
	*bufio.Reader
	source *source // over the same Reader
}

func (s *bufferedSource) Read(p []byte) (int, error) { return s.source.Read(p) }

// A peeked is a stream whose first bytes have been read. It gives them once more.
type peeked struct {
	flate.Reader
	bytes [2]byte
	err   error
	given bool
}

func readStart(src flate.Reader) *peeked {
	s := &peeked{Reader: src}
	_, s.err = io.ReadFull(src, s.bytes[:])
	return s
}

// Read relies on a first call for just those bytes, which is how zlib reads its header.
func (s *peeked) Read(p []byte) (int, error) {
	switch {
	case s.err != nil:
		return 0, s.err
	case s.given:
		return s.Reader.Read(p)
	}
	s.given = true
	return copy(p, s.bytes[:]), nil
}
