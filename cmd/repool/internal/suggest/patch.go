package suggest

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
)

// cure makes the patch, compares it with the other remedies if there is a command, and for --fix writes it.
func (s *session) cure(ctx context.Context) error {
	if err := s.draft(ctx); err != nil {
		return err
	}
	if s.probe != nil {
		if err := s.compareRemedies(ctx); err != nil {
			return err
		}
		s.keepWhatGains()
	}
	if s.patch == nil {
		return nil
	}
	dir, err := filepath.Abs(s.tool.Dir)
	if err != nil {
		return err
	}
	made := s.patch.Summarize(dir)
	if s.fix {
		if err := s.patch.Write(); err != nil {
			s.failure = err // which says what became of the files
			return nil
		}
	}
	made.Written, s.Patch = s.fix, made
	return nil
}

func (s *session) draft(ctx context.Context) error {
	if len(s.patchable()) == 0 {
		return nil
	}
	s.progress("compiling with the patch")
	p, sites, err := s.drafter().Draft(ctx, s.patchable())
	if err != nil || len(sites) == 0 {
		return err
	}
	if s.patch = p; s.fix {
		return p.CheckWritable()
	}
	return nil
}

// keepWhatGains takes back a change that the comparison did not bear out.
func (s *session) keepWhatGains() {
	if r := s.Comparison.Of(remedy.Build); r != nil {
		s.Build.Against = against(r)
	}
	r := s.Comparison.Of(remedy.Patch)
	if r == nil || against(r) == "" {
		return
	}
	cure := "its patch gained too little"
	if harmOf(r) != "" {
		cure = "its patch was a loss"
	}
	for _, site := range s.patchable() {
		site.Leave(cure, "The command was run with the patch and without it. "+against(r))
	}
	s.patch = nil
}

// against returns a sentence that speaks against a change, or "".
func against(r *remedy.Remedy) string {
	switch harm := harmOf(r); {
	case harm != "":
		return "With " + r.Name() + ", the " + harm + " rose."
	case !r.Gains():
		return "No cost fell by more than noise, or by more than 3%."
	}
	return ""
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
var harmOf = (*remedy.Remedy).Harm
