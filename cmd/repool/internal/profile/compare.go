package profile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/repool-go/repool/cmd/repool/internal/profile/instrument"
	"github.com/repool-go/repool/cmd/repool/internal/profile/record"
)

// rounds gives the rank test room to find a difference with one run out of order.
const rounds = 6

// keepInput copies standard input as the first run reads it, for the later ones.
func (s *session) keepInput() error {
	if f, ok := s.stdin.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return nil
	}
	s.input = filepath.Join(s.scratch, "input")
	kept, err := os.Create(s.input)
	if err != nil {
		return err
	}
	// With a pipe of our own, the run does not wait for input that never ends.
	r, w, err := os.Pipe()
	if err != nil {
		return errors.Join(err, kept.Close())
	}
	go func(from io.Reader) {
		_, _ = io.Copy(io.MultiWriter(kept, w), from)
		_, _ = kept.Close(), w.Close()
	}(s.stdin)
	s.stdin = r
	return nil
}

// compare runs the command with pools on and off, in turn and unheard.
func (s *session) compare(first result) (*record.Comparison, error) {
	if first.Interrupted || first.Status != 0 {
		return nil, errors.New("--compare needs a command that ends by itself, and succeeds")
	}
	c := new(record.Comparison)
	usages := map[instrument.Mode]*[]record.Usage{instrument.PoolsOn: &c.On, instrument.PoolsOff: &c.Off}
	order := [2]instrument.Mode{instrument.PoolsOn, instrument.PoolsOff}
	for round := range rounds {
		fmt.Fprintf(s.stderr, "repool: comparing, round %d of %d\n", round+1, rounds)
		for _, mode := range order {
			usage, err := s.measure(mode)
			if err != nil {
				return nil, fmt.Errorf("--compare, with pools %s: %w", mode, err)
			}
			*usages[mode] = append(*usages[mode], usage)
		}
		order[0], order[1] = order[1], order[0] // so that a drift favours neither
	}
	return c, nil
}

func (s *session) measure(mode instrument.Mode) (record.Usage, error) {
	var std streams
	if s.input != "" {
		f, err := os.Open(s.input)
		if err != nil {
			return record.Usage{}, err
		}
		defer f.Close() //nolint:errcheck // it was only read
		std.stdin = f
	}
	r, err := s.run(mode, std)
	switch {
	case err != nil:
		return record.Usage{}, err
	case r.Interrupted:
		return record.Usage{}, errors.New("interrupted")
	case r.profile == nil || r.profile.Usage == nil:
		return record.Usage{}, fmt.Errorf("the program did not reach its end (exit status %d)", r.Status)
	case r.Status != 0: // as a test that counts allocations will
		fmt.Fprintf(s.stderr, "repool: with pools %s the command fails (exit status %d), and may not be doing the same work\n", mode, r.Status)
	}
	return *r.profile.Usage, nil
}
