package migrate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/rewrite"
	"github.com/repool-go/repool/cmd/repool/internal/patch"
)

// A draft is a patch that compiles.
type draft struct {
	patch.Patch
	plans  []*rewrite.Plan
	raises []patch.Raise
}

// patch makes the patch, and for --fix writes it. It returns nil if no pool moves.
func (s *session) patch(ctx context.Context) (*patch.Summary, error) {
	moving := slices.DeleteFunc(slices.Clone(s.plans), func(p *rewrite.Plan) bool { return p.Reason != "" })
	if len(moving) == 0 {
		return nil, nil
	}
	s.progress("compiling with the patch")
	d, err := s.extend(ctx, draft{}, moving)
	if err != nil {
		return nil, fmt.Errorf("no file was changed: %w", err)
	}
	dir, err := os.Getwd()
	if err != nil || d.plans == nil {
		return nil, err
	}
	made := d.Summarize(dir, d.raises)
	if made.Written = s.fix; s.fix {
		if err := d.Write(); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// extend adds plans to a draft. If they do not compile, it tries each half of them,
// and so withdraws only those that are at fault.
func (s *session) extend(ctx context.Context, d draft, plans []*rewrite.Plan) (draft, error) {
	all := draft{plans: slices.Concat(d.plans, plans)}
	var changes patch.Set
	changes.Add(rewrite.Change(all.plans))
	var err error
	if all.Patch, err = changes.Patch(s.source.ReadFile); err != nil {
		err = gocmd.Failure(err.Error()) // it does not parse
	} else if all.raises, err = all.AddLibrary(ctx, s.tool, s.source.Program); err != nil {
		return d, err
	} else {
		err = s.source.Check(ctx, all.Patch)
	}
	said, broken := errors.AsType[gocmd.Failure](err)
	switch {
	case !broken:
		return all, err
	case len(plans) == 1:
		plans[0].Withdraw(fmt.Sprintf("the change would not compile (%s)", said.FirstError()))
		return d, nil
	}
	if d, err = s.extend(ctx, d, plans[:len(plans)/2]); err != nil {
		return d, err
	}
	return s.extend(ctx, d, plans[len(plans)/2:])
}
