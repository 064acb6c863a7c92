// Package board is what the comparison programs share: choosing rows, reading
// the heap, and printing tables.
package board

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"text/tabwriter"
)

// A Section measures one thing, and prints it.
type Section struct {
	Name string
	Run  func(*Table)
}

// Main runs the sections that the -run flag selects.
func Main(sections []Section) {
	selected := regexp.MustCompile("")
	flag.Func("run", "run only the sections that match this `regexp`", func(s string) (err error) {
		selected, err = regexp.Compile(s)
		return err
	})
	flag.Parse()
	sections = slices.DeleteFunc(sections, func(s Section) bool { return !selected.MatchString(s.Name) })
	if len(sections) == 0 {
		fmt.Fprintf(os.Stderr, "no section matches %q\n", selected)
		os.Exit(2)
	}
	fmt.Printf("%s %s/%s, %d processors\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	for _, s := range sections {
		fmt.Printf("\n%s\n", s.Name)
		t := &Table{tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)}
		s.Run(t)
		if err := t.w.Flush(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

// A Table lines up rows of cells.
type Table struct{ w *tabwriter.Writer }

// Row adds a row.
func (t *Table) Row(cells ...string) { fmt.Fprintln(t.w, "\t"+strings.Join(cells, "\t")) }

// Metric returns a number from runtime/metrics. Of a histogram it returns the count.
func Metric(name string) float64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	switch v := sample[0].Value; v.Kind() {
	case metrics.KindFloat64:
		return v.Float64()
	case metrics.KindFloat64Histogram:
		var n uint64
		for _, count := range v.Float64Histogram().Counts {
			n += count
		}
		return float64(n)
	default:
		return float64(v.Uint64())
	}
}

// Live collects, and returns the bytes that survived.
func Live() float64 {
	runtime.GC()
	return Metric("/gc/heap/live:bytes")
}

// Allocated returns the bytes allocated so far.
func Allocated() float64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m) // exact, where runtime/metrics lags by each processor's spans
	return float64(m.TotalAlloc)
}

// Bytes formats a size.
func Bytes(n float64) string {
	switch {
	case n >= 1<<20:
		return fmt.Sprintf("%.1f MiB", n/(1<<20))
	case n >= 1<<10:
		return fmt.Sprintf("%.1f KiB", n/(1<<10))
	}
	return fmt.Sprintf("%.0f B", max(n, 0))
}

// Quantile returns the value that the share q of samples is below.
func Quantile(samples []float64, q float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(q*float64(len(samples)-1)+0.5)]
}

// Speedup formats how many times faster an entrant was than the baseline, taking
// their times round by round.
func Speedup(baseline, entrant []float64) (median, quartiles string) {
	ratios := make([]float64, len(baseline))
	for round := range ratios {
		ratios[round] = baseline[round] / entrant[round]
	}
	return fmt.Sprintf("%.2f", Quantile(ratios, 0.5)), fmt.Sprintf("%.2f to %.2f", Quantile(ratios, 0.25), Quantile(ratios, 0.75))
}
