// Package driver runs the checks: as `repool vet`, and under `go vet`.
package driver

import (
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
	"github.com/repool-go/repool/internal/lab/unit"
)

type options struct {
	all, json, fix bool
	tags           string
}

// Command returns the vet sub-command.
func Command() *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "vet [flags] [packages]",
		Short: "Find misuse of sync.Pool and of repool's pools",
		Long: `Vet finds misuse of sync.Pool, of repool's pools, and of any function that wraps
them, in the named packages and their tests. It fails if it finds any.

By default it reports use-after-put, escaping-alias, double-put, type-mismatch
and short-lived-pool. With --all it adds missing-reset, boxed-put, unbounded-put
and never-put.

To silence one finding, write on its line or the line above:

	//repool:ignore KIND REASON`,
		Example: "  repool vet ./...\n  go vet -vettool=$(which repool) ./...",
		RunE:    opts.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.all, "all", false, "also report the kinds that may be deliberate")
	flags.BoolVar(&opts.json, "json", false, "print findings as JSON")
	flags.BoolVar(&opts.fix, "fix", false, "apply the mechanical fixes, and report what is left")
	flags.StringVar(&opts.tags, "tags", "", "comma-separated build tags")
	return cmd
}

func (o *options) run(cmd *cobra.Command, patterns []string) error {
	analyzers := check.Default
	if o.all {
		analyzers = slices.Concat(check.Default, check.Optional)
	}
	src := source{ctx: cmd.Context(), patterns: patterns, tags: o.tags}
	begun := time.Now()
	findings, err := src.analyze(analyzers)
	if err != nil {
		return err
	}
	if o.fix {
		fixed, err := src.fix(findings, begun)
		if err != nil {
			return err
		}
		if fixed > 0 {
			cmd.PrintErrln("fixed", unit.Plural(fixed, "finding"))
			if findings, err = src.analyze(analyzers); err != nil {
				return err
			}
		}
	}
	write := writeText
	if o.json {
		write = writeJSON
	}
	if err := write(cmd.OutOrStdout(), findings); err != nil {
		return err
	}
	if len(findings) > 0 {
		return errors.New(unit.Plural(len(findings), "finding"))
	}
	return nil
}
