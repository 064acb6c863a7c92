//go:build go1.26

package codec

import (
	"bufio"
	"bytes"
	"compress/flate"
	"io"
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

	// NeedsDictionary, if it is set, reports whether a stream that starts with these
	// bytes asks for a dictionary. If not, a new Reader must not use its own.
	NeedsDictionary func(start [2]byte) bool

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
	ds.pool.Keep = func(d *decompressor) bool { return !d.source.failed }
	ds.pool.Size = func(d *decompressor) int { return d.size.Of(d.ReadCloser) + d.buffer.Size() }
	return ds
}

type decompressor struct {
	io.ReadCloser
	source   source
	buffered bufferedSource
	buffer   bufio.Reader   // over source; it allocates at its first Reset
	header   strings.Reader // the input while there is no user
	size     Size
	home     *Decompressors
}

// open begins a stream. As in the standard packages, a src with ReadByte is read no
// further than the end of the stream, and any other through a buffer.
func (d *decompressor) open(src io.Reader, dict []byte, isNew bool) error {
	switch r := src.(type) {
	case *bytes.Reader, *bytes.Buffer, *strings.Reader: // they never look at what they are given
	case *bufio.Reader:
		d.source.Reader, d.buffered = r, bufferedSource{r, &d.source}
		src = &d.buffered
	case flate.Reader:
		d.source.Reader, d.source.ByteReader = r, r
		src = &d.source
	default:
		d.source.Reader = r
		d.buffer.Reset(&d.source)
		src = &d.buffer
	}
	if needs := d.home.NeedsDictionary; isNew && len(dict) > 0 && needs != nil {
		start := readStart(src.(flate.Reader))
		if src = start; !needs(start.bytes) {
			dict = nil
		}
	}
	return d.home.Reset(d.ReadCloser, src, dict)
}

// put makes d forget its user's reader, header and error, and gives it back. Only a
// Reset that succeeds does all of that.
func (d *decompressor) put() {
	d.header.Reset(d.home.Header)
	_ = d.open(&d.header, nil, false)
	d.source, d.buffered = source{failed: d.source.failed}, bufferedSource{}
	if d.buffer.Size() > 0 {
		d.buffer.Reset(nil)
	}
	d.home.pool.Put(d)
}
