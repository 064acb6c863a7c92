package board

import (
	"fmt"
	"slices"
)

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

// Speedups returns how many times faster an entrant was than a rival in each round.
func Speedups(rival, entrant []float64) []float64 {
	ratios := make([]float64, len(rival))
	for round := range ratios {
		ratios[round] = rival[round] / entrant[round]
	}
	return ratios
}

// Median formats the median of some ratios or times.
func Median(samples []float64) string { return fmt.Sprintf("%.2f", Quantile(samples, 0.5)) }

// Range formats the samples' quantiles q and 1-q.
func Range(samples []float64, q float64) string {
	return fmt.Sprintf("%.2f to %.2f", Quantile(samples, q), Quantile(samples, 1-q))
}
