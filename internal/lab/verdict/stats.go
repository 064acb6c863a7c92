package verdict

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/repool-go/repool/internal/lab/measure"
)

const (
	confidence = 0.95

	// fewestSamples is the least from which a difference is claimed.
	fewestSamples = 4

	// leastChange is about what a loop gains or loses by where the linker puts
	// it. That repeats in every sample, so no test of significance discounts it.
	leastChange = 0.03
)

// An estimate is a median and its confidence interval.
type estimate struct {
	median, lo, hi float64
}

func estimateOf(values []float64) estimate {
	sample := benchmath.NewSample(values, &benchmath.DefaultThresholds)
	s := benchmath.AssumeNothing.Summary(sample, confidence)
	// Under six samples the interval is infinite, and their range says more.
	return estimate{s.Center, max(s.Lo, sample.Values[0]), min(s.Hi, last(sample.Values))}
}

func median(e *measure.Entrant, m measure.Metric) float64 {
	return estimateOf(e.Values(m)).median
}

// spread returns how far the interval reaches from the median, as a share of it.
func (e estimate) spread() float64 {
	if e.median == 0 {
		return 0
	}
	return max(e.hi-e.median, e.median-e.lo) / e.median
}

// A comparison is of one entrant's cost with a rival's.
type comparison struct {
	gain  float64 // the rival's median over the entrant's
	noise bool
}

// compare pairs the samples of each round. A shared or throttled machine changes
// speed by more than pools differ, but seldom between one entrant and the next.
func compare(entrant, rival *measure.Entrant, m measure.Metric) comparison {
	return compareRounds(entrant.Values(m), rival.Values(m))
}

func compareRounds(ours, theirs []float64) comparison {
	logRatios := make([]float64, min(len(ours), len(theirs)))
	for i := range logRatios {
		logRatios[i] = math.Log(theirs[i] / ours[i])
	}
	paired := benchmath.AssumeNormal.Summary(benchmath.NewSample(logRatios, &benchmath.DefaultThresholds), confidence)

	gain := estimateOf(slices.Clone(theirs)).median / estimateOf(slices.Clone(ours)).median
	better := paired.Lo > 0 && gain >= 1+leastChange
	worse := paired.Hi < 0 && 1/gain >= 1+leastChange
	return comparison{gain, !better && !worse}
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
	return compare(a, b, m).wins() && estimateOf(a.Values(m)).hi < estimateOf(b.Values(m)).lo
}
