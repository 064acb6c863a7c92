package suggest

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/present"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
)

// rounds is the fewest that give a median a confidence interval. Tests lower it.
var rounds = 6

// prove runs the command without the patch and with it, in turn and unheard. It
// fails unless every run succeeds.
func (s *session) prove(p apply.Patch) error {
	proof := &present.Proof{RepeatsCounts: s.probe.RepeatsCounts(), UnderLoad: s.load != ""}
	sides := [2]struct {
		name  string
		files map[string][]byte
		costs *[]probe.Usage
	}{{"with the patch", p.Contents(), &proof.After}, {"without the patch", nil, &proof.Before}}
	for round := range rounds {
		s.progress("comparing, round %d of %d", round+1, rounds)
		for _, side := range sides {
			usage, err := s.measure(side.name, probe.Run{Files: side.files, Flags: p.BuildFlags()})
			if err != nil {
				return err
			}
			*side.costs = append(*side.costs, usage)
		}
		sides[0], sides[1] = sides[1], sides[0] // so that a drift favours neither
	}
	s.Proof = proof
	return nil
}

func (s *session) measure(side string, run probe.Run) (probe.Usage, error) {
	input, err := s.input.Again()
	if err != nil {
		return probe.Usage{}, err
	}
	defer input.Close() //nolint:errcheck // it was only read
	var output tail
	run.Input, run.Output = input, &output
	outcome, usage, err := s.probe.Measure(run)
	switch {
	case err != nil:
	case outcome.Interrupted:
		return probe.Usage{}, errors.New("interrupted")
	case outcome.Status != 0:
		err = fmt.Errorf("the command fails (exit status %d)", outcome.Status)
	case usage == nil:
		err = errors.New("the program did not reach its end")
	default:
		return *usage, nil
	}
	_, _ = s.stderr.Write(output.text) // the error is the one to report
	return probe.Usage{}, fmt.Errorf("%s, %w", side, err)
}

// A tail keeps the last lines that are written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const most = 16 << 10
	if t.text = append(t.text, p...); len(t.text) > 2*most {
		kept := t.text[len(t.text)-most:]
		t.text = kept[bytes.IndexByte(kept, '\n')+1:]
	}
	return len(p), nil
}
