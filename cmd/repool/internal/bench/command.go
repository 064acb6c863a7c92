// Package bench is the command repool bench. It gives the workloads of package
// experiment to package runner.
package bench

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/runner"
)

var (
	fullEffort = measure.Effort{Rounds: 10, Retries: 5, Loop: 40 * time.Millisecond, Script: 250 * time.Millisecond}

	// Six rounds are the fewest that give benchstat a confidence interval.
	quickEffort = measure.Effort{Rounds: 6, Retries: 1, Loop: 4 * time.Millisecond, Script: 40 * time.Millisecond}
)

// Command returns the sub-command.
func Command() *cobra.Command {
	machine := measure.ThisMachine()
	all := catalog(machine.Procs)
	cmd := &cobra.Command{
		Use:     "bench [NAME...]",
		Short:   "Measure where pooling pays on this machine",
		Long:    help(all),
		Example: "  repool bench --quick\n  repool bench sizes gc --out results",

		// ValidArgs would complete only the first name.
		ValidArgsFunction: cobra.FixedCompletions(namesOf(all), cobra.ShellCompDirectiveNoFileComp),
	}
	quick := cmd.Flags().Bool("quick", false, "take fewer, shorter samples and skip the slowest trials")
	out := cmd.Flags().String("out", "repool-bench", "write the report, charts and results to `DIR`")

	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		jobs, err := choose(all, names)
		if err != nil {
			return err
		}
		r := runner.Run{Title: "repool bench", Machine: machine, Effort: fullEffort, Dir: report.Dir(*out), Out: cmd.OutOrStdout()}
		if *quick {
			r.Effort = quickEffort
			for _, s := range jobs {
				s.DropSlow()
			}
		}
		ctx, stop := runner.Interruptible(cmd.Context())
		defer stop()
		return r.Execute(ctx, jobs)
	}
	return cmd
}

func help(all []runner.Job) string {
	var b strings.Builder
	b.WriteString("Bench compares no pool, sync.Pool and repool in the named experiments.\n" +
		"With no name it runs them all, in about three minutes. Ctrl-C keeps what\n" +
		"has finished.\n\nExperiments:")
	for _, s := range all {
		fmt.Fprintf(&b, "\n  %-12s%s", s.Name(), s.Judge.Title)
	}
	return b.String()
}
