package suggest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/report"
)

// proveChecked runs a change in the checked mode, which catches memory that is used after its
// Put. That mode also changes the pools that the program had before, and leaves out some tests.
// So a difference counts only if the unpatched program does not show it in that mode too.
func (s *session) proveChecked(ctx context.Context, plain *control, change remedy.Change) error {
	checked := variant{change: change, checked: true}
	s.progress("running %s", checked)
	run, err := plain.Once(s.way(checked, s.patch))
	if err != nil || run.Against(trial.Behaviours(plain.Runs)) == "" {
		return err
	}
	unpatched := &control{Trial: plain.Trial, Way: s.way(variant{checked: true}, nil)}
	if err := s.holdTo(ctx, unpatched, checked, run); err != nil {
		return err
	}
	if run.Failure != "" {
		s.progress("with REPOOL_CHECK=1 %s, also without the patch. So that run proves little", run.Failure)
	}
	return nil
}

// holdTo fails if the run of a change differs from the control.
func (s *session) holdTo(ctx context.Context, c *control, v variant, run oneRun) error {
	why, err := c.Difference(run)
	if why == "" {
		return err
	}
	if run.Failure != "" {
		_, _ = s.stderr.Write(run.Tail) // the error is the one to report
	}
	if v.change == remedy.Build {
		s.Build.Against = "With it, " + why + "."
	} else {
		var atFault []string
		if atFault, err = s.withdrawAtFault(ctx, c, v, why); err == nil && atFault != nil {
			why += ". The cause is the change at " + strings.Join(atFault, " and ")
		}
	}
	return errors.Join(fmt.Errorf("%s, %s", v, report.Printable(why)), err)
}

// withdrawAtFault tries parts of a patch that differs as a whole, and returns the sites that cause that.
func (s *session) withdrawAtFault(ctx context.Context, c *control, v variant, why string) (atFault []string, err error) {
	s.progress("the runs differ, so looking for the site at fault")
	sites := s.patchable()
	_, err = apply.Sift(sites, func(some []*advise.Site) (string, error) {
		if len(some) == len(sites) {
			return why, nil
		}
		p, err := s.drafter().Patch(ctx, some)
		if err != nil {
			return "", err
		}
		run, err := c.Once(s.way(v, p))
		if err != nil {
			return "", err
		}
		return c.Difference(run)
	}, func(site *advise.Site, why string) {
		atFault = append(atFault, fmt.Sprintf("%s:%d", source.Relative(site.File), site.Line))
		site.Withdraw(v.String() + ", " + why)
	})
	return atFault, err
}
