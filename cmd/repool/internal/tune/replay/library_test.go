package replay

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/fillmark"
	"github.com/repool-go/repool/poolio"
)

// driven is the IdleTimeout of real pools whose periods the script ends.
const driven = 1000 * time.Hour

// A realPool is one of the library's pools, with real memory and the engine's own ageing.
type realPool struct {
	*heap
	take   func(size int) (capacity int, put func())
	stats  func() repool.Stats
	puts   []func() // of the values in use, which come back in their order
	period int64
}

func newRealPool(t *testing.T, c Candidate) *realPool {
	p := &realPool{heap: new(heap)}
	arrays := &repool.Slices[byte]{MaxCap: int(c.MaxCap), Budget: budgetOf(c), IdleTimeout: driven}
	buffers := &repool.Buffers{Budget: budgetOf(c), IdleTimeout: driven}
	values := &repool.Pool[int]{MaxIdle: int(c.MaxIdle), Size: func(n int) int { return n }, IdleTimeout: driven}
	t.Cleanup(func() { arrays.Clear(); buffers.Clear(); values.Clear() })
	switch c.Kind {
	case Slices:
		p.stats, p.take = arrays.Stats, func(size int) (int, func()) {
			b := arrays.Get(size)
			return int(allocation(int64(cap(b)))), func() { arrays.Put(b) }
		}
	case Buffers:
		p.stats, p.take = buffers.Stats, func(size int) (int, func()) {
			buf := buffers.Get()
			fill(buf, size)
			return buf.Cap(), func() { buffers.Put(buf) }
		}
	case Blocks: // with values in the place of poolio's queues, which age in real time
		model := c.newPool(new(heap))
		p.stats = func() repool.Stats {
			blocks, queues := arrays.Stats(), values.Stats()
			return repool.Stats{Misses: blocks.Misses + queues.Misses, IdleBytes: blocks.IdleBytes + queues.IdleBytes}
		}
		p.take = func(size int) (int, func()) {
			buf := &poolio.Buffer{Pool: arrays}
			fill(buf, size)
			values.TryGet()
			v, _ := model.get(int64(size)) // see TestBlocksHoldWhatPoolioDoes
			return int(v.capacity), func() { buf.Reset(); values.Put(queueBytes) }
		}
	default:
		p.stats, p.take = values.Stats, func(size int) (int, func()) {
			values.TryGet()
			v := int(allocation(int64(size)))
			return v, func() { values.Put(v) }
		}
	}
	return p
}

func (p *realPool) get(size int64) (value, bool) {
	misses := p.stats().Misses
	capacity, put := p.take(int(size))
	after := p.stats()
	p.puts, p.idle = append(p.puts, put), after.IdleBytes
	return value{capacity: int64(capacity)}, after.Misses == misses
}

func (p *realPool) put(value) {
	p.puts[0]()
	p.puts, p.idle = p.puts[1:], p.stats().IdleBytes
}

func (p *realPool) advance(now float64) {
	for ; float64(p.period+1)*engine.PeriodOf(0).Seconds() <= now; p.period++ {
		clock.Tick(engine.PeriodOf(driven))
		p.idle = p.stats().IdleBytes
	}
}

func runForReal(t *testing.T, s *Script, c Candidate) (r Result) {
	p := newRealPool(t, c)
	Isolated(func() { r = s.play(p, p.heap).result(c, 1) })
	return r
}

// waves returns a script whose bursts and pauses last about as long as values take to age.
func waves(sample []workload.Request) *Script {
	s, random, now := &Script{hold: 0.2, Scale: 1}, newRand(), 0.0
	for i, r := range sample {
		rate := []float64{200, 2, 30, 0.3, 8}[i/100%5]
		now += random.ExpFloat64() / rate
		s.requests = append(s.requests, request{r, now})
	}
	return s
}

// drifting returns the sample in stretches whose sizes rise.
func drifting(sample []workload.Request) []workload.Request {
	sample = slices.Clone(sample)
	for stretch := range slices.Chunk(sample, 750) {
		slices.SortFunc(stretch, func(a, b workload.Request) int { return cmp.Compare(a.Size, b.Size) })
	}
	return sample
}

func TestTheReplayAgreesWithTheLibrary(t *testing.T) {
	sample := spread(1500)
	scripts := map[string]*Script{
		"steady":           NewScript(sample, Load{Rate: 50, Latency: 0.2}, len(sample)),
		"slow":             NewScript(sample, Load{Rate: 0.5, Latency: 3}, len(sample)),
		"in waves":         waves(sample),
		"sizes that drift": NewScript(drifting(sample), Load{Rate: 100, Latency: 0.2}, len(sample)),
	}
	for _, c := range []struct {
		Candidate
		hits, bytes float64 // how far the hit rate may be off, and the share by which bytes may
	}{
		{Candidate{Kind: Pool, Opaque: true}, 0, 0},
		{Candidate{Kind: Pool, Opaque: true, MaxIdle: 4}, 0, 0},
		{Candidate{Kind: Slices}, 0, 0},
		{Candidate{Kind: Slices, MaxCap: 4 << 10}, 0, 0},
		{Candidate{Kind: Slices, Budget: 256 << 10}, 0, 0.001},
		{Candidate{Kind: Buffers}, 0, 0},
		{Candidate{Kind: Buffers, Budget: 256 << 10}, 0, 0},
		{Candidate{Kind: Blocks, Budget: 1 << 30}, 0, 0},
		{Candidate{Kind: Blocks, Budget: 256 << 10}, 0.02, 0.01},
	} {
		for name, s := range scripts {
			got, want := run(s, c.Candidate), runForReal(t, s, c.Candidate)
			if math.Abs(got.HitRate-want.HitRate) > c.hits || math.Abs(got.Held/want.Held-1) > c.bytes || math.Abs(got.PeakIdle/want.PeakIdle-1) > c.bytes {
				t.Errorf("%v, %s: hit rate %.4f, %.0f B held and %.0f B idle at most; in the library %.4f, %.0f and %.0f",
					c.Candidate, name, got.HitRate, got.Held, got.PeakIdle, want.HitRate, want.Held, want.PeakIdle)
			}
		}
	}
}

func TestBuffersLetsGoWhenTheLibraryDoes(t *testing.T) {
	for _, period := range []int{fillmark.MaxSmall + 1, fillmark.MaxSmall + 2} {
		s := &Script{hold: 1e-7, Scale: 1}
		for i := range 20 * period {
			s.requests = append(s.requests, request{workload.Request{Size: 100, Weight: 1}, float64(i) * 1e-6})
			if i%period == 0 {
				s.requests[i].Size = fillmark.AlwaysKept + 1
			}
		}
		c := Candidate{Kind: Buffers}
		got, want := (1-run(s, c).HitRate)*float64(period), (1-runForReal(t, s, c).HitRate)*float64(period)
		if got != want {
			t.Errorf("with a large request in every %d, %.2f of large buffers go; in the library, %.2f", period, got, want)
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

type buffer interface {
	io.Writer
	Len() int
}

var piece [WriteSize]byte

func fill(buf buffer, size int) {
	for buf.Len() < size {
		_, _ = buf.Write(piece[:min(len(piece), size-buf.Len())])
	}
}
