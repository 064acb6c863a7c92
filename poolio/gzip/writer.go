//go:build go1.26

package gzip

import (
	"compress/gzip"
	"io"

	"github.com/repool-go/repool/poolio/internal/codec"
)

var compressors = (&codec.Compressors{
	New: func(dst io.Writer, level int, _ []byte) codec.Compressor {
		z, _ := gzip.NewWriterLevel(dst, level)
		return z
	},
	AfterClose: func(end *codec.End, op codec.Op, _ []byte) error {
		if op == codec.Write {
			end.Err = codec.ErrClosed
		}
		return end.Err
	},
}).Named("poolio/gzip.Writer")

// newHeader is the Header of a new Writer.
var newHeader = gzip.NewWriter(nil).Header

// A Writer compresses what is written to it, as a [compress/gzip.Writer] does.
type Writer struct {
	Header // set it before the first Write, Flush or Close
	w      codec.Writer
}

// NewWriter returns a Writer to w at the default level. Close it to end the stream.
func NewWriter(w io.Writer) *Writer {
	return &Writer{newHeader, codec.NewWriter(w, DefaultCompression, nil)}
}

// NewWriterLevel is NewWriter with a level, from HuffmanOnly to BestCompression.
func NewWriterLevel(w io.Writer, level int) (*Writer, error) {
	if !codec.ValidLevel(level) {
		_, err := gzip.NewWriterLevel(w, level)
		return nil, err
	}
	return &Writer{newHeader, codec.NewWriter(w, level, nil)}, nil
}

// Write compresses p. Some of the output may wait for Flush or Close.
func (z *Writer) Write(p []byte) (int, error) { return z.do(codec.Write, p) }

// Flush writes enough that a reader can decompress all that was written so far.
func (z *Writer) Flush() error {
	_, err := z.do(codec.Flush, nil)
	return err
}

// Close ends the stream and gives the compressor back. It does not close the
// underlying writer.
func (z *Writer) Close() error {
	_, err := z.do(codec.Close, nil)
	return err
}

// Reset makes z a new Writer to w, at the same level.
func (z *Writer) Reset(w io.Writer) {
	z.Header = newHeader
	z.w.Reset(w)
}

func (z *Writer) do(op codec.Op, p []byte) (int, error) { return z.w.Do(compressors, &z.Header, op, p) }
