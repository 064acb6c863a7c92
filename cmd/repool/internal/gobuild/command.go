// Package gobuild is the command repool go. It has package plan make the patch of a whole
// program, and runs go with it as package stage sets that up.
package gobuild

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/plan"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/lab/report"
)

var verbs = []string{"build", "install", "run", "test"}

type options struct {
	diff         bool
	allocs, skip []string
}

// Command returns the sub-command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "go [flags] build|install|run|test [go's arguments]",
		Short: "Run go with pools in your code and its dependencies, and change no file",
		Long: `Go runs the go command with the patches of repool suggest in the build: in your
modules and in their dependencies. It changes none of their files.

With no profile it pools only what always pays, such as compressors. With
repool.pprof at the root of the module or workspace, or with --allocs, it also
patches the sites that matter there. Each build proves its patches again.`,
		Example: `  repool go build ./cmd/server
  repool go --allocs production.pprof build -trimpath -o server .
  repool go --diff build ./cmd/server
  repool go --skip github.com/gorilla/... test -race ./...`,
		DisableFlagsInUseLine: true,
		RunE:                  o.run,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // all from the verb on is go's
	flags.BoolVar(&o.diff, "diff", false, "print what would be compiled differently, and do not run the command")
	flags.StringArrayVar(&o.allocs, "allocs", nil, "read the allocation profile in `FILE`, in place of repool.pprof; several add up")
	flags.StringArrayVar(&o.skip, "skip", nil, "leave alone the packages, the file.go or the file.go:LINE that `PATTERN` names")
	return cmd
}

// A usageError is a fault in what the user gave. For any other, go builds without a patch.
type usageError struct{ error }

func (o *options) run(cmd *cobra.Command, args []string) error {
	line, err := gocmd.Parse(append([]string{"go"}, args...), verbs...)
	if err != nil {
		return errors.New("give build, install, run or test, as in: repool go build ./cmd/server")
	}
	say := func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), "repool:", report.Printable(text)) }

	p, s, err := o.prepare(cmd.Context(), line)
	if s != nil {
		defer s.Close()
	}
	_, isUsage := errors.AsType[usageError](err)
	_, isChecksum := errors.AsType[*stage.ChecksumError](err)
	switch {
	case isUsage || isChecksum || err != nil && o.diff:
		return err
	case err != nil:
		why, _, _ := strings.Cut(err.Error(), "\n") // if go is at fault, it will say the rest
		say("nothing is patched: " + why)
	default:
		say(p.Summary)
	}
	if o.diff {
		_, err := cmd.OutOrStdout().Write(p.Diff)
		return err
	}

	tool := &gocmd.Go{Program: line.Program}
	if s != nil {
		tool, args = s.Go, s.Args()
	}
	child := tool.Command(context.Background(), args...) // package launch stops it
	child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	outcome, err := launch.Run(child)
	if err == nil && outcome.Status != 0 {
		err = launch.ExitError{Status: outcome.Status}
	}
	return err
}

// prepare returns the plan, and its stage if it patches anything.
func (o *options) prepare(ctx context.Context, line *gocmd.Line) (*plan.Plan, *stage.Stage, error) {
	b, err := stage.Open(ctx, line)
	if err != nil {
		return nil, nil, err
	}
	defer b.Close()
	samples, err := readProfiles(ctx, b, o.allocs)
	if err != nil {
		return nil, nil, usageError{err}
	}
	p, err := plan.For(ctx, b, samples, o.skip)
	if err != nil || len(p.Patch) == 0 || o.diff {
		return p, nil, err
	}
	s, err := b.Stage(p.Patch)
	if err != nil {
		return nil, nil, err
	}
	return p, s, nil
}

// readProfiles returns the sum of the named profiles, or else the samples of the saved one. It
// returns nil only if there is no profile.
func readProfiles(ctx context.Context, b *stage.Build, names []string) ([]allocs.Sample, error) {
	if len(names) == 0 {
		names = []string{filepath.Join(b.Go.Root(), allocs.SavedName)}
		if _, err := os.Lstat(names[0]); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	var samples []allocs.Sample
	for _, name := range names {
		p, err := allocs.Read(ctx, name)
		if err != nil {
			return nil, err
		}
		if samples, err = allocs.Sum(slices.Concat(samples, allocs.Samples(p))); err != nil {
			return nil, fmt.Errorf("the sum of the profiles is %w", err)
		}
	}
	return append([]allocs.Sample{}, samples...), nil
}
