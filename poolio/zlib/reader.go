//go:build go1.26

package zlib

import (
	"compress/zlib"
	"io"

	"github.com/repool-go/repool/poolio/internal/codec"
)

var decompressors = (&codec.Decompressors{
	Header: "\x78\x9c",
	New: func(src io.Reader) io.ReadCloser {
		z, _ := zlib.NewReader(src)
		return z
	},
	Reset:           func(z io.ReadCloser, src io.Reader, dict []byte) error { return z.(Resetter).Reset(src, dict) },
	NeedsDictionary: func(start [2]byte) bool { return start[1]&0x20 != 0 }, // FDICT, in RFC 1950
	EndAfterClose:   io.ErrUnexpectedEOF,                                    // the standard reader looks for a second checksum
}).Named("poolio/zlib.Reader")

// NewReader reads a header from r, and returns a reader of what follows. Unless r is
// an [io.ByteReader], it may read beyond the end of the stream. The result is also a
// [Resetter].
func NewReader(r io.Reader) (io.ReadCloser, error) { return NewReaderDict(r, nil) }

// NewReaderDict is NewReader with a dictionary. If the stream asks for another one,
// the error is [ErrDictionary].
func NewReaderDict(r io.Reader, dict []byte) (io.ReadCloser, error) {
	z := new(reader)
	if err := z.Reset(r, dict); err != nil {
		return nil, err
	}
	return z, nil
}

type reader struct{ r codec.Reader }

func (z *reader) Read(p []byte) (int, error)           { return z.r.Read(p) }
func (z *reader) Close() error                         { return z.r.Close() }
func (z *reader) Reset(r io.Reader, dict []byte) error { return z.r.Reset(decompressors, r, dict, nil) }
