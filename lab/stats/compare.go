package stats

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// LeastChange is about what a loop gains or loses by where the linker puts it.
// That repeats in every round, so more rounds do not remove it.
const LeastChange = 0.03

// A Comparison is of one cost with another.
type Comparison struct {
	Gain  float64 // how many times as much the other costs
	Noise bool    // the rounds do not tell them apart
}

// Compare pairs the costs of each round. A shared machine changes speed by more
// than pools differ, but seldom between one entrant and the next.
//
// Such a machine often has just two speeds. A mean is then a poor guide, and so is
// the ratio of two medians. So a difference counts only if nearly every round shows it.
func Compare(ours, theirs []float64) Comparison {
	logs := Gains(ours, theirs)
	for i, gain := range logs {
		logs[i] = math.Log(gain)
	}
	s := benchmath.AssumeNothing.Summary(sampleOf(logs), Confidence)
	gain := math.Exp(s.Center)
	if math.IsInf(s.Hi-s.Lo, 0) { // under six rounds, ranks leave an end of the interval open
		s = benchmath.AssumeNormal.Summary(sampleOf(logs), Confidence)
		s.Lo, s.Hi = min(s.Lo, slices.Min(logs)), max(s.Hi, slices.Max(logs))
	}
	least := math.Log1p(LeastChange)
	differ := s.Lo > least || s.Hi < -least
	return Comparison{gain, !differ}
}

// Gains returns theirs over ours, for each round that both have.
func Gains(ours, theirs []float64) []float64 {
	gains := make([]float64, min(len(ours), len(theirs)))
	for round := range gains {
		gains[round] = theirs[round] / ours[round]
	}
	return gains
}

// A Change is what something did to a cost.
type Change struct {
	Before, After Estimate
	Noise         bool
}

// ChangeOf compares the costs of some rounds, each of which measured before and after.
// The costs are whole numbers, and may be 0.
func ChangeOf(before, after []float64) Change {
	plusOne := func(values []float64) (all []float64) { // a ratio to 0 would have no logarithm
		for _, v := range values {
			all = append(all, v+1)
		}
		return all
	}
	return Change{EstimateOf(before), EstimateOf(after), Compare(plusOne(after), plusOne(before)).Noise}
}
