//go:build go1.26

package flate

import (
	"compress/flate"
	"io"

	"github.com/repool-go/repool/poolio/internal/codec"
)

var compressors = (&codec.Compressors{
	New: func(dst io.Writer, level int, dict []byte) codec.Compressor {
		w, _ := flate.NewWriterDict(dst, level, dict)
		return w
	},
	AfterClose: func(_ *codec.End, op codec.Op, _ []byte) error {
		if op == codec.Close {
			return nil
		}
		return codec.ErrClosed
	},
}).Named("poolio/flate.Writer")

// A Writer compresses what is written to it, as a [compress/flate.Writer] does.
type Writer struct{ w codec.Writer }

// NewWriter returns a Writer to w at a level from HuffmanOnly to BestCompression.
// Close it to end the stream.
func NewWriter(w io.Writer, level int) (*Writer, error) { return NewWriterDict(w, level, nil) }

// NewWriterDict is NewWriter with a dictionary. The reader needs the same one.
func NewWriterDict(w io.Writer, level int, dict []byte) (*Writer, error) {
	if !codec.ValidLevel(level) {
		_, err := flate.NewWriter(w, level)
		return nil, err
	}
	return &Writer{codec.NewWriter(w, level, dict)}, nil
}

// Write compresses data. Some of the output may wait for Flush or Close.
func (w *Writer) Write(data []byte) (n int, err error) {
	return w.w.Do(compressors, nil, codec.Write, data)
}

// Flush writes enough that a reader can decompress all that was written so far.
func (w *Writer) Flush() error {
	_, err := w.w.Do(compressors, nil, codec.Flush, nil)
	return err
}

// Close ends the stream and gives the compressor back. It does not close the
// underlying writer.
func (w *Writer) Close() error {
	_, err := w.w.Do(compressors, nil, codec.Close, nil)
	return err
}

// Reset makes w a new Writer to dst, with the same level and dictionary.
func (w *Writer) Reset(dst io.Writer) { w.w.Reset(dst) }
