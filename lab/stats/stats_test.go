package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// twoSpeeds returns the costs of two entrants on a core that is sometimes shared, which
// nearly doubles every cost. Between two samples, that begins or ends with the chance flip.
func twoSpeeds(r *rand.Rand, rounds int, flip, gain float64) (ours, theirs []float64) {
	shared := r.IntN(2) == 0
	sample := func() float64 {
		if r.Float64() < flip {
			shared = !shared
		}
		cost := 100 + r.NormFloat64()
		if shared {
			cost *= 1.9
		}
		return cost
	}
	for range rounds {
		pair := []float64{sample(), sample()}
		first := r.IntN(2)
		ours, theirs = append(ours, pair[first]), append(theirs, gain*pair[1-first])
	}
	return ours, theirs
}

// shareFound returns how often Compare finds a difference.
func shareFound(rounds int, flip, gain float64) float64 {
	const tries = 1000
	r, found := rand.New(rand.NewPCG(1, 2)), 0
	for range tries {
		if !Compare(twoSpeeds(r, rounds, flip, gain)).Noise {
			found++
		}
	}
	return float64(found) / tries
}

func TestEqualsRarelyDifferAtTwoSpeeds(t *testing.T) {
	for _, rounds := range []int{4, 5, 6, 10} {
		for _, flip := range []float64{0.1, 0.3, 0.5, 0.8} {
			most := 1 - Confidence
			if rounds < 6 && flip > 0.5 {
				most = 0.07 // four rounds can all fall one way
			}
			if got := shareFound(rounds, flip, 1); got > most {
				t.Errorf("%d rounds, flip %v: %.1f%% of verdicts are false", rounds, flip, 100*got)
			}
		}
	}
}

func TestRealDifferencesAreFoundAtTwoSpeeds(t *testing.T) {
	if got := shareFound(10, 0.1, 1.2); got < 0.85 {
		t.Errorf("a gain of a fifth is found in only %.0f%% of runs", 100*got)
	}
}

func TestTwoSpeedsDoNotMakeAGain(t *testing.T) {
	// The medians are 1.9 times apart, though only two rounds differ by more than 2%.
	ours, theirs := []float64{100, 100, 100, 100, 190, 190}, []float64{102, 102, 190, 190, 193, 193}
	if c := Compare(ours, theirs); !c.Noise || c.Gain > 1.03 {
		t.Errorf("got %+v, want noise and no gain", c)
	}
}

func TestChangeFromNothing(t *testing.T) {
	zeros := make([]float64, 6)
	if c := ChangeOf(zeros, zeros); !c.Noise {
		t.Errorf("got %+v from 0 to 0", c)
	}
	if c := ChangeOf(zeros, []float64{3, 3, 3, 4, 3, 3}); c.Noise || c.After.Median != 3 {
		t.Errorf("got %+v from 0 to 3", c)
	}
}

func TestSpreadOfFewSamplesIsTheirRange(t *testing.T) {
	values := []float64{100, 90, 125}
	if got := EstimateOf(values).Spread(); math.Abs(got-0.25) > 1e-9 {
		t.Errorf("the spread is %v, want 0.25", got)
	}
	if !slices.Equal(values, []float64{100, 90, 125}) {
		t.Errorf("the samples were reordered: %v", values)
	}
}

func TestAClearGainIsNoNoiseInAnyNumberOfRounds(t *testing.T) {
	ours, theirs := []float64{10}, []float64{100}
	for round := range 8 {
		ours, theirs = append(ours, 10+float64(round)/10), append(theirs, 101)
		if Compare(ours, theirs).Noise || Compare(theirs, ours).Noise {
			t.Errorf("ten times is noise in %d rounds", len(ours))
		}
	}
}
