package workload

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	runLength = 256
	maxRuns   = 512

	// MaxSample is how many requests a sample keeps whole.
	MaxSample = runLength * maxRuns
)

// A sampler keeps runs of consecutive requests, so that bursts survive, from
// evenly spread stretches, so that phases do. When it is full, stretches become
// twice as long, and each keeps one of its two runs. Chance decides which, or a
// periodic load could hide between them.
type sampler struct {
	seen    int64
	runs    []run
	stretch int64 // requests for each run
	next    int64 // where the run that is being filled, or the next one, starts
	largest [strata]run
	rand    *rand.Rand
}

// A run is consecutive requests.
type run struct {
	start int64
	sizes []int64
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

func (s *sampler) add(size int64) {
	at := s.seen
	s.seen++
	if l := &s.largest[stratumOf(size)]; l.sizes == nil || size > l.sizes[0] {
		*l = run{at, append(l.sizes[:0], size)}
	}
	if at == 0 {
		s.stretch, s.rand = runLength, newRand()
	}
	if at == maxRuns*s.stretch {
		s.halve()
	}
	if at%s.stretch == 0 {
		s.next = at + s.rand.Int64N(s.stretch-runLength+1)
	}
	if at == s.next {
		s.runs = append(s.runs, run{at, make([]int64, 0, runLength)})
	}
	if s.next <= at && at < s.next+runLength {
		last := &s.runs[len(s.runs)-1]
		last.sizes = append(last.sizes, size)
	}
}

func (s *sampler) halve() {
	for i := range maxRuns / 2 {
		s.runs[i] = s.runs[2*i+s.rand.IntN(2)]
	}
	s.runs = s.runs[:maxRuns/2]
	s.stretch *= 2
}

// sample returns the runs and, in its place, the largest request of each stratum
// that they lack.
func (s *sampler) sample() (sizes []int64) {
	var sampled [strata]bool
	for _, r := range s.runs {
		for _, size := range r.sizes {
			sampled[stratumOf(size)] = true
		}
	}
	runs := slices.Clone(s.runs)
	for stratum, r := range s.largest {
		if !sampled[stratum] {
			runs = append(runs, r)
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.start, b.start) })
	for _, r := range runs {
		sizes = append(sizes, r.sizes...)
	}
	return sizes
}
