//go:build go1.26

package codec

import (
	"io"
	"slices"
)

// A Sink stands between a pooled encoder and its user's writer, so that the
// encoder can forget that writer at no cost.
type Sink struct {
	Dst      io.Writer
	lastFour [4]byte // the latest write of four bytes

	// Failed means that a Write failed or panicked. It may have left a goroutine that
	// still reads the encoder's buffer, so the encoder must never serve another user.
	Failed bool
}

// Write hides the capacity of p, where an earlier user's bytes may lie.
func (s *Sink) Write(p []byte) (int, error) {
	if len(p) == len(s.lastFour) {
		s.lastFour = [4]byte(p)
	}
	before := s.Failed
	s.Failed = true
	n, err := s.Dst.Write(slices.Clip(p))
	s.Failed = before || err != nil
	return n, err
}

// WriteString calls that of Dst if there is one, as the standard encoders would.
func (s *Sink) WriteString(text string) (int, error) {
	before := s.Failed
	s.Failed = true
	n, err := io.WriteString(s.Dst, text)
	s.Failed = before || err != nil
	return n, err
}
