//go:build go1.26

package codec

import (
	"bufio"
	"bytes"
	"compress/flate"
	"io"
	"slices"
	"strings"

	"github.com/repool-go/repool"
)

// Decompressors pools the Readers of one standard package.
type Decompressors struct {
	// Header is a valid beginning of a stream.
	Header string

	// New makes a Reader, from a stream that holds Header.
	New func(src io.Reader) io.ReadCloser

	// Reset calls the Reader's method of that name.
	Reset func(r io.ReadCloser, src io.Reader, dict []byte) error

	// EndAfterClose, if it is set, is the error of a Read that follows both the
	// end of the stream and Close. From then on it is the error of Close too.
	EndAfterClose error

	pool repool.Pool[*decompressor]
}

// Named gives the pool its name, and returns ds. Call it before any other use.
func (ds *Decompressors) Named(name string) *Decompressors {
	ds.pool.Name = name
	ds.pool.New = func() *decompressor {
		d := &decompressor{home: ds}
		d.header.Reset(ds.Header)
		d.ReadCloser = ds.New(&d.header)
		return d
	}
	ds.pool.Size = func(d *decompressor) int { return d.size.Of(d.ReadCloser) + d.buffer.Size() }
	return ds
}

type decompressor struct {
	io.ReadCloser
	source source
	buffer bufio.Reader   // over source; it allocates at its first Reset
	header strings.Reader // the input while there is no user
	size   Size
	home   *Decompressors
}

// open begins a stream. As in the standard packages, a src with ReadByte is read no
// further than the end of the stream, and any other through a buffer.
func (d *decompressor) open(src io.Reader, dict []byte) error {
	switch r := src.(type) {
	case *bytes.Reader, *bytes.Buffer, *strings.Reader: // they never look at what they are given
	case *bufio.Reader:
		src = bufferedSource{r}
	case flate.Reader:
		d.source = source{r, r}
		src = &d.source
	default:
		d.source = source{Reader: r}
		d.buffer.Reset(&d.source)
		src = &d.buffer
	}
	return d.home.Reset(d.ReadCloser, src, dict)
}

// put makes d forget its user's reader, header and error, and gives it back. Only a
// Reset that succeeds does all of that.
func (d *decompressor) put() {
	d.header.Reset(d.home.Header)
	_ = d.open(&d.header, nil)
	d.source = source{}
	if d.buffer.Size() > 0 {
		d.buffer.Reset(nil)
	}
	d.home.pool.Put(d)
}

// A source stands between a pooled decoder and its user's reader.
type source struct {
	io.Reader
	io.ByteReader // nil if the decoder reads through a buffer
}

func (s *source) Read(p []byte) (int, error) { return s.Reader.Read(cleaned(p)) }

// A bufferedSource saves an indirect call for each byte, which is a tenth of the time.
type bufferedSource struct{ *bufio.Reader }

func (s bufferedSource) Read(p []byte) (int, error) { return s.Reader.Read(cleaned(p)) }

// cleaned returns p without the bytes that an earlier user may have left in it.
func cleaned(p []byte) []byte {
	clear(p)
	return slices.Clip(p)
}
