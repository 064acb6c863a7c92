package migrate

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/rewrite"
)

// patch makes the patch, and for --fix writes it. It returns nil if no pool moves.
func (s *session) patch(ctx context.Context) (*apply.Summary, error) {
	moving := slices.DeleteFunc(slices.Clone(s.plans), func(p *rewrite.Plan) bool { return p.Reason != "" })
	if len(moving) == 0 {
		return nil, nil
	}
	s.progress("compiling with the patch")
	p, moved, err := apply.Drafter[*rewrite.Plan]{
		Go: s.tool, Patterns: []string{gocmd.Everything}, ReadFile: s.source.ReadFile,
		Join: rewrite.Change, Check: s.source.CheckOthers, Drop: (*rewrite.Plan).Withdraw,
	}.Draft(ctx, moving)
	if err != nil {
		return nil, fmt.Errorf("no file was changed: %w", err)
	}
	dir, err := os.Getwd()
	if err != nil || moved == nil {
		return nil, err
	}
	made := p.Summarize(dir)
	if made.Written = s.fix; s.fix {
		if err := p.Write(); err != nil {
			return nil, err
		}
	}
	return made, nil
}
