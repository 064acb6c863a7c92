package suggest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/present"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/report"
)

// rounds is a variable so that tests can lower it.
var rounds = trial.Rounds

type (
	way     = trial.Way[probe.Usage]
	oneRun  = trial.Run[probe.Usage]
	control = trial.Control[probe.Usage]
)

// prove runs the command without the patch and with it, and then with the patch in the
// checked mode. It fails unless the patched runs behave as the others do.
func (s *session) prove(ctx context.Context, p apply.Patch) (err error) {
	how := probe.Run{Flags: p.BuildFlags()}
	s.Proof, err = s.compare(ctx, how, how, p, s.holdTo)
	return err
}

// A judge fails if a patched run differs from the control.
type judge func(ctx context.Context, c *control, how probe.Run, run oneRun) error

func (s *session) compare(ctx context.Context, before, after probe.Run, p apply.Patch, holdTo judge) (*present.Proof, error) {
	t := trial.Trial[probe.Usage]{Input: s.input, Tests: s.probe.RunsTests(), Progress: s.stderr}
	without := s.way(before, nil)
	runs, err := t.Interleave(rounds, []way{without, s.way(after, p)}, func(_ way, r oneRun) bool { return r.Failure == "" && r.Cost != nil })
	if err != nil {
		return nil, err
	}
	plain := &control{Trial: t, Way: without, Runs: runs[0]}
	if last := runs[0][len(runs[0])-1]; last.Failure != "" {
		_, _ = s.stderr.Write(last.Tail) // the error is the one to report
		return nil, fmt.Errorf("%s, %s", without.Name, last.Failure)
	}
	for _, run := range runs[1] {
		if err := holdTo(ctx, plain, after, run); err != nil {
			return nil, err
		}
	}
	proof := &present.Proof{Before: trial.Costs(runs[0]), After: trial.Costs(runs[1]), RepeatsCounts: s.probe.RepeatsCounts(), UnderLoad: s.load != ""}
	if len(proof.Before) < rounds || len(proof.After) < rounds {
		return nil, errors.New("the program did not reach its end, so its costs are not known")
	}
	if err := s.proveChecked(ctx, before, after, p, plain, holdTo); err != nil {
		return nil, err
	}
	return proof, nil
}

// proveChecked runs the patch in the checked mode, which catches memory that is used after its
// Put. That mode also changes the pools that the program had before, and leaves out some tests.
// So a difference counts only if the unpatched program does not show it in that mode too.
func (s *session) proveChecked(ctx context.Context, before, checked probe.Run, p apply.Patch, plain *control, holdTo judge) error {
	s.progress("running with the patch and REPOOL_CHECK=1")
	checked.Checked, checked.Skip = true, countingTests(s.program)
	before.Checked, before.Skip = true, checked.Skip
	run, err := plain.Once(s.way(checked, p))
	if err != nil || run.Against(trial.Behaviours(plain.Runs)) == "" {
		return err
	}
	unpatched := &control{Trial: plain.Trial, Way: s.way(before, nil)}
	if err := holdTo(ctx, unpatched, checked, run); err != nil {
		return err
	}
	if run.Failure != "" {
		s.progress("with REPOOL_CHECK=1 %s, also without the patch. So that run proves little", run.Failure)
	}
	return nil
}

// way returns how to run the command with a patch, which may be nil.
func (s *session) way(how probe.Run, p apply.Patch) way {
	name := "with the patch"
	if how.Files = p.Contents(); p == nil {
		name = "without the patch"
	}
	if how.Checked {
		name += " and REPOOL_CHECK=1"
	}
	return way{Name: name, Run: func(streams trial.Streams) (launch.Outcome, *probe.Usage, error) {
		how.Streams = streams
		return s.probe.Measure(how)
	}}
}

// holdTo fails if a patched run differs from the control. It then looks for the sites at fault.
func (s *session) holdTo(ctx context.Context, c *control, how probe.Run, run oneRun) error {
	why, err := c.Difference(run)
	if why == "" {
		return err
	}
	if run.Failure != "" {
		_, _ = s.stderr.Write(run.Tail) // the error is the one to report
	}
	name := s.way(how, apply.Patch{}).Name
	s.progress("the runs differ, so looking for the site at fault")
	sites := s.patchable()
	var atFault []string
	_, err = apply.Sift(sites, func(some []*advise.Site) (string, error) {
		if len(some) == len(sites) {
			return why, nil
		}
		p, err := s.drafter().Patch(ctx, some)
		if err != nil {
			return "", err
		}
		run, err := c.Once(s.way(how, p))
		if err != nil {
			return "", err
		}
		return c.Difference(run)
	}, func(site *advise.Site, why string) {
		atFault = append(atFault, fmt.Sprintf("%s:%d", source.Relative(site.File), site.Line))
		site.Withdraw(name + ", " + why)
	})
	if err == nil && atFault != nil {
		why += ". The cause is the change at " + strings.Join(atFault, " and ")
	}
	return errors.Join(fmt.Errorf("%s, %s", name, report.Printable(why)), err)
}
