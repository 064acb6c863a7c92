package replay

import (
	"bytes"
	"io"
	"math"
	"runtime"
	"testing"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/poolio"
)

// spread returns requests of 16 B to 256 KiB, as many in each doubling.
func spread(n int) []workload.Request {
	random := newRand()
	sample := make([]workload.Request, n)
	for i := range sample {
		sample[i] = workload.Request{Size: int64(math.Exp2(4 + 14*random.Float64())), Weight: 1}
	}
	return sample
}

func run(s *Script, c Candidate) (r Result) {
	Isolated(func() { r = s.Run(c) })
	return r
}

// play runs a script through a real pool, and returns the share of its counted
// requests that hit.
func play[T any](s *Script, get func(size int) T, put func(T), stats func() repool.Stats) float64 {
	hits := 0
	Isolated(func() {
		var inUse []T
		for i, r := range s.requests {
			for len(inUse) > 0 && s.requests[i-len(inUse)].at+s.hold <= r.at {
				put(inUse[0])
				inUse = inUse[1:]
			}
			misses := stats().Misses
			if inUse = append(inUse, get(int(r.Size))); i >= s.warmUp && stats().Misses == misses {
				hits++
			}
		}
	})
	return float64(hits) / float64(s.Len())
}

// brief is over before anything ages.
var brief = Load{Rate: 1e5, Latency: 1e-4}

func TestSlicesIsExactlyTheLibrarys(t *testing.T) {
	s := NewScript(spread(3000), brief, 3000)
	for _, c := range []Candidate{{Kind: Slices}, {Kind: Slices, MaxCap: 4 << 10}, {Kind: Slices, Budget: 256 << 10}} {
		pool := repool.Slices[byte]{MaxCap: int(c.MaxCap), Budget: budgetOf(c), IdleTimeout: -1}
		want := play(s, pool.Get, pool.Put, pool.Stats)
		if got := run(s, c); got.HitRate != want || c.Budget > 0 && got.PeakIdle > float64(c.Budget) {
			t.Errorf("%+v, but the library's hit rate is %v", got, want)
		}
	}
}

func TestBlocksAreThoseOfPoolio(t *testing.T) {
	s := NewScript(spread(3000), brief, 3000)
	for _, budget := range []int64{1 << 30, 256 << 10} {
		c := Candidate{Kind: Blocks, Budget: budget}
		pool := repool.Slices[byte]{Budget: budgetOf(c), IdleTimeout: -1}
		want := play(s, func(n int) *poolio.Buffer {
			buf := &poolio.Buffer{Pool: &pool}
			fill(buf, n)
			return buf
		}, (*poolio.Buffer).Reset, pool.Stats)
		if got := run(s, c); math.Abs(got.HitRate-want) > 0.03 {
			t.Errorf("%+v, but the library's hit rate is %v", got, want)
		}
	}
}

func TestBlocksHoldWhatPoolioDoes(t *testing.T) {
	idleBlocks := func() (bytes int64) {
		for _, s := range repool.All() {
			if s.Name == "poolio/blocks" {
				bytes = s.IdleBytes
			}
		}
		return bytes
	}
	for _, size := range []int64{1, inlineBytes, inlineBytes + 1, 4096, 4097, 8192, 8193, 50_000, 64 << 10, 64<<10 + 1, 128 << 10, 128<<10 + 1, 1 << 20} {
		var buf poolio.Buffer
		fill(&buf, int(size))
		before := idleBlocks()
		buf.Reset()
		want := queueBytes + idleBlocks() - before
		if v, _ := (Candidate{Kind: Blocks}).newPool(new(heap)).get(size); v.capacity != want {
			t.Errorf("for %d B the capacity is %d, want %d", size, v.capacity, want)
		}
	}
}

type buffer interface {
	io.Writer
	Len() int
}

func fill(buf buffer, size int) {
	var piece [WriteSize]byte
	for buf.Len() < size {
		_, _ = buf.Write(piece[:min(len(piece), size-buf.Len())])
	}
}

func TestBuffersLetsGoWhenTheLibraryDoes(t *testing.T) {
	for _, period := range []int{minPatience, 80, maxPatience + 2} {
		sample := make([]workload.Request, period)
		for i := range sample {
			sample[i] = workload.Request{Size: 100, Weight: 1}
		}
		sample[0].Size = alwaysKeptBytes + 1
		s := &Script{hold: 1e-7, Scale: 1}
		for i := range 600 * period {
			s.requests = append(s.requests, request{sample[i%period], float64(i) * 1e-6})
		}
		pool := repool.Buffers{IdleTimeout: -1}
		hitRate := play(s, func(n int) *bytes.Buffer {
			buf := pool.Get()
			fill(buf, n)
			return buf
		}, pool.Put, pool.Stats)

		// Both draw at random: this is over five standard deviations.
		got, want := (1-run(s, Candidate{Kind: Buffers}).HitRate)*float64(period), (1-hitRate)*float64(period)
		if math.Abs(got-want) > 0.15 {
			t.Errorf("with a large request in every %d, %.2f of large buffers go; in the library, %.2f", period, got, want)
		}
	}
}

func TestBuffersGrowAsTheRealOnesDo(t *testing.T) {
	sample := spread(600)
	for i := 0; i < len(sample); i += 3 {
		var buf bytes.Buffer
		var v value
		for _, r := range sample[i : i+3] {
			buf.Reset()
			fill(&buf, int(r.Size))
			if v = new(heap).fit(v, r.Size); v.capacity != int64(buf.Cap()) {
				t.Fatalf("for %d B the capacity is %d, want %d", r.Size, v.capacity, buf.Cap())
			}
		}
	}
}

func TestValuesAge(t *testing.T) {
	for _, kind := range []Kind{SyncPool, Buffers, Slices, Blocks} {
		for gap, want := range map[float64]float64{2: 1, 7: 0} {
			s := NewScript([]workload.Request{{Size: 4096, Weight: 1}}, Load{Rate: 1 / gap, Latency: 0.01, Even: true}, 100)
			if got := run(s, Candidate{Kind: kind}).HitRate; got != want {
				t.Errorf("%s, with a request every %v s: hit rate %v, want %v", kind, gap, got, want)
			}
		}
	}
}

func TestHugeLoadsAreScaledAndNeverAllocated(t *testing.T) {
	load := Load{Rate: 1e6, Latency: 1, Even: true}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s := NewScript([]workload.Request{{Size: workload.MaxSize, Weight: 1}}, load, 1<<14)
	for _, kind := range []Kind{Buffers, Blocks} {
		if r, want := run(s, Candidate{Kind: kind}), load.InUse()*workload.MaxSize; math.Abs(r.Held/want-1) > 0.02 {
			t.Errorf("%s held %g, want %g", kind, r.Held, want)
		}
	}
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 16<<20 {
		t.Errorf("the replay allocated %d B", n)
	}
}

func TestResultsOweNothingToTheCollector(t *testing.T) {
	s := NewScript(spread(2000), Load{Rate: 300, Latency: 0.05}, 4000)
	for _, c := range []Candidate{{Kind: SyncPool, MaxCap: 64 << 10}, {Kind: Buffers, Budget: 1 << 20}, {Kind: Slices, Budget: 1 << 20}} {
		want := run(s, c)
		done := make(chan Result)
		go func() { done <- run(s, c) }()
		for range 3 {
			runtime.GC()
		}
		if got := <-done; got != want {
			t.Errorf("got  %+v\nthen %+v", want, got)
		}
	}
}

func TestPeakingInvertsPeakInUse(t *testing.T) {
	if got := (Load{Rate: 1000, Latency: 0.1}).PeakInUse(); got != 140 {
		t.Errorf("a mean of 100 peaks at %v", got)
	}
	for peak := 1.0; peak < 200; peak++ {
		if got := Peaking(333, peak).PeakInUse(); got != peak {
			t.Errorf("got %v, want %v", got, peak)
		}
	}
}
