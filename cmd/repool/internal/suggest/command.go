// Package suggest is the command repool suggest. It has package probe run a program
// or package allocs read its profiles, package advise find the sites and their
// answers, and package present lay them out. It then makes the patch, and measures it beside
// what package remedy proposes. Package gate holds a run to an earlier one.
package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/present"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/lab/report"
)

type options struct {
	diff, fix, compare, save bool
	json, markdown, sarif    bool
	dir                      report.Dir
	load                     launch.Load
	allocs, cpu              []string
	memory, heap             size
	baseline                 string
	tolerance                percent
}

// tries reports whether the patch is to be made, and with a command measured.
func (o *options) tries() bool { return o.diff || o.fix || o.compare }

// Command returns the sub-command.
func Command() *cobra.Command {
	o := options{tolerance: 0.1}
	cmd := &cobra.Command{
		Use:   "suggest [flags] -- go test|run ...\n  repool suggest [flags] --allocs FILE|URL ... [packages]",
		Short: "Say what memory costs a program, compare the remedies, and patch it",
		Long: `Suggest says what share of a program's CPU time goes to memory, finds the calls
that cause it, and says what to do about each. It runs a go command and takes
its profiles, or it reads profiles from production.

Where a change is surely safe, --diff prints it and --fix writes it. With a
command, they and --compare measure it beside a larger GOGC, and recommend one.

With --baseline, it exits with status 3 if allocation has grown.`,
		Example: `  repool suggest -- go test -run NONE -bench . ./api
  repool suggest --compare --memory 512MiB --load ./load.sh -- go run ./cmd/server
  repool suggest --fix --heap 200MiB -- go test -run NONE -bench . ./api
  repool suggest --diff --allocs http://localhost:6060/debug/pprof/allocs ./...
  repool suggest --save -- go test -bench . ./...
  repool suggest --json -- go test -bench . ./... > allocs.json
  repool suggest --baseline allocs.json -- go test -bench . ./...`,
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
	flags.StringArrayVar(&o.cpu, "cpu", nil, "with --allocs, also read the CPU profile in `FILE`, or at a URL; several add up")
	flags.BoolVar(&o.compare, "compare", false, "measure the patch, repool go and a larger GOGC side by side, and change no file")
	flags.Var(&o.memory, "memory", "compare too the GOGC and GOMEMLIMIT that use `SIZE` of memory safely")
	flags.Var(&o.heap, "heap", "add `SIZE` of live data to every run, as a service has")
	flags.StringVar(&o.baseline, "baseline", "", "fail if allocation has grown since the report of --json in `FILE`")
	flags.Var(&o.tolerance, "tolerance", "the growth that --baseline allows, in `PERCENT`")
	flags.BoolVar(&o.markdown, "markdown", false, "with --baseline, print Markdown, for a pull request")
	flags.BoolVar(&o.sarif, "sarif", false, "with --baseline, print SARIF 2.1.0, for code scanning")
	cmd.MarkFlagsMutuallyExclusive("diff", "fix", "baseline")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown", "sarif")
	for _, needsCommand := range []string{"load", "compare", "memory", "heap"} {
		cmd.MarkFlagsMutuallyExclusive("allocs", needsCommand)
	}
	for _, other := range []string{"compare", "memory", "save"} {
		cmd.MarkFlagsMutuallyExclusive("baseline", other)
	}
	return cmd
}

func (o *options) check(cmd *cobra.Command, args []string) error {
	switch {
	case len(o.allocs) == 0 && len(args) == 0:
		return errors.New("give a command, as in: repool suggest -- go test -bench Encode\nor a profile, as in: repool suggest --allocs heap.pprof")
	case len(o.allocs) > 0 && slices.Contains(args, "go") && cmd.ArgsLenAtDash() >= 0:
		return errors.New("give either a command or --allocs")
	case len(o.allocs) == 0 && len(o.cpu) > 0:
		return errors.New("--cpu goes with --allocs. Of a command, repool takes the CPU profile itself")
	case o.baseline == "" && (o.markdown || o.sarif || cmd.Flags().Changed("tolerance")):
		return errors.New("--tolerance, --markdown and --sarif need --baseline FILE")
	case o.memory > 0 && o.heap >= o.memory:
		return errors.New("--heap does not fit in --memory")
	}
	if room := remedy.RoomHere(0); int64(o.heap) > cmp.Or(room.Container, room.Machine, math.MaxInt64)/2 {
		return errors.New("--heap is above half of the memory here, and the collector needs as much again")
	}
	return nil
}

func (o *options) run(cmd *cobra.Command, args []string) (err error) {
	if err := o.check(cmd, args); err != nil {
		return err
	}
	o.compare = o.compare || o.memory > 0
	s := &session{options: o, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
	if o.baseline != "" {
		if s.saved, err = gate.Read(o.baseline, present.Version); err != nil {
			return err
		}
	}
	if o.dir != "" {
		if err := o.dir.Prepare(jsonName, patchName, profileName, cpuName); err != nil {
			return err
		}
	}
	if s.scratch, err = os.MkdirTemp("", "repool-build-"); err != nil {
		return err
	}
	defer s.close()
	if len(o.allocs) > 0 {
		profiles, patterns := splitArguments(args)
		err = s.readProfiles(cmd.Context(), slices.Concat(o.allocs, profiles), patterns)
	} else {
		err = s.runCommand(cmd.Context(), args, cmd.InOrStdin())
	}
	if err != nil {
		return err
	}
	if s.saved != nil {
		return s.runGate(cmd.Context())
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
	if s.failure == nil && o.tries() {
		if err := s.cure(cmd.Context()); err != nil {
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
