package suggest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/pprof/profile"
	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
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
	period   int64              // the most bytes between two samples
	program  *gocmd.Program
	patch    apply.Patch  // nil unless one compiles, and nothing speaks against it
	saved    *gate.Record // the baseline
	failure  error        // comes after the report

	// With a command.
	probe *probe.Probe
	input launch.Input
	line  *gocmd.Line
	stage *stage.Stage                // the build of repool go, if it is to be compared
	files map[string]*profile.Profile // to save beside the report
}

func (s *session) close() {
	if s.stage != nil {
		s.stage.Close()
	}
	_ = os.RemoveAll(s.scratch) // a temporary directory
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
		s.period = max(s.period, p.Period)
		if names = append(names, allocs.Name(source)); s.save {
			s.profiles = append(s.profiles, p)
		}
	}
	for _, source := range s.cpu {
		p, err := allocs.ReadCPU(ctx, source)
		if err != nil {
			return err
		}
		s.CPU.Add(p)
		names = append(names, allocs.Name(source))
	}
	s.Facts, s.named = s.facts(report.Fact{Name: "Profiles", Value: strings.Join(names, " ")}), patterns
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
	s.probe.Load, s.probe.Heap, s.input.First = s.load, int64(s.heap), stdin
	if s.tries() && s.load == "" {
		if s.input, err = launch.KeepInput(stdin, filepath.Join(s.scratch, "input")); err != nil {
			return err
		}
	}
	s.Command, s.Arguments = shellescape.QuoteCommand(words), append([]string{"--"}, words...)
	if s.load != "" {
		s.Arguments = append([]string{"--load", string(s.load)}, s.Arguments...)
	}
	s.Facts, s.named = s.facts(report.Fact{Name: "Command", Value: s.Command}), probe.Target(line)
	s.Heap, s.RepeatsCounts, s.UnderLoad = int64(s.heap), s.probe.RepeatsCounts(), s.load != ""

	how := probe.Run{Streams: trial.Streams{In: s.input.First, Out: s.stderr, Err: s.stderr}}
	if s.saved != nil {
		if how.Repeat = s.saved.Benchmarks; s.probe.HasBenchmarks() && s.saved.Measured == 0 {
			return fmt.Errorf("--baseline %s: %w", s.baseline, gate.ErrNoBenchmarks)
		}
	}
	s.progress("building and running the command")
	outcome, p, err := s.probe.Profile(how)
	switch {
	case err != nil:
		return err
	case p == nil && outcome.Interrupted:
		return errors.New("interrupted before there was a profile")
	case p == nil && outcome.Status != 0:
		return fmt.Errorf("the command failed (exit status %d) before there was a profile: it says why above", outcome.Status)
	case p == nil:
		return errors.New("there is no profile, because no test or program ran")
	case (outcome.Interrupted || outcome.Status != 0) && s.saved != nil:
		return fmt.Errorf("the command did not do all its work (exit status %d), so it cannot be held to the baseline", outcome.Status)
	case outcome.Interrupted && s.tries():
		s.failure = errors.New("no file was changed: the command was interrupted, so it cannot prove a patch. For a server, give --load")
	case outcome.Status != 0 && s.tries():
		s.failure = fmt.Errorf("no file was changed: the command fails as it is (exit status %d), so it cannot prove a patch", outcome.Status)
	case outcome.Status != 0 && !outcome.Interrupted:
		s.failure = fmt.Errorf("the command failed (exit status %d), so the report may be of only part of its work", outcome.Status)
	}
	s.line, s.profiles, s.samples, s.period = line, []*profile.Profile{p.Allocs}, allocs.Samples(p.Allocs), p.Allocs.Period
	s.Process, s.Benchmarks, s.files = p.Process, p.Benchmarks, map[string]*profile.Profile{profileName: p.Allocs}
	if p.CPU != nil {
		s.CPU.Add(p.CPU)
		s.files[cpuName] = p.CPU
	}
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
	s.Findings = advise.Sites(index, s.samples, s.CPU)
	for _, site := range s.Sites {
		if site.Answer == advise.Patch && s.probe == nil && !index.IsIn(site.File, isNamed) {
			site.Withdraw("its package is not among those that you named")
		}
	}
	return nil
}
