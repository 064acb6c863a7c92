package suggest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/present"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/report"
)

// A session is one run of the sub-command.
type session struct {
	*options
	present.Result
	stdout, stderr io.Writer
	scratch        string

	tool     *gocmd.Go
	named    []string // the packages that the user named, or none
	samples  []allocs.Sample
	profiles []*profile.Profile // for --save
	program  *gocmd.Program
	failure  error // comes after the report

	// With a command.
	probe   *probe.Probe
	input   launch.Input
	line    *gocmd.Line
	profile *profile.Profile
}

func (s *session) progress(format string, args ...any) {
	fmt.Fprintf(s.stderr, "repool: "+format+"\n", args...)
}

func (s *session) readProfiles(ctx context.Context, sources, patterns []string) (err error) {
	if s.tool, err = gocmd.Find(ctx, "go", ""); err != nil {
		return err
	}
	if err := s.tool.CheckModule(); err != nil {
		return err
	}
	var names []string
	for _, source := range sources {
		p, err := allocs.Read(ctx, source)
		if err != nil {
			return err
		}
		if s.samples, err = allocs.Sum(append(s.samples, allocs.Samples(p)...)); err != nil {
			return fmt.Errorf("the sum of the profiles is %w", err)
		}
		if names = append(names, allocs.Name(source)); s.save {
			s.profiles = append(s.profiles, p)
		}
	}
	s.Source, s.named = report.Fact{Name: "Profiles", Value: strings.Join(names, " ")}, patterns
	return nil
}

func (s *session) runCommand(ctx context.Context, words []string, stdin io.Reader) error {
	line, err := gocmd.Parse(words, "test", "run")
	if err != nil {
		return err
	}
	if !line.Runs() {
		return errors.New("that command runs nothing")
	}
	if s.tool, err = line.Go(ctx); err != nil {
		return err
	}
	if err := s.tool.CheckModule(); err != nil {
		return err
	}
	if s.probe, err = probe.New(ctx, s.tool, line, s.scratch); err != nil {
		return err
	}
	s.probe.Load, s.input.First = s.load, stdin
	if (s.diff || s.fix) && s.load == "" {
		if s.input, err = launch.KeepInput(stdin, filepath.Join(s.scratch, "input")); err != nil {
			return err
		}
	}
	s.Source, s.named = report.Fact{Name: "Command", Value: strings.Join(words, " ")}, probe.Target(line)

	s.progress("building and running the command")
	outcome, p, err := s.probe.Profile(probe.Run{Streams: trial.Streams{In: s.input.First, Out: s.stderr, Err: s.stderr}})
	switch {
	case err != nil:
		return err
	case p == nil && outcome.Interrupted:
		return errors.New("interrupted before there was a profile")
	case p == nil && outcome.Status != 0:
		return fmt.Errorf("the command failed (exit status %d) before there was a profile: it says why above", outcome.Status)
	case p == nil:
		return errors.New("there is no profile, because no test or program ran")
	case outcome.Interrupted && (s.diff || s.fix):
		s.failure = errors.New("no file was changed: the command was interrupted, so it cannot prove a patch. For a server, give --load")
	case outcome.Status != 0 && (s.diff || s.fix):
		s.failure = fmt.Errorf("no file was changed: the command fails as it is (exit status %d), so it cannot prove a patch", outcome.Status)
	case outcome.Status != 0 && !outcome.Interrupted:
		s.failure = fmt.Errorf("the command failed (exit status %d), so the report may be of only part of its work", outcome.Status)
	}
	s.line, s.profile, s.profiles, s.samples = line, p, []*profile.Profile{p}, allocs.Samples(p)
	return nil
}

// patterns returns what to load and to compile. A patch is safe only if none of the user's
// packages minds, whether or not the program has it. Files cannot be named beside packages.
func (s *session) patterns() []string {
	if len(s.named) > 0 && filepath.Ext(s.named[0]) == ".go" {
		return s.named
	}
	return []string{gocmd.Everything}
}

func (s *session) advise(ctx context.Context) (err error) {
	s.progress("reading the source")
	isNamed := func(*packages.Package) bool { return true }
	if len(s.named) > 0 {
		named, err := s.tool.ListOwn(ctx, s.named)
		if err != nil {
			return err
		}
		isNamed = func(p *packages.Package) bool { _, ok := named.Of(p.PkgPath); return ok }
	}
	if s.program, err = s.tool.Load(ctx, s.patterns()); err != nil {
		return err
	}
	for _, p := range s.program.Packages {
		if gocmd.IsOwn(p) && len(p.Errors) > 0 {
			s.progress("%s does not compile, so its sites may be missed, and get no patch: %s", p.ID, report.Printable(p.Errors[0].Error()))
		}
	}
	// The source stays in memory to the end, and its SSA form doubles it. There is little garbage to wait for.
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	index := locate.NewIndex(s.program, s.probe != nil, isNamed)
	if s.probe == nil && len(s.samples) > 0 && !slices.ContainsFunc(s.samples, index.HasUsers) {
		return errors.New("no function in the profile is in this source. Run this in the module of the program that the profile is of")
	}
	s.Findings = advise.Sites(index, s.samples)
	for _, site := range s.Sites {
		if site.Answer == advise.Patch && s.probe == nil && !index.IsIn(site.File, isNamed) {
			site.Withdraw("its package is not among those that you named")
		}
	}
	return nil
}
