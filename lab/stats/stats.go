// Package stats says what noisy samples show. It is the one place that decides
// whether a difference is noise.
package stats

import (
	"slices"

	"golang.org/x/perf/benchmath"
)

// Confidence is that of every interval.
const Confidence = 0.95

// An Estimate is a median and its confidence interval.
type Estimate struct{ Median, Lo, Hi float64 }

// EstimateOf assumes nothing about how the values are distributed.
func EstimateOf(values []float64) Estimate {
	sample := sampleOf(values)
	s := benchmath.AssumeNothing.Summary(sample, Confidence)
	// Under six samples the interval is infinite, and their range says more.
	return Estimate{s.Center, max(s.Lo, slices.Min(values)), min(s.Hi, slices.Max(values))}
}

// sampleOf leaves values in their order, which pairs them with others.
func sampleOf(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// Spread returns how far the interval reaches from the median, as a share of it.
func (e Estimate) Spread() float64 {
	if e.Median == 0 {
		return 0
	}
	return max(e.Hi-e.Median, e.Median-e.Lo) / e.Median
}

// Median returns the middle value, or the mean of the two in the middle.
func Median(values []float64) float64 { return EstimateOf(values).Median }

// Quantile returns the value that the share q of values is below.
func Quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1)+0.5)]
}
