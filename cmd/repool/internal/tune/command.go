// Package tune is the command repool tune. It has package input read sizes into a
// workload, package advise choose among what package replay makes of that, and
// package present lay the advice out.
package tune

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/cmd/repool/internal/tune/input"
	"github.com/repool-go/repool/cmd/repool/internal/tune/present"
	"github.com/repool-go/repool/lab/report"
)

const jsonName = "tune.json"

type options struct {
	sizes      string
	columns    input.Columns
	json       bool
	dir        report.Dir
	conditions advise.Conditions
}

// Command returns the sub-command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "tune --sizes FILE [--column NAME] [--count NAME] [--rate N] [--latency D] [--memory SIZE] [--json] [--out DIR]",
		Short: "Choose a pool and its limits from the sizes of real requests",
		Long: `Tune replays the sizes of a workload's requests through candidate pools, and
recommends one as Go code, or none. With a rate and a latency it also forecasts
peak memory, and suggests a GOMEMLIMIT.

FILE is an access log (nginx, Apache, Caddy, Envoy and others), a list of sizes,
CSV, TSV, JSON Lines, a histogram, or a file that repool profile saved.`,
		Example: `  repool tune --sizes /var/log/nginx/access.log
  repool tune --sizes access.csv --column bytes_sent --rate 2000 --latency 40ms --out tuned
  zcat app.log.gz | repool tune --sizes - --column response.size --memory 256MiB --json`,
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.check(args); err != nil {
				return err
			}
			return o.run(cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.sizes, "sizes", "", "read sizes from `FILE`; - is standard input")
	flags.StringVar(&o.columns.Size, "column", "", "the `NAME` or number of the column or field with the sizes; in JSON, a dotted path")
	flags.StringVar(&o.columns.Count, "count", "", "the `NAME` or number of the column that says how often each size came, or "+input.NoCount)
	flags.Func("rate", "`N` requests a second", o.setRate)
	flags.Func("latency", "each request keeps its value for `D` on average, such as 40ms", o.setLatency)
	flags.Func("memory", "the load may take `SIZE` at most, such as 256MiB", o.setMemory)
	flags.BoolVar(&o.json, "json", false, "print JSON instead of the report")
	flags.Func("out", "write the report, its charts and "+jsonName+" to `DIR`", o.setDir)
	for _, name := range []string{"column", "count", "rate", "latency", "memory"} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions))
	}
	return cmd
}

func (o *options) run(stdin io.Reader, stdout io.Writer) error {
	f := present.Findings{Path: o.sizes, Memory: o.conditions.Memory}
	if o.sizes == "-" {
		f.Path = "standard input"
	} else {
		file, err := os.Open(o.sizes)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it was only read
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a directory: name a file, such as the profile.json that repool profile writes", report.Printable(o.sizes))
		}
		stdin = file
	}
	var err error
	if f.File, err = input.Read(stdin, o.columns); err != nil {
		return fmt.Errorf("%s: %w", report.Printable(f.Path), err)
	}
	if o.dir != "" {
		if err := o.dir.Prepare(jsonName); err != nil {
			return err
		}
	}
	if f.Advice, err = advise.On(f.File, o.conditions, advise.Thorough); err != nil {
		return err
	}
	return o.publish(stdout, f)
}

func (o *options) publish(w io.Writer, f present.Findings) error {
	saved, err := f.JSON()
	if err != nil {
		return err
	}
	closing := "For a page with all the figures and charts, add --out DIR."
	if o.dir != "" {
		if err := errors.Join(o.dir.WriteFile(jsonName, saved), o.dir.Save(f.Report())); err != nil {
			return err
		}
		closing = "Report: " + report.Printable(o.dir.Path(report.PageName))
	}
	if o.json {
		_, err = w.Write(saved)
		return err
	}
	f.Print(report.NewPrinter(w))
	_, err = fmt.Fprintln(w, closing)
	return err
}
