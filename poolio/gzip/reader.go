//go:build go1.26

package gzip

import (
	"compress/gzip"
	"io"

	"github.com/repool-go/repool/poolio/internal/codec"
)

var decompressors = (&codec.Decompressors{
	Header: "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff",
	New: func(src io.Reader) io.ReadCloser {
		z, _ := gzip.NewReader(src)
		return z
	},
	Reset: func(z io.ReadCloser, src io.Reader, _ []byte) error { return z.(*gzip.Reader).Reset(src) },
}).Named("poolio/gzip.Reader")

// A Reader decompresses what it reads, as a [compress/gzip.Reader] does.
type Reader struct {
	Header // of the first file in the stream; set by NewReader and Reset
	r      codec.Reader
}

// NewReader reads a header from r, and returns a Reader of what follows. Unless r is
// an [io.ByteReader], the Reader may read beyond the end of the stream.
func NewReader(r io.Reader) (*Reader, error) {
	var z Reader
	if err := z.Reset(r); err != nil {
		return nil, err
	}
	return &z, nil
}

// Reset makes z a new Reader of r.
func (z *Reader) Reset(r io.Reader) error { return z.r.Reset(decompressors, r, nil, &z.Header) }

// Multistream says whether to read on into the files that follow the first one,
// which is the default. See [compress/gzip.Reader.Multistream].
func (z *Reader) Multistream(ok bool) { z.r.Multistream(ok) }

// Read decompresses into p. When it returns an error, [io.EOF] included, it has
// given the decompressor back.
func (z *Reader) Read(p []byte) (int, error) { return z.r.Read(p) }

// Close returns the decompressor's error, if there was one. It does not close the
// underlying reader. As in the standard package, z can still be read afterwards.
func (z *Reader) Close() error { return z.r.Close() }
