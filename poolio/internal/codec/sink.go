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
	failed   bool
	lastFour [4]byte // the latest write of four bytes
}

// Write hides the capacity of p, where an earlier user's bytes may lie.
func (s *Sink) Write(p []byte) (int, error) {
	if len(p) == len(s.lastFour) {
		s.lastFour = [4]byte(p)
	}
	n, err := s.Dst.Write(slices.Clip(p))
	s.failed = s.failed || err != nil
	return n, err
}
