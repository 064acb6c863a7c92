package profile

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/profile/instrument"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/report"
)

// compare runs the command with pools on and off.
func (s *session) compare(first result, tests bool) (*record.Comparison, error) {
	if first.Interrupted || first.Status != 0 {
		return nil, errors.New("--compare needs a command that ends by itself, and succeeds. For a server, give --load")
	}
	var unfinished error
	t := trial.Trial[record.Usage]{Input: s.input, Tests: tests, Progress: s.Err}
	ways := []trial.Way[record.Usage]{s.way(instrument.PoolsOn), s.way(instrument.PoolsOff)}
	runs, err := t.Interleave(trial.Rounds, ways, func(way trial.Way[record.Usage], run trial.Run[record.Usage]) bool {
		switch {
		case run.Cost == nil:
			unfinished = fmt.Errorf("%s: %s", way.Name, cmp.Or(run.Failure, "the program did not reach its end"))
		case run.Failure != "": // as a test that counts allocations will
			fmt.Fprintf(s.Err, "repool: %s %s, and may not be doing the same work\n", way.Name, run.Failure)
		}
		return unfinished == nil
	})
	if err := errors.Join(err, unfinished); err != nil {
		return nil, fmt.Errorf("--compare, %w", err)
	}
	if off := runs[1][0]; off.Failure == "" {
		if why := off.Against(trial.Behaviours(runs[0])); why != "" {
			fmt.Fprintf(s.Err, "repool: %s %s, so it may not be doing the same work\n", ways[1].Name, report.Printable(why))
		}
	}
	return &record.Comparison{On: trial.Costs(runs[0]), Off: trial.Costs(runs[1])}, nil
}

func (s *session) way(mode instrument.Mode) trial.Way[record.Usage] {
	return trial.Way[record.Usage]{Name: "with pools " + string(mode), Run: func(std trial.Streams) (launch.Outcome, *record.Usage, error) {
		r, err := s.run(mode, std)
		if r.profile == nil {
			return r.Outcome, nil, err
		}
		return r.Outcome, r.profile.Usage, err
	}}
}
