package suggest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/plan"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/present"
	"github.com/repool-go/repool/lab/report"
)

// saveProfile writes the profile that repool go reads.
func (s *session) saveProfile() error {
	if s.failure != nil {
		s.progress("%s is not saved, because the command did not do all its work", allocs.SavedName)
		return nil
	}
	packed, err := allocs.Portable(s.profiles)
	if err != nil {
		return fmt.Errorf("adding up the profiles: %w", err)
	}
	name := filepath.Join(s.tool.Root(), allocs.SavedName)
	if err := os.WriteFile(name, packed, 0o666); err != nil {
		return err
	}
	s.Saved = source.Relative(name)
	return nil
}

// patchDependencies finds what repool go would do about the sites in other modules. If there
// is to be a comparison, it also sets that build up.
func (s *session) patchDependencies(ctx context.Context) error {
	sites := slices.DeleteFunc(slices.Clone(s.Sites), func(site *advise.Site) bool { return site.Dependency == nil || !site.Dependency.HasRule })
	if len(sites) == 0 {
		return nil
	}
	s.progress("reading the whole program, for the sites in dependencies")
	line := s.line
	if line == nil {
		line = &gocmd.Line{Program: "go", Verb: "build", Args: gocmd.Arguments{{Words: s.patterns()}}}
	}
	b, err := stage.Open(ctx, line)
	var p *plan.Plan
	if err == nil {
		defer b.Close()
		p, err = plan.For(ctx, b, s.samples, nil)
	}
	if err != nil {
		s.progress("repool go could patch nothing here: %s", report.Printable(err.Error()))
		return ctx.Err()
	}
	build := &present.Build{Diff: string(p.Diff), Target: []string{"./..."}}
	if line.Verb == "run" {
		build.Target = s.named
	}
	for _, site := range sites {
		i := slices.IndexFunc(p.Sites, func(planned plan.Site) bool {
			return planned.File == site.Dependency.File && planned.Line == site.Dependency.Line
		})
		switch {
		case i < 0:
		case p.Sites[i].Refusal != "":
			site.RefusedInBuild(p.Sites[i].Refusal)
		default:
			build.Sites, build.NeedsProfile = append(build.Sites, site), build.NeedsProfile || !p.Sites[i].AlwaysPays
		}
	}
	if build.Sites == nil {
		return nil
	}
	if s.probe != nil && s.failure == nil && s.tries() {
		if s.stage, err = b.Stage(p.Patch); err != nil {
			return err
		}
	}
	for _, site := range build.Sites {
		site.PatchedInBuild()
	}
	s.Build = build
	return nil
}
