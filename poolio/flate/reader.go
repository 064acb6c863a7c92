//go:build go1.26

package flate

import (
	"compress/flate"
	"io"

	"github.com/repool-go/repool/poolio/internal/codec"
)

var decompressors = (&codec.Decompressors{
	New:   flate.NewReader,
	Reset: func(f io.ReadCloser, src io.Reader, dict []byte) error { return f.(Resetter).Reset(src, dict) },
}).Named("poolio/flate.Reader")

// NewReader returns a reader that decompresses r. Unless r is an [io.ByteReader], it
// may read beyond the end of the stream. The result is also a [Resetter].
func NewReader(r io.Reader) io.ReadCloser { return NewReaderDict(r, nil) }

// NewReaderDict is NewReader with the dictionary that the writer had.
func NewReaderDict(r io.Reader, dict []byte) io.ReadCloser {
	f := new(reader)
	_ = f.Reset(r, dict) // there is no header that could be wrong
	return f
}

type reader struct{ r codec.Reader }

func (f *reader) Read(p []byte) (int, error)           { return f.r.Read(p) }
func (f *reader) Close() error                         { return f.r.Close() }
func (f *reader) Reset(r io.Reader, dict []byte) error { return f.r.Reset(decompressors, r, dict, nil) }
