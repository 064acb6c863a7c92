package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/bench/internal/realmod"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

// layouts is the number of samples. Where the linker puts a loop can change its speed by a
// fifth, so more runs of one layout would only make that look certain. Nine are the
// fewest that let one layout disagree with the verdict.
const layouts = 9

// A cost is one thing that a benchmark measures.
type cost struct {
	name  string
	of    func(realmod.Sample) float64
	least float64 // the smallest difference that counts
}

var (
	duration    = cost{"time", func(s realmod.Sample) float64 { return 1000 * s.Nanoseconds }, 0} // a whole number
	bytes       = cost{"bytes", func(s realmod.Sample) float64 { return s.Bytes }, 0}
	allocations = cost{"allocations", func(s realmod.Sample) float64 { return s.Allocations }, 0}
	peakRSS     = cost{"peak RSS", func(s realmod.Sample) float64 { return s.PeakRSS }, 256 << 10} // the library takes some for itself
	costs       = []cost{duration, bytes, allocations, peakRSS}
)

// A comparison is the rounds of one benchmark.
type comparison struct {
	name          string
	before, after []realmod.Sample
}

func (c comparison) change(of cost) stats.Change {
	var before, after []float64
	for i := range c.before {
		before, after = append(before, of.of(c.before[i])), append(after, of.of(c.after[i]))
	}
	change := stats.ChangeOf(before, after)
	change.Noise = change.Noise || math.Abs(change.After.Median-change.Before.Median) < of.least
	return change
}

// ratio pairs the samples, since the machine may change its speed between layouts.
func (c comparison) ratio(of cost) float64 {
	var ratios []float64
	for i := range c.before {
		ratios = append(ratios, (of.of(c.after[i])+1)/(of.of(c.before[i])+1))
	}
	return geometricMean(ratios)
}

func (c comparison) isWorse(of cost) bool  { return !c.change(of).Noise && c.ratio(of) > 1 }
func (c comparison) isBetter(of cost) bool { return !c.change(of).Noise && c.ratio(of) < 1 }

func (c comparison) describe(of cost) string {
	change := c.change(of)
	switch before, after := change.Before.Median, change.After.Median; of.name {
	case duration.name:
		return fmt.Sprintf("time %.4g to %.4g ns (%.2f)", before/1000, after/1000, c.ratio(of))
	case peakRSS.name:
		return fmt.Sprintf("peak RSS %s to %s", unit.Size(before), unit.Size(after))
	default:
		return fmt.Sprintf("%s %.0f to %.0f", of.name, before, after)
	}
}

func (l *lab) benchmarksTable(t *scoreboard.Table) {
	t.Row("module", "benchmarks", "time after, of before", "range", "faster", "slower", "allocate less", "allocate more", "peak RSS, of before", "worse")
	l.each(func(p *pair) error {
		var all []comparison
		for _, s := range p.suites {
			some, err := p.compareSuite(s)
			if err != nil {
				return err
			}
			all = append(all, some...)
		}
		if all != nil {
			t.Row(append([]string{p.name, fmt.Sprint(len(all))}, summarize(all)...)...)
		}
		return nil
	})
}

func summarize(all []comparison) []string {
	count := func(is func(comparison, cost) bool, costs ...cost) string {
		return fmt.Sprint(len(slices.DeleteFunc(slices.Clone(all), func(c comparison) bool {
			return !slices.ContainsFunc(costs, func(of cost) bool { return is(c, of) })
		})))
	}
	var times, peaks []float64
	var worse []string
	for _, c := range all {
		times, peaks = append(times, c.ratio(duration)), append(peaks, c.ratio(peakRSS))
		for _, of := range costs {
			if c.isWorse(of) {
				worse = append(worse, c.name+": "+c.describe(of))
			}
		}
	}
	return []string{
		fmt.Sprintf("%.2f", geometricMean(times)), scoreboard.Range(times, 0), count(comparison.isBetter, duration), count(comparison.isWorse, duration),
		count(comparison.isBetter, bytes, allocations), count(comparison.isWorse, bytes, allocations), fmt.Sprintf("%.2f", geometricMean(peaks)), strings.Join(worse, "; "),
	}
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// A contest is a package's tests in each layout, before and after.
type contest [layouts][2]realmod.Binary

func (p *pair) compareSuite(s suite) (all []comparison, err error) {
	selected, err := regexp.Compile(*chosen)
	if err != nil {
		return nil, err
	}
	var binaries contest
	for layout := range binaries {
		for side, c := range []*realmod.Copy{p.before, p.after} {
			if binaries[layout][side], err = c.Build(s.pkg, layout+1); err != nil {
				return nil, err
			}
		}
	}
	for _, pattern := range s.patterns {
		listed, err := binaries[0][0].Run(pattern, "1x")
		if err != nil {
			return nil, err
		}
		for _, benchmark := range listed {
			if !selected.MatchString(benchmark.Name) {
				continue
			}
			c, err := binaries.compare(benchmark.Name, cmp.Or(p.benchtime, "50ms"))
			if err != nil {
				return nil, err
			}
			all = append(all, c)
		}
	}
	return all, nil
}

func (binaries *contest) compare(name, benchtime string) (comparison, error) {
	first, err := binaries[0][0].RunOne(name, benchtime)
	if err != nil {
		return comparison{}, err
	}
	c, err := binaries.repeat(first, *rounds)
	if err == nil && slices.ContainsFunc(costs, c.isWorse) {
		c, err = binaries.repeat(first, 2**rounds)
	}
	if err == nil && *verbose {
		var said []string
		for _, of := range costs {
			if said = append(said, c.describe(of)); c.isWorse(of) {
				said[len(said)-1] += " WORSE"
			}
		}
		log.Printf("%s: %s", name, strings.Join(said, ", "))
	}
	return c, err
}

// repeat runs a benchmark as many times as it ran at first, in each layout. Before and
// after take turns to begin.
func (binaries *contest) repeat(first realmod.Sample, rounds int) (comparison, error) {
	c := comparison{name: first.Name}
	for layout, pair := range binaries {
		var runs [2][]realmod.Sample
		for turn := range 2 * rounds {
			side := (layout + (turn+1)/2) % 2
			s, err := pair[side].RunOne(first.Name, fmt.Sprint(first.Count, "x"))
			if err != nil {
				return c, err
			}
			runs[side] = append(runs[side], s)
		}
		c.before, c.after = append(c.before, combine(runs[0])), append(c.after, combine(runs[1]))
	}
	return c, nil
}

// combine takes the median of each cost, but the least time: other work only adds to that.
func combine(runs []realmod.Sample) realmod.Sample {
	quantile := func(of cost, q float64) float64 {
		var all []float64
		for _, s := range runs {
			all = append(all, of.of(s))
		}
		return stats.Quantile(all, q)
	}
	return realmod.Sample{Nanoseconds: quantile(duration, 0) / 1000, Bytes: quantile(bytes, 0.5), Allocations: quantile(allocations, 0.5), PeakRSS: quantile(peakRSS, 0.5)}
}
