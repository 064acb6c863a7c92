// Package loadtest measures the example services.
//
// For each sample the program starts itself again as the service, so that the
// service has a new heap and counters of its own. The first process stays
// behind to send the load, check every answer and write the report.
package loadtest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/runner"
)

// A Program is an example's main function, less what ties it to a process.
type Program func(ctx context.Context, args []string, out io.Writer) error

// Main runs p on the command line, and exits if it fails.
func Main(p Program) {
	// The load generator's own collections would show as latency.
	debug.SetGCPercent(1600)
	ctx, stop := runner.Interruptible(context.Background())
	err := p(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Flags is the command line of an example, which may add flags of its own.
type Flags struct {
	*flag.FlagSet
	Rate     int
	Duration time.Duration
	rounds   int
	quick    bool
	dir      string
	out      io.Writer
}

const mostRate, mostRequests = 1_000_000, 50_000_000

// NewFlags returns the flags that every example has, with its own defaults.
func NewFlags(name string, rate int, duration time.Duration, out io.Writer) *Flags {
	f := &Flags{FlagSet: flag.NewFlagSet(name, flag.ContinueOnError), out: out}
	f.IntVar(&f.Rate, "rate", rate, "send `N` requests a second")
	f.DurationVar(&f.Duration, "duration", duration, "measure each sample for this long")
	f.IntVar(&f.rounds, "rounds", 6, "take `N` samples of everything; a verdict needs 4")
	f.BoolVar(&f.quick, "quick", false, "take 4 rounds of 100ms, unless -rounds or -duration says otherwise")
	f.StringVar(&f.dir, "out", "repool-"+name, "write the report, charts and results to `DIR`")
	return f
}

// Parse reads and checks args.
func (f *Flags) Parse(args []string) error {
	f.SetOutput(io.Discard) // or an error would be printed twice
	if err := f.FlagSet.Parse(args); err != nil {
		if errors.Is(err, flag.ErrHelp) {
			f.SetOutput(f.out)
			f.Usage()
		}
		return err
	}
	if f.Quick("rounds") {
		f.rounds = 4
	}
	if f.Quick("duration") {
		f.Duration = 100 * time.Millisecond
	}

	switch requests := f.Duration.Seconds() * float64(f.Rate); {
	case f.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: there are only flags, which -help lists", f.Arg(0))
	case f.rounds < 1:
		return fmt.Errorf("-rounds is %d, and must be at least 1", f.rounds)
	case f.Rate < 1 || f.Rate > mostRate:
		return fmt.Errorf("-rate is %d, and must be from 1 to %d", f.Rate, mostRate)
	case requests < 2 || requests > mostRequests:
		return fmt.Errorf("-rate %d for -duration %v is %.0f requests a sample, and must be from 2 to %d",
			f.Rate, f.Duration, requests, mostRequests)
	}
	return nil
}

// Quick reports whether -quick decides the flag of that name, which was not given.
func (f *Flags) Quick(name string) bool {
	given := false
	f.Visit(func(g *flag.Flag) { given = given || g.Name == name })
	return f.quick && !given
}

// Run returns the run that the flags ask for.
func (f *Flags) Run() runner.Run {
	return runner.Run{
		Title:   "repool example: " + f.Name(),
		Machine: measure.ThisMachine(),
		Effort:  measure.Effort{Rounds: f.rounds, Script: f.Duration},
		Dir:     report.Dir(f.dir),
		Out:     f.out,
	}
}
