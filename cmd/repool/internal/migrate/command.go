// Package migrate is the command repool migrate. It has package builds read the
// source, package find take stock of its sync.Pools, package rewrite plan their
// moves, and package present lay them out. It then makes the patch.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/advise"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/present"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/rewrite"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/report"
)

type options struct{ diff, fix, json bool }

// Command returns the sub-command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "migrate [--diff | --fix] [--json] [packages]",
		Short: "Move a module's sync.Pools to repool",
		Long: `Migrate turns each sync.Pool in your modules into a repool.Pool[T], with a Name.
A pool moves whole, in all its files and under every build tag, or not at all.

With neither --diff nor --fix, it lists what each pool would become, or why it
must stay. The packages say whose pools to move. The default is all of them.`,
		Example: `  repool migrate
  repool migrate --diff ./server/...
  repool migrate --fix`,
		DisableFlagsInUseLine: true,
		RunE:                  o.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.diff, "diff", false, "print the patch for git apply; the report goes to standard error")
	flags.BoolVar(&o.fix, "fix", false, "write the patch")
	flags.BoolVar(&o.json, "json", false, "print JSON instead of the report")
	cmd.MarkFlagsMutuallyExclusive("diff", "fix")
	return cmd
}

// A session is one run of the sub-command.
type session struct {
	*options
	stdout, stderr io.Writer

	tool    *gocmd.Go
	source  *builds.Source
	isNamed func(*source.File) bool // by the user's arguments
	plans   []*rewrite.Plan
}

func (o *options) run(cmd *cobra.Command, patterns []string) error {
	s := &session{options: o, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
	if err := s.plan(cmd.Context(), patterns); err != nil {
		return err
	}
	var made *apply.Summary
	var failure error
	if o.diff || o.fix {
		made, failure = s.patch(cmd.Context())
	}
	return errors.Join(s.publish(s.result(made, failure)), failure)
}

func (s *session) progress(format string, args ...any) {
	fmt.Fprintf(s.stderr, "repool: "+format+"\n", args...)
}

func (s *session) plan(ctx context.Context, patterns []string) (err error) {
	if s.tool, err = gocmd.Find(ctx, "go", ""); err != nil {
		return err
	}
	if err := s.tool.CheckModule(); err != nil {
		return err
	}
	if err := s.choose(ctx, patterns); err != nil {
		return err
	}
	s.progress("reading the source")
	if s.source, err = builds.Read(ctx, s.tool); err != nil {
		return err
	}
	for _, p := range s.source.Program.Packages {
		if len(p.Errors) > 0 {
			s.progress("%s does not compile, so the pools that it may use must stay: %s", p.ID, report.Printable(p.Errors[0].Error()))
		}
	}
	defer s.source.DropCode()
	inventory, err := find.Pools(ctx, s.source)
	if err != nil {
		return err
	}
	for _, g := range inventory.Groups {
		if slices.ContainsFunc(g.Pools, func(p find.Pool) bool { return s.isNamed(p.At.File) }) {
			s.plans = append(s.plans, rewrite.New(inventory, g))
		}
	}
	return nil
}

// choose reads the arguments. All packages are loaded in any case, since any may use a pool.
func (s *session) choose(ctx context.Context, patterns []string) error {
	s.isNamed = func(*source.File) bool { return true }
	if len(patterns) == 0 {
		return nil
	}
	named, err := s.tool.ListOwn(ctx, patterns)
	s.isNamed = func(f *source.File) bool {
		for _, p := range named {
			if p.Dir == f.Pkg.Dir {
				return true
			}
		}
		return false
	}
	return err
}

func (s *session) result(made *apply.Summary, failure error) *present.Result {
	r := &present.Result{Patch: made, Asked: s.diff || s.fix}
	if failure != nil {
		r.Error = failure.Error()
	}
	position := func(n source.Node) present.Position {
		return present.Position{File: source.Relative(n.File.Name), Line: n.Line()}
	}
	for _, p := range s.plans {
		for _, pool := range p.Pools {
			r.Pools = append(r.Pools, present.Pool{
				Declared: pool.Name, Position: position(pool.At), Moves: p.Reason == "", Type: p.Spelling,
				Name: p.NameOf(pool), Sized: p.Sized, Reason: p.Reason, Advice: advise.Pool(p, s.plans),
			})
		}
	}
	for _, l := range advise.Libraries(s.source.Files) {
		if s.isNamed(l.At.File) {
			r.Libraries = append(r.Libraries, present.Library{Import: l.Path, Position: position(l.At), Advice: l.Advice})
		}
	}
	return r
}

// publish prints one thing to standard output: the JSON, the patch or the report.
func (s *session) publish(r *present.Result) error {
	if s.json {
		document, err := r.JSON()
		if err == nil {
			_, err = s.stdout.Write(document)
		}
		return err
	}
	fmt.Fprintln(s.stderr)
	if !s.diff {
		r.Print(report.NewPrinter(s.stdout))
		return nil
	}
	if r.Print(report.NewPrinter(s.stderr)); r.Patch == nil {
		return nil
	}
	_, err := io.WriteString(s.stdout, r.Patch.Diff)
	return err
}
