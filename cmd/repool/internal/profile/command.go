// Package profile is the command repool profile. Package instrument puts a probe in
// the user's build, and package launch runs that. Package record adds up what the
// processes saved. Package diagnose judges it, and package present lays it out.
package profile

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/plan"
	"github.com/repool-go/repool/cmd/repool/internal/profile/instrument"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/report"
)

type options struct {
	destination
	check, compare, report bool
	load                   launch.Load
}

// Command returns the sub-command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "profile [flags] -- go test|run|build ...",
		Short: "See inside every pool of an unmodified program",
		Long: `Profile runs a go command with an instrumented standard library, and reports on
every sync.Pool and repool pool: its hits, the memory that it holds and saves,
and what to do about it. The report goes to standard error, and to files.

A binary from go build records when ` + instrument.OutputVariable + ` names a file or a directory.`,
		Example: `  repool profile -- go test ./...
  repool profile --check --out pools -- go run ./cmd/server
  repool profile --compare --load ./load.sh -- go run ./cmd/server
  repool profile -- repool go test ./...
  repool profile -- go build -o server . && ` + instrument.OutputVariable + `=a.json ./server
  repool profile --report a.json b.json`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.report {
				return o.redraw(cmd, args)
			}
			return o.profile(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.json, "json", "", "also save the profile as `FILE`; it replaces only a saved profile, and with --report no file")
	flags.StringVar((*string)(&o.dir), "out", "", "write the report, "+missesName+" and "+profileName+" to `DIR` (default: a new temporary one)")
	flags.BoolVar(&o.check, "check", false, "find values that are Put twice or used after their Put, and fail if there are any; with go's -race, reads too")
	flags.BoolVar(&o.compare, "compare", false, "run the command again with pools on and off, and report what they are worth")
	flags.BoolVar(&o.report, "report", false, "run nothing: report on the sum of the saved files that are named")
	flags.StringVar((*string)(&o.load), "load", "", launch.LoadUsage)
	cmd.MarkFlagsMutuallyExclusive("compare", "report")
	cmd.MarkFlagsMutuallyExclusive("load", "report")
	return cmd
}

func (o options) redraw(cmd *cobra.Command, files []string) error {
	if len(files) == 0 {
		return errors.New("--report needs the files to read")
	}
	p, err := record.Read(files...)
	if err != nil {
		return err
	}
	if err := o.prepare(false); err != nil {
		return err
	}
	if err := o.publish(cmd.OutOrStdout(), report.Fact{Name: "Files", Value: strings.Join(files, " ")}, p); err != nil {
		return err
	}
	return o.judge(p)
}

func (o options) profile(cmd *cobra.Command, line []string) error {
	request, words, err := cutRepoolGo(line)
	if err != nil {
		return err
	}
	command, err := gocmd.Parse(words, "test", "run", "build")
	if err != nil {
		return err
	}
	switch {
	case command.Runs():
		if err := o.prepare(true); err != nil {
			return err
		}
	case o.compare:
		return errors.New("that command runs nothing, so there is nothing to --compare")
	case o.load != "":
		return errors.New("that command runs nothing, so there is no server for --load")
	case o.destination != destination{}:
		cmd.PrintErrln("repool: that command runs nothing, so --json and --out are left for --report")
	}
	if request != nil {
		patched, summary, done, err := request.Patch(cmd.Context(), command)
		if err != nil {
			return err
		}
		defer done()
		cmd.PrintErrln("repool:", report.Printable(summary))
		command = patched
	}
	mode := instrument.Count
	if o.check {
		mode = instrument.Check
	}
	s, err := newSession(cmd.Context(), command, mode, trial.Streams{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr()})
	if err != nil {
		return err
	}
	defer s.close()
	s.load = o.load
	if o.compare && o.load == "" {
		if s.input, err = launch.KeepInput(s.In, filepath.Join(s.scratch, "input")); err != nil {
			return err
		}
		s.In = s.input.First
	}

	first, err := s.run(mode, s.Streams)
	if err != nil {
		return err
	}
	if first.profile == nil {
		return s.explainSilence(first.Outcome)
	}
	var compareErr error
	if o.compare {
		first.profile.Comparison, compareErr = s.compare(first, command.Verb == "test")
	}
	publishErr := o.publish(s.Err, report.Fact{Name: "Command", Value: strings.Join(line, " ")}, first.profile)
	o.hintAtScrambling(first, s.Err)
	return s.exit(first.Status, errors.Join(compareErr, publishErr, o.judge(first.profile)))
}

// cutRepoolGo turns a command line of repool go into its flags and a line of go. For another line the flags are nil.
func cutRepoolGo(line []string) (*plan.Request, []string, error) {
	if len(line) < 2 || strings.TrimSuffix(filepath.Base(line[0]), ".exe") != "repool" || line[1] != "go" {
		return nil, line, nil
	}
	request, flags := new(plan.Request), pflag.NewFlagSet("repool go", pflag.ContinueOnError)
	request.AddFlags(flags)
	if err := flags.Parse(line[2:]); err != nil {
		return nil, nil, fmt.Errorf("repool go: %w", err)
	}
	return request, append([]string{"go"}, flags.Args()...), nil
}

func (o options) judge(p *record.Profile) error {
	if found := diagnose.Misuses(p); o.check && len(found) > 0 && found[0].Certain {
		return fmt.Errorf("--check found a pool misused: %s of %s", found[0].Kind, report.Printable(found[0].Pool))
	}
	return nil
}

// hintAtScrambling explains a failure that --check may have caused, and cannot report.
func (o options) hintAtScrambling(r result, w io.Writer) {
	if o.check && r.Status != 0 && !r.Interrupted && o.judge(r.profile) == nil {
		fmt.Fprintln(w, "repool: --check scrambles the bytes of idle values. If the command passes without it, it reads some after their Put.")
	}
}
