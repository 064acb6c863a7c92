package suggest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
)

type (
	way     = trial.Way[probe.Usage]
	oneRun  = trial.Run[probe.Usage]
	control = trial.Control[probe.Usage]
)

// A variant is a way to run the command. The zero one is the program as it is.
type variant struct {
	change  remedy.Change
	setting remedy.Setting
	checked bool
}

func variantOf(r *remedy.Remedy) variant { return variant{change: r.Change, setting: r.Setting} }

func (v variant) env() []string {
	if v.checked {
		return []string{"REPOOL_CHECK=1"}
	}
	return v.setting.Env()
}

func (v variant) String() string {
	words := v.env()
	if v.change != "" {
		words = append([]string{string(v.change)}, words...)
	} else if len(words) == 0 {
		return "without a remedy"
	}
	return "with " + strings.Join(words, " and ")
}

// way returns how to run a variant. If that has the patch, it is p.
func (s *session) way(v variant, p apply.Patch) way {
	how := probe.Run{Env: v.env(), Flags: s.patch.BuildFlags(), Repeat: probe.LastCalls(s.Benchmarks)}
	switch v.change {
	case remedy.Patch:
		how.Files = p.Contents()
	case remedy.Build:
		how.Stage = s.stage
	}
	if v.checked { // which is much slower, so benchmarks keep to their time
		how.Repeat, how.Skip = nil, countingTests(s.program)
	}
	return way{Name: v.String(), Run: func(streams trial.Streams) (launch.Outcome, *probe.Usage, error) {
		how.Streams = streams
		return s.probe.Measure(how)
	}}
}

// compareRemedies measures the changes and some settings beside the program as it is. It
// fails unless the changed program behaves as that does, also in the checked mode.
func (s *session) compareRemedies(ctx context.Context) error {
	var changes []remedy.Change
	if s.patch != nil {
		changes = append(changes, remedy.Patch)
	}
	if s.stage != nil {
		changes = append(changes, remedy.Build)
	}
	if s.Process == nil {
		return errNoEnd
	}
	room := remedy.RoomHere(int64(s.memory))
	settings, note := remedy.Settings(s.Process, s.CPU, room)
	c := remedy.Compare(changes, settings, room.Limit())
	c.Note = note

	plain := &control{Trial: trial.Trial[probe.Usage]{Input: s.input, Tests: s.probe.RunsTests(), Progress: s.stderr}, Way: s.way(variant{}, nil)}
	runs := map[*remedy.Remedy][]oneRun{}
	for next := c.Next(); len(next) > 0; next = c.Next() {
		if err := s.runRound(ctx, c, next, plain, runs); err != nil {
			return err
		}
	}
	for _, r := range c.Remedies {
		for _, run := range runs[r] {
			if err := s.holdRemedyTo(ctx, plain, r, run); err != nil {
				return err
			}
		}
	}
	for _, change := range changes {
		if err := s.proveChecked(ctx, plain, change); err != nil {
			return err
		}
	}
	s.Comparison = c
	return nil
}

var errNoEnd = errors.New("the program did not reach its end, so its costs are not known")

// runRound runs the program as it is and with some remedies, and adds their runs to c and to runs.
func (s *session) runRound(ctx context.Context, c *remedy.Comparison, some []*remedy.Remedy, plain *control, runs map[*remedy.Remedy][]oneRun) error {
	ways := []way{plain.Way}
	for _, r := range some {
		ways = append(ways, s.way(variantOf(r), s.patch))
	}
	s.progress("comparing, round %d: %d runs", len(c.AsIs)+1, len(ways))
	round, err := plain.Round(len(c.AsIs), ways)
	if err != nil {
		return err
	}
	asIs := round[0]
	switch {
	case asIs.Failure != "":
		_, _ = s.stderr.Write(asIs.Tail) // the error is the one to report
		return fmt.Errorf("%s, %s", plain.Way.Name, asIs.Failure)
	case asIs.Cost == nil:
		return errNoEnd
	}
	plain.Runs, c.AsIs = append(plain.Runs, asIs), append(c.AsIs, *asIs.Cost)
	for i, r := range some {
		run := round[1+i]
		if run.Failure != "" || run.Cost == nil {
			if err := s.holdRemedyTo(ctx, plain, r, run); err != nil {
				return err
			} else if r.Fault == "" {
				return errNoEnd
			}
			continue
		}
		runs[r], r.Before, r.After = append(runs[r], run), append(r.Before, *asIs.Cost), append(r.After, *run.Cost)
	}
	return nil
}

// holdRemedyTo is holdTo. But a setting that makes a difference costs only that remedy.
func (s *session) holdRemedyTo(ctx context.Context, plain *control, r *remedy.Remedy, run oneRun) (err error) {
	switch {
	case r.IsChange():
		return s.holdTo(ctx, plain, variantOf(r), run)
	case r.Fault == "":
		r.Fault, err = plain.Difference(run)
	}
	return err
}
