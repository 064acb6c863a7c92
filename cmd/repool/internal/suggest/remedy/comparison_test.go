package remedy

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
)

// simulate compares remedies whose CPU times are given by their names, as parts of 1 s. It returns the number of runs too.
func simulate(changes []Change, limit int64, cpu map[string]float64, noise float64, seed uint64) (c *Comparison, runs int) {
	random := rand.New(rand.NewPCG(seed, 0))
	run := func(r *Remedy) probe.Usage {
		runs++
		u := probe.Usage{CPU: int64(1e9 * cmp.Or(cpu[r.Name()], 1) * (1 + noise*random.NormFloat64())), Bytes: 1000, PeakRSS: int64(100+cmp.Or(r.Setting.GOGC, 100)) * mib}
		if r.Change != "" {
			u.Bytes = 500
		}
		return u
	}
	c = Compare(changes, []Setting{{GOGC: 200}, {GOGC: 400}, {GOGC: 800}}, limit)
	for next := c.Next(); len(next) > 0; next = c.Next() {
		c.AsIs = append(c.AsIs, run(new(Remedy)))
		for _, r := range next {
			r.Before, r.After = append(r.Before, c.AsIs[len(c.AsIs)-1]), append(r.After, run(r))
		}
	}
	return c, runs
}

func recommended(c *Comparison) string {
	if best := c.Recommended(func(Change) bool { return true }); best != nil {
		return best.Name()
	}
	return "nothing"
}

func TestRecommendation(t *testing.T) {
	settings := map[string]float64{"GOGC=200": 0.85, "GOGC=400": 0.75, "GOGC=800": 0.73}
	for _, c := range []struct {
		changes []Change
		limit   int64
		cpu     map[string]float64
		want    string
		runs    int
	}{
		{want: "nothing", runs: 8},
		{cpu: settings, want: "GOGC=400", runs: 14}, // twice the memory is not worth 2%
		{cpu: settings, limit: 400 * mib, want: "GOGC=200", runs: 14},
		{changes: []Change{Patch}, cpu: map[string]float64{"GOGC=400": 0.7, "the patch": 0.5, "the patch and GOGC=400": 0.49}, want: "the patch", runs: 16},
		{changes: []Change{Patch}, cpu: map[string]float64{"GOGC=400": 0.7, "the patch": 0.8, "the patch and GOGC=400": 0.6}, want: "the patch and GOGC=400", runs: 16},
		{changes: []Change{Patch, Build}, cpu: map[string]float64{"the patch": 0.9, "repool go": 0.3}, want: "repool go", runs: 13},
	} {
		if got, runs := simulate(c.changes, c.limit, c.cpu, 0.001, 1); recommended(got) != c.want || runs != c.runs {
			t.Errorf("%v: %s after %d runs, want %s after %d", c.cpu, recommended(got), runs, c.want, c.runs)
		}
	}
}

func TestNoiseIsNoGainAndTheRunsAreBounded(t *testing.T) {
	const trials = 200
	fooled := 0
	for seed := range uint64(trials) {
		c, runs := simulate(nil, 0, nil, 0.1, seed)
		if recommended(c) != "nothing" {
			fooled++
		}
		patched, patchedRuns := simulate([]Change{Patch}, 0, nil, 0.1, seed)
		if max(runs, patchedRuns) > mostRuns || len(patched.Of(Patch).After) < fewestRuns {
			t.Fatalf("seed %d: %d and %d runs", seed, runs, patchedRuns)
		}
	}
	if fooled > trials/20 {
		t.Errorf("noise was recommended %d times in %d", fooled, trials)
	}
}

func TestAGainThatNoiseHidesIsStillNamed(t *testing.T) {
	hidden := 0
	for seed := range uint64(50) {
		c, _ := simulate(nil, 0, map[string]float64{"GOGC=200": 0.85, "GOGC=400": 0.85, "GOGC=800": 0.85}, 0.15, seed)
		if recommended(c) == "nothing" && c.Promising() != nil {
			hidden++
		}
	}
	if quiet, _ := simulate(nil, 0, nil, 0.001, 1); hidden < 10 || quiet.Promising() != nil {
		t.Errorf("%d of 50 were named, and with no gain %v", hidden, quiet.Promising())
	}
}

func TestLossIsNoGain(t *testing.T) {
	for want, after := range map[string]probe.Usage{"": {CPU: 1.1e8, PeakRSS: 11 * mib}, "CPU time": {CPU: 1.3e8, PeakRSS: 10 * mib}, "peak RSS": {CPU: 1e8, PeakRSS: 14 * mib}} {
		r := &Remedy{Before: slices.Repeat([]probe.Usage{{CPU: 1e8, Bytes: 1000, PeakRSS: 10 * mib}}, 6), After: slices.Repeat([]probe.Usage{after}, 6)}
		if got := r.Harm(); got != want || !r.Gains() {
			t.Errorf("%+v: got %q, want %q", after, got, want)
		}
	}
	slight := &Remedy{Before: slices.Repeat([]probe.Usage{{Bytes: 1000}}, 6), After: slices.Repeat([]probe.Usage{{Bytes: 990}}, 6)}
	if slight.Gains() {
		t.Error("1% counts as a gain")
	}
}
