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
	"github.com/repool-go/repool/internal/lab/report"
)

const jsonName = "tune.json"

type options struct {
	sizes, column string
	json          bool
	dir           report.Dir
	conditions    advise.Conditions
}

// Command returns the sub-command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "tune --sizes FILE [--column NAME] [--rate N] [--latency D] [--memory SIZE] [--json] [--out DIR]",
		Short: "Choose a pool and its limits from the sizes of real requests",
		Long: `Tune replays the sizes of a workload's requests through candidate pools, and
recommends one as Go code, or none. With a rate and a latency it also forecasts
peak memory, and suggests a GOMEMLIMIT.

FILE has a size on each line, or is CSV, TSV or JSON Lines, or was saved by
repool profile.`,
		Example: `  repool tune --sizes sizes.txt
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
	flags.StringVar(&o.column, "column", "", "the `NAME` or number of the column with the sizes, or the dotted path of a JSON field")
	flags.Func("rate", "`N` requests a second", o.setRate)
	flags.Func("latency", "each request keeps its value for `D` on average, such as 40ms", o.setLatency)
	flags.Func("memory", "the load may take `SIZE` at most, such as 256MiB", o.setMemory)
	flags.BoolVar(&o.json, "json", false, "print JSON instead of the report")
	flags.Func("out", "write the report, its charts and "+jsonName+" to `DIR`", o.setDir)
	for _, name := range []string{"column", "rate", "latency", "memory"} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions))
	}
	return cmd
}

func (o *options) run(stdin io.Reader, stdout io.Writer) error {
	f := present.Findings{Path: o.sizes}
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
	if f.File, err = input.Read(stdin, o.column); err != nil {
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
	closing := "For the charts, add --out DIR."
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
