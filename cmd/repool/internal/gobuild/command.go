// Package gobuild is the command repool go. It has package plan make the patch of a whole
// program, and runs go with it as package stage sets that up.
package gobuild

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/plan"
	"github.com/repool-go/repool/lab/report"
)

var verbs = []string{"build", "install", "run", "test"}

type options struct {
	plan.Request
	diff bool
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
	cmd.Flags().BoolVar(&o.diff, "diff", false, "print what would be compiled differently, and do not run the command")
	o.AddFlags(cmd.Flags())
	return cmd
}

func (o *options) run(cmd *cobra.Command, args []string) error {
	line, err := gocmd.Parse(append([]string{"go"}, args...), verbs...)
	if err != nil {
		return errors.New("give build, install, run or test, as in: repool go build ./cmd/server")
	}
	say := func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), "repool:", report.Printable(text)) }

	if o.diff {
		p, err := o.Plan(cmd.Context(), line)
		if err != nil {
			return err
		}
		say(p.Summary)
		_, err = cmd.OutOrStdout().Write(p.Diff)
		return err
	}
	line, summary, done, err := o.Patch(cmd.Context(), line)
	if err != nil {
		return err
	}
	defer done()
	say(summary)

	tool := &gocmd.Go{Program: line.Program, Dir: line.Dir, Env: line.Env}
	child := tool.Command(context.Background(), line.Words()...) // package launch stops it
	child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	outcome, err := launch.Run(child)
	if err == nil && outcome.Status != 0 {
		err = launch.ExitError{Status: outcome.Status}
	}
	return err
}
