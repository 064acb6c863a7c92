// Package driver runs the checks: as `repool vet`, and under `go vet`.
package driver

import (
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
	"github.com/repool-go/repool/lab/unit"
)

type options struct {
	all, json, sarif, fix bool
	tags                  string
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
and short-lived-pool, where it is sure of them. With --all it adds the uncertain
findings of those kinds, and missing-reset, boxed-put, unbounded-put, never-put,
pinned-memory and wrong-size.

To silence one finding, write on its line or the line above:

	//repool:ignore KIND REASON`,
		Example: "  repool vet ./...\n  go vet -vettool=$(which repool) ./...",
		RunE:    opts.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.all, "all", false, "also report what may be deliberate, or may not be real")
	flags.BoolVar(&opts.json, "json", false, "print findings as JSON")
	flags.BoolVar(&opts.sarif, "sarif", false, "print findings as SARIF 2.1.0, for code scanning")
	flags.BoolVar(&opts.fix, "fix", false, "apply the mechanical fixes, and report what is left")
	flags.StringVar(&opts.tags, "tags", "", "comma-separated build tags")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	return cmd
}

func (o *options) run(cmd *cobra.Command, patterns []string) error {
	analyzers := check.Default
	if o.all {
		analyzers = slices.Concat(check.Default, check.Optional)
	}
	ctx := cmd.Context()
	tool, err := gocmd.Find(ctx, "go", "")
	if err != nil {
		return err
	}
	if err := tool.CheckReadable(); err != nil {
		return err
	}
	if o.tags != "" {
		tool.Flags = []string{"-tags=" + o.tags}
	}
	src, begun := target{tool, patterns}, time.Now()
	analyze := func(withFixes bool) (result, error) {
		r, err := src.analyze(ctx, analyzers)
		if err == nil && withFixes {
			err = src.offerClones(ctx, r.findings)
		}
		return r, err
	}
	r, err := analyze(o.fix || o.json)
	if err != nil {
		return err
	}
	if o.fix {
		fixed, err := src.fix(ctx, r.findings, begun, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if fixed > 0 {
			cmd.PrintErrln("fixed", unit.Plural(fixed, "finding"))
			if r, err = analyze(o.json); err != nil {
				return err
			}
		}
	}
	return o.print(cmd.OutOrStdout(), r)
}

// print writes the findings, and fails if there are any, or if a package was left out.
func (o *options) print(w io.Writer, r result) error {
	var failures []error
	if len(r.findings) > 0 {
		failures = append(failures, errors.New(unit.Plural(len(r.findings), "finding")))
	}
	if len(r.faults) > 0 {
		failures = append(failures, errors.New("cannot build some packages, so they were not checked:\n"+strings.Join(r.faults, "\n")))
	}
	switch {
	case o.sarif:
		failures = append(failures, writeSARIF(w, r))
	case !o.json:
		failures = append(failures, writeText(w, r.findings))
	case len(r.findings) > 0 || len(r.faults) == 0: // an empty list would say that all is well
		failures = append(failures, writeJSON(w, document{jsonVersion, append([]finding{}, r.findings...)}))
	}
	return errors.Join(failures...)
}
