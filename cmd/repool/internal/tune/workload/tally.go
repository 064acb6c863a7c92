package workload

import (
	"maps"
	"math/bits"
	"slices"
)

const (
	// MaxDistinct is how many different sizes are counted exactly.
	MaxDistinct = 1 << 18

	// Beyond that, sizes are rounded up to so many significant bits, which
	// leaves fewer than MaxDistinct of them up to MaxSize.
	keptBits = 14

	// MaxError is how far above the truth a percentile can then be, as a share of it.
	MaxError = 1.0 / (1 << (keptBits - 1))
)

// A tally counts sizes.
type tally struct {
	count    int64
	min, max int64
	bytes    float64
	strata   [strata]int64
	bySize   map[int64]int64
	rounded  bool
}

func (t *tally) add(size, n int64) {
	if t.count == 0 {
		t.min, t.bySize = size, map[int64]int64{}
	}
	t.count += n
	t.min, t.max = min(t.min, size), max(t.max, size)
	t.bytes += float64(size) * float64(n)
	t.strata[stratumOf(size)] += n

	if t.rounded {
		size = roundUp(size)
	}
	if t.bySize[size] += n; len(t.bySize) > MaxDistinct {
		exact := t.bySize
		t.bySize, t.rounded = map[int64]int64{}, true
		for size, n := range exact {
			t.bySize[roundUp(size)] += n
		}
	}
}

func roundUp(size int64) int64 {
	dropped := int64(1)<<max(bits.Len64(uint64(size))-keptBits, 0) - 1
	return (size + dropped) &^ dropped
}

func (t *tally) workload(sample []int64) *Workload {
	if t.count == 0 {
		return nil
	}
	w := &Workload{
		Count: t.count, Min: t.min, Max: t.max, Mean: t.bytes / float64(t.count),
		Rounded: t.rounded, Sample: weigh(sample, &t.strata),
	}
	for _, size := range slices.Sorted(maps.Keys(t.bySize)) {
		w.Bins = append(w.Bins, Bin{min(size, t.max), t.bySize[size]})
	}
	return w
}
