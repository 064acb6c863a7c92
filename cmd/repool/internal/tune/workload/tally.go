package workload

import (
	"maps"
	"math/bits"
	"slices"
)

const (
	// MaxDistinct is how many different sizes are counted exactly.
	MaxDistinct = 1 << 18

	// Beyond that, each doubling of size is cut into so many equal steps, and a
	// size is rounded up to the next.
	stepBits = 13
	steps    = 1 << stepBits

	// MaxError is how far above the truth a percentile can then be, as a share of it.
	MaxError = 1.0 / steps
)

// A tally counts sizes: each for itself while they are few, and then by steps.
type tally struct {
	count    int64
	min, max int64
	bytes    float64
	strata   [strata]int64
	bySize   map[int64]int64
	byStep   []int64
}

func (t *tally) add(size, n int64) {
	if t.count == 0 {
		t.min, t.bySize = size, map[int64]int64{}
	}
	t.count += n
	t.min, t.max = min(t.min, size), max(t.max, size)
	t.bytes += float64(size) * float64(n)
	t.strata[stratumOf(size)] += n

	if t.byStep != nil {
		t.byStep[stepOf(size)] += n
	} else if t.bySize[size] += n; len(t.bySize) > MaxDistinct {
		t.byStep = make([]int64, stepOf(MaxSize)+1)
		for size, n := range t.bySize {
			t.byStep[stepOf(size)] += n
		}
		t.bySize = nil
	}
}

// stepOf returns the first step that is size or more.
func stepOf(size int64) int {
	shift := max(bits.Len64(uint64(size))-1-stepBits, 0)
	return shift*steps + int((size+1<<shift-1)>>shift)
}

func sizeOf(step int) int64 {
	shift := max(step/steps-1, 0)
	return int64(step-shift*steps) << shift
}

func (t *tally) workload(sample []int64) *Workload {
	if t.count == 0 {
		return nil
	}
	w := &Workload{
		Count: t.count, Min: t.min, Max: t.max, Mean: t.bytes / float64(t.count),
		Rounded: t.byStep != nil, Sample: weigh(sample, &t.strata),
	}
	for _, size := range slices.Sorted(maps.Keys(t.bySize)) {
		w.Bins = append(w.Bins, Bin{size, t.bySize[size]})
	}
	for step, n := range t.byStep {
		if n > 0 {
			w.Bins = append(w.Bins, Bin{min(sizeOf(step), t.max), n})
		}
	}
	return w
}
