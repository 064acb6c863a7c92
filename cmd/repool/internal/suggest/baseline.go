package suggest

import (
	"context"
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
)

// grewStatus is the exit status when allocation has grown. An error has 1, and a crash of Go has 2.
const grewStatus = 3

// runGate compares the run with the baseline, and reports the sites that grew with their cures.
// It reads the source only if the sites are needed.
func (s *session) runGate(ctx context.Context) (err error) {
	for _, sample := range s.samples {
		s.Total += sample.Bytes
	}
	if s.Gate, err = gate.Compare(s.saved, s.Record(), float64(s.tolerance), s.period); err != nil {
		return fmt.Errorf("--baseline %s: %w", s.baseline, err)
	}
	if s.Gate.Fails() || s.json || s.dir != "" {
		if err := s.advise(ctx); err != nil {
			return err
		}
	}
	if !s.Gate.Fails() {
		return s.publish()
	}
	s.Grown = gate.Grown(s.saved, s.Record(), s.period)
	sites := slices.Concat(s.Sites, s.Small)
	for _, g := range s.Grown {
		sites[g.Index].Judge()
	}
	if err := s.publish(); err != nil {
		return err
	}
	return launch.ExitError{Status: grewStatus}
}
