package scoreboard

import (
	"fmt"

	"github.com/repool-go/repool/lab/stats"
)

// Median formats the median of some ratios or times. All have two decimals, so that a column lines up.
func Median(samples []float64) string { return fmt.Sprintf("%.2f", stats.Median(samples)) }

// Range formats the samples' quantiles q and 1-q, or nothing for a baseline's ratios to itself.
func Range(samples []float64, q float64) string {
	low, high := stats.Quantile(samples, q), stats.Quantile(samples, 1-q)
	if low == 1 && high == 1 {
		return ""
	}
	return fmt.Sprintf("%.2f to %.2f", low, high)
}
