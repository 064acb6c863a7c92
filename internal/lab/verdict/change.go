package verdict

import "slices"

// A Change is what something did to a cost.
type Change struct {
	Before, After Range
	Noise         bool // the rounds do not tell them apart
}

// A Range is a median, and its confidence interval.
type Range struct{ Median, Lo, Hi float64 }

// ChangeOf compares the costs of some rounds, each of which measured before and after.
// They are whole numbers, and may be 0.
func ChangeOf(before, after []float64) Change {
	rangeOf := func(values []float64) Range {
		e := estimateOf(slices.Clone(values))
		return Range{e.median, e.lo, e.hi}
	}
	plusOne := func(values []float64) (all []float64) { // a ratio to 0 would have no logarithm
		for _, v := range values {
			all = append(all, v+1)
		}
		return all
	}
	return Change{rangeOf(before), rangeOf(after), compareRounds(plusOne(after), plusOne(before)).noise}
}
