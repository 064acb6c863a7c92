//go:build go1.26

package codec

import (
	"compress/gzip"
	"io"
	"sync"
)

// A Reader borrows a decompressor at Reset, and gives it back at the end of the
// stream or at an error. Close cannot give it back earlier: the standard Readers
// can be read after Close, and there are programs that rely on it.
//
// The zero value needs a Reset.
type Reader struct{ stream *readStream }

type readStream struct {
	mu           sync.Mutex
	decompressor *decompressor // nil after the end

	// After the end.
	readErr, closeErr error
	lateErr           error // replaces io.EOF in the first Read after Close
	closed            bool
}

// Reset begins a stream from src. Only gzip has a header, which Reset fills in.
func (r *Reader) Reset(from *Decompressors, src io.Reader, dict []byte, header *gzip.Header) error {
	s, isNew := r.stream, r.stream == nil
	if s == nil || !s.mu.TryLock() { // a call that is under way keeps the old one
		s = new(readStream)
		s.mu.Lock()
		r.stream = s
	}
	defer s.mu.Unlock()

	if s.decompressor == nil {
		s.decompressor = from.pool.Get()
	}
	d := s.decompressor
	err := d.open(src, dict, isNew)
	if header != nil {
		*header = d.ReadCloser.(*gzip.Reader).Header
	}
	if err != nil {
		s.end(err)
	}
	return err
}

func (s *readStream) end(err error) {
	d := s.decompressor
	s.decompressor, s.readErr, s.closeErr = nil, err, d.Close()
	s.lateErr, s.closed = d.home.EndAfterClose, false
	d.put()
}

func (r *Reader) Read(p []byte) (int, error) {
	s := r.stream
	if !s.mu.TryLock() {
		return 0, errBusy
	}
	defer s.mu.Unlock()
	if s.decompressor == nil {
		if s.closed && s.readErr == io.EOF && s.lateErr != nil { //nolint:errorlint // a wrapped EOF is a failure
			s.readErr, s.closeErr = s.lateErr, s.lateErr
		}
		return 0, s.readErr
	}
	n, err := s.decompressor.Read(p)
	if err != nil {
		s.end(err)
	}
	return n, err
}

// Close returns what the standard Reader's would. During a Read it does nothing.
func (r *Reader) Close() error {
	s := r.stream
	if !s.mu.TryLock() {
		return nil
	}
	defer s.mu.Unlock()
	if s.decompressor == nil {
		s.closed = true
		return s.closeErr
	}
	return s.decompressor.Close()
}

// Multistream is that of a gzip.Reader.
func (r *Reader) Multistream(ok bool) {
	s := r.stream
	if s == nil || !s.mu.TryLock() {
		return
	}
	defer s.mu.Unlock()
	if s.decompressor != nil {
		s.decompressor.ReadCloser.(*gzip.Reader).Multistream(ok)
	}
}
