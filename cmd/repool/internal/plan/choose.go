package plan

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/lab/unit"
)

// A chooser makes a plan.
type chooser struct {
	*stage.Build
	samples []allocs.Sample
	skips   []skip
	covered []string // directories

	sites                                  []Site
	lost, missing, leftForCoverage, broken int // sites
}

func (c *chooser) plan(ctx context.Context) (_ *Plan, err error) {
	defer func() {
		if fault := recover(); fault != nil { // it costs the patch, and not the build
			err = fmt.Errorf("repool failed on this code (%v). Please report that", fault)
		}
	}()
	if c.samples == nil && !slices.ContainsFunc(c.Sources(), func(p *stage.Package) bool { return advise.MayAlwaysPay(p.Imports) }) {
		return &Plan{Summary: c.summary(nil)}, nil // without reading any source
	}
	program, err := c.Load(ctx)
	if err != nil {
		return nil, err
	}
	sites := c.usable(advise.Whole(program, c.samples))
	var files []string
	for _, s := range sites {
		files = append(files, s.Change.Files()...)
	}
	if err := c.Verify(files); err != nil {
		return nil, err
	}
	var patch apply.Patch
	kept, err := apply.Sift(sites, func(some []*advise.Site) (why string, err error) {
		tried, why, err := c.compile(ctx, program, some)
		if why == "" {
			patch = tried
		}
		return why, err
	}, func(s *advise.Site, _ string) {
		if c.broken++; s.Bytes > 0 {
			c.lost++
		}
	})
	for _, s := range kept {
		c.sites = append(c.sites, Site{File: s.File, Line: s.Line, AlwaysPays: s.AlwaysPays})
	}
	return &Plan{patch, c.diff(patch), c.summary(kept), c.sites}, err
}

// usable returns the sites that have a patch which may be made, and counts the others.
func (c *chooser) usable(all []*advise.Site) (sites []*advise.Site) {
	var together source.Change
	embedded := c.Embedded()
	for _, s := range all {
		files := s.Change.Files()
		switch isMissing := s.Answer == advise.NotFound; {
		case c.isSkipped(s), isMissing && !c.wouldHave(s):
		case s.Answer != advise.Patch && !isMissing && s.Refusal == nil: // no rule is for it
		case slices.ContainsFunc(files, func(name string) bool { return slices.Contains(c.covered, filepath.Dir(name)) }):
			c.leftForCoverage++
		case s.Answer == advise.Patch && !slices.ContainsFunc(files, func(name string) bool { return embedded[name] }) && together.Add(s.Change):
			sites = append(sites, s)
		case isMissing:
			c.lost, c.missing = c.lost+1, c.missing+1
		case s.Bytes > 0:
			if c.lost++; s.Refusal != nil {
				c.sites = append(c.sites, Site{File: s.File, Line: s.Line, Refusal: s.Refusal.Error()})
			}
		}
	}
	return sites
}

// wouldHave reports whether a site that was not found is of this build. A profile may also
// have those of tests, and of other programs.
func (c *chooser) wouldHave(s *advise.Site) bool {
	pkg := allocs.Frame{Function: s.Function}.Package()
	return !strings.HasSuffix(s.File, "_test.go") && slices.ContainsFunc(c.Sources(), func(p *stage.Package) bool { return p.Path() == pkg || p.Name == "main" && pkg == "main" })
}

// compile returns the patch of some sites, or why it does not compile.
func (c *chooser) compile(ctx context.Context, program *gocmd.Program, sites []*advise.Site) (p apply.Patch, why string, err error) {
	var change source.Change
	for _, s := range sites {
		change.Add(s.Change)
	}
	if p, err = apply.Make(change, program.ReadFile); err != nil {
		return nil, err.Error(), nil
	}
	s, err := c.Stage(p)
	if err != nil {
		return nil, "", err
	}
	defer s.Close()
	err = s.Compile(ctx)
	if said, ok := errors.AsType[gocmd.Failure](err); ok {
		return nil, said.Error(), c.checkStage(ctx)
	}
	if err != nil {
		return nil, "", err
	}
	return p, "", s.CheckSame(ctx)
}

// checkStage fails if the build is broken with no patch too. No site is then at fault.
func (c *chooser) checkStage(ctx context.Context) error {
	s, err := c.Stage(nil)
	if err != nil {
		return err
	}
	defer s.Close()
	err = s.Compile(ctx)
	if said, ok := errors.AsType[gocmd.Failure](err); ok {
		return errors.New("the build fails in repool's workspace: " + said.FirstError())
	}
	return err
}

// summary is the one line that the user gets.
func (c *chooser) summary(patched []*advise.Site) string {
	text := "patched " + unit.Plural(len(patched), "site")
	if c.samples == nil {
		text += ", with no profile"
	} else {
		text += fmt.Sprintf(", and lost %d of the profile's", c.lost)
	}
	if c.lost > 0 {
		text += fmt.Sprintf(" (%d not found, %d not proved)", c.missing, c.lost-c.missing)
	}
	if c.broken > 0 {
		text += fmt.Sprintf("; %d would not compile", c.broken)
	}
	if c.leftForCoverage > 0 {
		text += fmt.Sprintf("; left %d in covered packages", c.leftForCoverage)
	}
	for _, s := range c.skips {
		if !slices.ContainsFunc(c.Sources(), s.isIn) {
			text += "; --skip " + s.Text + " matches nothing"
		}
	}
	return text
}
