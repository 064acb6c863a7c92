// Package suggest is the command repool suggest. It has package probe run a program
// or package allocs read its profiles, package advise find the sites and their
// answers, and package present lay them out. It then makes the patch, and proves it.
package suggest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/lab/report"
)

type options struct {
	diff, fix, json, save bool
	dir                   report.Dir
	load                  launch.Load
	allocs                []string
}

// Command returns the sub-command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "suggest [flags] -- go test|run ...\n  repool suggest [flags] --allocs FILE|URL ... [packages]",
		Short: "Find what is worth pooling in a program, patch it, and prove the gain",
		Long: `Suggest finds the calls in your modules that allocate most, and says what to do
about each. It runs a go command and takes its allocation profile, or it reads
profiles from production.

Where a change is surely safe, --diff prints it and --fix writes it. With a
command, they first run it with and without the patch, and report the gain.`,
		Example: `  repool suggest -- go test -run NONE -bench . ./api
  repool suggest --save -- go test -bench . ./...
  repool suggest --fix --load ./load.sh -- go run ./cmd/server
  repool suggest --diff --allocs http://localhost:6060/debug/pprof/allocs ./...`,
		DisableFlagsInUseLine: true,
		RunE:                  o.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.diff, "diff", false, "print the patch for git apply; the report goes to standard error")
	flags.BoolVar(&o.fix, "fix", false, "write the patch")
	flags.BoolVar(&o.save, "save", false, "write the profile to "+allocs.SavedName+", for repool go")
	flags.BoolVar(&o.json, "json", false, "print JSON instead of the report")
	flags.StringVar((*string)(&o.dir), "out", "", "write the report, its charts and "+jsonName+" to `DIR` (default: a new temporary one)")
	flags.StringVar((*string)(&o.load), "load", "", launch.LoadUsage)
	flags.StringArrayVar(&o.allocs, "allocs", nil, "run nothing: read the allocation profile in `FILE`, or at a URL; several add up")
	cmd.MarkFlagsMutuallyExclusive("diff", "fix")
	cmd.MarkFlagsMutuallyExclusive("allocs", "load")
	return cmd
}

func (o *options) run(cmd *cobra.Command, args []string) error {
	if len(o.allocs) == 0 && len(args) == 0 {
		return errors.New("give a command, as in: repool suggest -- go test -bench Encode\nor a profile, as in: repool suggest --allocs heap.pprof")
	}
	if len(o.allocs) > 0 && slices.Contains(args, "go") && cmd.ArgsLenAtDash() >= 0 {
		return errors.New("give either a command or --allocs")
	}
	if o.dir != "" {
		if err := o.dir.Prepare(jsonName, patchName, profileName); err != nil {
			return err
		}
	}
	scratch, err := os.MkdirTemp("", "repool-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary directory
	s := &session{options: o, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), scratch: scratch}
	if len(o.allocs) > 0 {
		profiles, patterns := splitArguments(args)
		err = s.readProfiles(cmd.Context(), slices.Concat(o.allocs, profiles), patterns)
	} else {
		err = s.runCommand(cmd.Context(), args, cmd.InOrStdin())
	}
	if err != nil {
		return err
	}
	if err := s.advise(cmd.Context()); err != nil {
		return err
	}
	if o.save {
		if err := s.saveProfile(); err != nil {
			return err
		}
	}
	if err := s.patchDependencies(cmd.Context()); err != nil {
		s.failure = errors.Join(s.failure, err)
	}
	if s.failure == nil && (o.diff || o.fix) {
		if err := s.patch(cmd.Context()); err != nil {
			s.failure = fmt.Errorf("no file was changed: %w", err)
		}
	}
	return errors.Join(s.publish(), s.failure)
}

// splitArguments tells more profiles, as a shell gives them for *.pprof, from packages.
func splitArguments(args []string) (profiles, patterns []string) {
	for _, arg := range args {
		info, err := os.Stat(arg)
		isFile := err == nil && !info.IsDir() && filepath.Ext(arg) != ".go"
		isMissing := err != nil && slices.Contains([]string{".pprof", ".prof", ".gz", ".pb", ".out"}, filepath.Ext(arg))
		if isFile || isMissing || allocs.IsURL(arg) {
			profiles = append(profiles, arg)
		} else {
			patterns = append(patterns, arg)
		}
	}
	return profiles, patterns
}
