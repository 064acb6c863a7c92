package scoreboard

import (
	"fmt"

	"github.com/repool-go/repool/lab/stats"
)

// Median formats the median of some ratios or times. All have two decimals, so that a column lines up.
func Median(samples []float64) string { return fmt.Sprintf("%.2f", stats.Median(samples)) }

// Range formats the samples' quantiles q and 1-q.
func Range(samples []float64, q float64) string {
	return fmt.Sprintf("%.2f to %.2f", stats.Quantile(samples, q), stats.Quantile(samples, 1-q))
}
