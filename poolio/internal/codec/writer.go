//go:build go1.26

package codec

import (
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"sync"
)

// ErrClosed has the words of compress/flate's own error, which is not exported.
var ErrClosed = errors.New("flate: closed writer")

// An Op is a method of a Writer.
type Op int

const (
	Write Op = iota
	Flush
	Close
)

// ValidLevel reports whether the standard packages accept a level of compression.
func ValidLevel(level int) bool { return flate.HuffmanOnly <= level && level <= flate.BestCompression }

// A Writer borrows a compressor at its first call, and gives it back at Close, at
// an error or at Reset. The zero value has level 0 and no dictionary.
type Writer struct {
	dst    io.Writer
	level  int
	dict   dictionary
	stream *writeStream // nil until the first call
}

type writeStream struct {
	mu         sync.Mutex
	compressor *compressor // nil before the first call, and after the end
	ended      bool
	end        End
}

// An End is what remains of a stream that was closed or has failed.
type End struct {
	Dst     io.Writer
	Trailer [4]byte // what Close wrote last, if that was four bytes
	Err     error   // if it is set, every call returns it
}

// NewWriter returns a Writer for a valid level. It does not keep dict.
func NewWriter(dst io.Writer, level int, dict []byte) Writer {
	return Writer{dst: dst, level: level, dict: newDictionary(dict)}
}

// Do carries out op. Only Write uses p, and only gzip has a header.
func (w *Writer) Do(from *Compressors, header *gzip.Header, op Op, p []byte) (n int, err error) {
	s := w.stream
	if s == nil {
		s = new(writeStream)
		w.stream = s
	}
	if !s.mu.TryLock() {
		return 0, errBusy
	}
	defer s.mu.Unlock()

	if s.ended {
		if s.end.Err != nil {
			return 0, s.end.Err
		}
		return 0, from.AfterClose(&s.end, op, p)
	}
	if s.compressor == nil {
		s.compressor = from.get(w.dst, w.level, w.dict, header)
	}
	c := s.compressor
	switch op {
	case Write:
		n, err = c.Write(p)
	case Flush:
		err = c.Flush()
	case Close:
		err = c.Close()
	}
	if op == Close || err != nil {
		s.compressor, s.ended, s.end = nil, true, End{c.sink.Dst, c.sink.lastFour, err}
		c.put()
	}
	return n, err
}

// Reset abandons the stream. The next call begins one to dst, with the same level
// and dictionary.
func (w *Writer) Reset(dst io.Writer) {
	w.dst = dst
	s := w.stream
	if s == nil || !s.mu.TryLock() {
		w.stream = nil // a call that is under way keeps the old one
		return
	}
	defer s.mu.Unlock()
	if s.compressor != nil {
		s.compressor.put()
	}
	s.compressor, s.ended, s.end = nil, false, End{}
}
