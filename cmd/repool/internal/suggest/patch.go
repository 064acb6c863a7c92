package suggest

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/present"
)

// patch makes the patch, proves it if there is a command, and for --fix writes it.
func (s *session) patch(ctx context.Context) error {
	if len(s.patchable()) == 0 {
		return nil
	}
	s.progress("compiling with the patch")
	p, sites, err := s.drafter().Draft(ctx, s.patchable())
	if err != nil || len(sites) == 0 {
		return err
	}
	if s.fix {
		if err := p.CheckWritable(); err != nil {
			return err
		}
	}
	if s.probe != nil {
		if err := s.prove(ctx, p); err != nil {
			return err
		}
		cure, why := "its patch gained too little", "No cost fell by more than noise, or by more than 3%."
		harm := harmOf(s.Proof)
		if harm != "" {
			cure, why = "its patch was a loss", "With the patch, the "+harm+" rose."
		}
		if !s.Proof.Gains() || harm != "" {
			for _, site := range s.patchable() {
				site.Leave(cure, "The command was run with the patch and without it. "+why)
			}
			return nil
		}
	}
	dir, err := filepath.Abs(s.tool.Dir)
	if err != nil {
		return err
	}
	made := p.Summarize(dir)
	if s.fix {
		if err := p.Write(); err != nil {
			s.failure = err // which says what became of the files
			return nil
		}
	}
	made.Written, s.Patch = s.fix, made
	return nil
}

func (s *session) patchable() []*advise.Site {
	return slices.DeleteFunc(slices.Clone(s.Sites), func(site *advise.Site) bool { return site.Answer != advise.Patch })
}

func (s *session) drafter() apply.Drafter[*advise.Site] {
	return apply.Drafter[*advise.Site]{
		Go: s.tool, Patterns: s.patterns(), ReadFile: s.program.ReadFile,
		Change: func(site *advise.Site) source.Change { return site.Change }, Drop: (*advise.Site).Withdraw,
	}
}

// harmOf is a variable so that no test depends on a timing.
var harmOf = (*present.Proof).Harm
