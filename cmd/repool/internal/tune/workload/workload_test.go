package workload

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func build(sizes []int64) *Workload {
	var b Builder
	for _, size := range sizes {
		b.Add(size)
	}
	return b.Workload()
}

func TestPercentilesAgainstSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 99, 100, 101, 5000, 2 * MaxDistinct} {
		sizes := make([]int64, n)
		for i := range sizes {
			sizes[i] = int64(math.Exp2(36*random.Float64())) - 1
		}
		w := build(sizes)
		slices.Sort(sizes)
		if w.Count != int64(n) || w.Min != sizes[0] || w.Max != sizes[n-1] || w.Rounded != (n > MaxDistinct) || len(w.Bins) > MaxDistinct {
			t.Errorf("of %d: count %d, min %d, max %d, rounded %v, %d bins", n, w.Count, w.Min, w.Max, w.Rounded, len(w.Bins))
		}
		for _, p := range []int{50, 95, 99, 100} {
			want := sizes[(n*p+99)/100-1]
			most := want
			if w.Rounded {
				most = min(want+int64(MaxError*float64(want)), w.Max)
			}
			if got := w.Percentile(int64(p)); got < want || got > most {
				t.Errorf("P%d of %d is %d, want %d to %d", p, n, got, want, most)
			}
		}
	}
}

func TestASampleStandsForTheWholeFile(t *testing.T) {
	const n = 10 * MaxSample
	sizes := make([]int64, n)
	for i := range sizes {
		sizes[i] = 1000 << (3 * i / n) // three phases
	}
	sizes[n/2+1] = MaxSize
	w := build(sizes)
	if len(w.Sample) > MaxSample+strata {
		t.Fatalf("a sample of %d", len(w.Sample))
	}
	var order []int64
	var count, bytes float64
	for _, r := range w.Sample {
		order = append(order, r.Size)
		count += r.Weight
		bytes += r.Weight * float64(r.Size)
	}
	if got, want := slices.Compact(order), []int64{1000, 2000, MaxSize, 2000, 4000}; !slices.Equal(got, want) {
		t.Errorf("phases %v, want %v", got, want)
	}
	if math.Abs(count-n) > 1 || math.Abs(bytes/count-w.Mean) > 1 {
		t.Errorf("it stands for %.0f requests of %.0f B, want %d of %.0f B", count, bytes/count, n, w.Mean)
	}
}

func TestAShortFileIsItsOwnSample(t *testing.T) {
	if got, want := build([]int64{7, 0, 9}).Sample, []Request{{7, 1}, {0, 1}, {9, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if w := build(nil); w != nil {
		t.Errorf("of nothing: %+v", w)
	}
}

func TestShuffledKeepsRareSizes(t *testing.T) {
	w := Shuffled([]Bin{{100, 1 << 40}, {5, 0}, {1 << 20, 1}}, 50)
	if len(w.Sample) > 52 || w.Min != 100 || w.Percentile(99) != 100 || !slices.Contains(w.Sample, Request{1 << 20, 1}) {
		t.Errorf("%+v", w)
	}
}
