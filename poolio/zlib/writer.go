//go:build go1.26

package zlib

import (
	"compress/zlib"
	"io"

	"github.com/repool-go/repool/poolio/internal/codec"
)

var compressors = (&codec.Compressors{
	New: func(dst io.Writer, level int, dict []byte) codec.Compressor {
		z, _ := zlib.NewWriterLevelDict(dst, level, dict)
		return z
	},
	AfterClose: func(end *codec.End, op codec.Op, p []byte) error {
		switch {
		case op == codec.Close: // the standard Writer writes its checksum again
			_, end.Err = end.Dst.Write(end.Trailer[:])
		case op == codec.Flush || len(p) > 0:
			end.Err = codec.ErrClosed
		}
		return end.Err
	},
}).Named("poolio/zlib.Writer")

// A Writer compresses what is written to it, as a [compress/zlib.Writer] does.
type Writer struct{ w codec.Writer }

// NewWriter returns a Writer to w at the default level. Close it to end the stream.
func NewWriter(w io.Writer) *Writer { return &Writer{codec.NewWriter(w, DefaultCompression, nil)} }

// NewWriterLevel is NewWriter with a level, from HuffmanOnly to BestCompression.
func NewWriterLevel(w io.Writer, level int) (*Writer, error) {
	return NewWriterLevelDict(w, level, nil)
}

// NewWriterLevelDict is NewWriterLevel with a dictionary, which may be nil.
func NewWriterLevelDict(w io.Writer, level int, dict []byte) (*Writer, error) {
	if !codec.ValidLevel(level) {
		_, err := zlib.NewWriterLevel(w, level)
		return nil, err
	}
	return &Writer{codec.NewWriter(w, level, dict)}, nil
}

// Write compresses p. Some of the output may wait for Flush or Close.
func (z *Writer) Write(p []byte) (n int, err error) { return z.w.Do(compressors, nil, codec.Write, p) }

// Flush writes enough that a reader can decompress all that was written so far.
func (z *Writer) Flush() error {
	_, err := z.w.Do(compressors, nil, codec.Flush, nil)
	return err
}

// Close ends the stream and gives the compressor back. It does not close the
// underlying writer.
func (z *Writer) Close() error {
	_, err := z.w.Do(compressors, nil, codec.Close, nil)
	return err
}

// Reset makes z a new Writer to w, with the same level and dictionary.
func (z *Writer) Reset(w io.Writer) { z.w.Reset(w) }
