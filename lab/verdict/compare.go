package verdict

import (
	"cmp"
	"slices"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/stats"
)

// fewestSamples is the least from which a difference is claimed.
const fewestSamples = 4

func median(e *measure.Entrant, m measure.Metric) float64 { return stats.Median(e.Values(m)) }

// A comparison is of one entrant's cost with a rival's.
type comparison struct {
	gain  float64 // how many times as much the rival costs
	noise bool
}

func compare(entrant, rival *measure.Entrant, m measure.Metric) comparison {
	c := stats.Compare(entrant.Values(m), rival.Values(m))
	return comparison{c.Gain, c.Noise}
}

func (c comparison) wins() bool  { return !c.noise && c.gain > 1 }
func (c comparison) loses() bool { return !c.noise && c.gain < 1 }

// standsOut returns the entrants with the least and the most of m, and whether
// their intervals are apart. The extremes of many would often pass compare by
// chance.
func standsOut(entrants []*measure.Entrant, m measure.Metric) (least, most *measure.Entrant, apart bool) {
	byMedian := func(a, b *measure.Entrant) int { return cmp.Compare(median(a, m), median(b, m)) }
	least, most = slices.MinFunc(entrants, byMedian), slices.MaxFunc(entrants, byMedian)
	return least, most, clearlyLess(least, most, m)
}

// clearlyLess is a test strict enough to be made of many pairs.
func clearlyLess(a, b *measure.Entrant, m measure.Metric) bool {
	return compare(a, b, m).wins() && stats.EstimateOf(a.Values(m)).Hi < stats.EstimateOf(b.Values(m)).Lo
}
