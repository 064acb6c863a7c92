package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/valyala/bytebufferpool"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
	"github.com/repool-go/repool/poolio"
)

const (
	processes     = 5
	warmUp, timed = time.Second, 500 * time.Millisecond
	serveCommand  = "serve" // has a process serve one load with one kind of buffer
)

// A load is replies whose length is not known until they are written.
type load struct {
	name        string
	open, piece int // replies at once, and bytes in a write
	size        func(*rand.Rand) int
}

func between(r *rand.Rand, least, most int) int { return least + r.IntN(most-least+1) }

var loads = []load{
	{"Replies: 64 open, 97% of 1 to 8 KiB and 3% of 1 to 3 MiB, in writes of 4 KiB", 64, 4 << 10, func(r *rand.Rand) int {
		if r.IntN(100) < 3 {
			return between(r, 1<<20, 3<<20)
		}
		return between(r, 1<<10, 8<<10)
	}},
	{"Replies: 32 open, 99.5% of 200 B to 4 KiB and 0.5% of 5 MB, in writes of 1 KiB", 32, 1 << 10, func(r *rand.Rand) int {
		if r.IntN(200) == 0 {
			return 5e6
		}
		return between(r, 200, 4<<10)
	}},
	{"Replies: 128 open, log-normal around 8 KiB with a P99 of 850 KiB, up to 4 MiB, in writes of 16 KiB", 128, 16 << 10, func(r *rand.Rand) int {
		return int(min(8<<10*math.Exp(2*r.NormFloat64()), 4<<20))
	}},
	{"Replies: 64 open, all of 1 to 8 KiB, in writes of 4 KiB", 64, 4 << 10, func(r *rand.Rand) int {
		return between(r, 1<<10, 8<<10)
	}},
}

type buffer interface {
	io.Writer
	io.WriterTo
}

// A supply is a way to get and give back a buffer. Each reply has a new one.
type supply struct {
	name string
	get  func() buffer
	put  func(buffer)
}

func syncSupply(name string, maxCap int) supply {
	pool := &sync.Pool{New: func() any { return new(bytes.Buffer) }}
	return supply{name, func() buffer { return pool.Get().(*bytes.Buffer) }, func(b buffer) {
		if b := b.(*bytes.Buffer); b.Cap() <= maxCap {
			b.Reset()
			pool.Put(b)
		}
	}}
}

var (
	buffers  repool.Buffers
	supplies = []supply{
		syncSupply("sync.Pool", math.MaxInt),
		syncSupply("sync.Pool, 64 KiB cap", 64<<10),
		{"a new bytes.Buffer", func() buffer { return new(bytes.Buffer) }, func(buffer) {}},
		{"bytebufferpool", func() buffer { return bytebufferpool.Get() }, func(b buffer) { bytebufferpool.Put(b.(*bytebufferpool.ByteBuffer)) }},
		{"repool.Buffers", func() buffer { return buffers.Get() }, func(b buffer) { buffers.Put(b.(*bytes.Buffer)) }},
		{"poolio.Buffer", func() buffer { return new(poolio.Buffer) }, func(b buffer) { b.(*poolio.Buffer).Reset() }},
	}
)

// A cost is what one process measured.
type cost struct{ Nanoseconds, Allocated, PeakRSS float64 }

func serve(loadName, supplyName string) cost {
	l := loads[slices.IndexFunc(loads, func(l load) bool { return l.name == loadName })]
	s := supplies[slices.IndexFunc(supplies, func(s supply) bool { return s.name == supplyName })]
	random, piece, open := rand.New(rand.NewPCG(1, 1)), bytes.Repeat([]byte("x"), l.piece), make([]buffer, l.open)
	next := 0
	run := func(length time.Duration) (replies float64, took time.Duration) {
		const batch = 1000
		for start := time.Now(); took < length; replies, took = replies+batch, time.Since(start) {
			for range batch {
				slot := &open[next]
				next = (next + 1) % len(open)
				if *slot != nil {
					_, _ = (*slot).WriteTo(io.Discard)
					s.put(*slot)
				}
				*slot = s.get()
				for left := l.size(random); left > 0; left -= len(piece) {
					_, _ = (*slot).Write(piece[:min(left, len(piece))])
				}
			}
		}
		return replies, took
	}
	run(warmUp)
	before := scoreboard.Allocated()
	replies, took := run(timed)
	return cost{float64(took) / replies, (scoreboard.Allocated() - before) / replies, peakRSS()}
}

// peakRSS returns 0 on a system other than Linux.
func peakRSS() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, field, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kib float64
	_, _ = fmt.Sscan(string(field), &kib)
	return kib * 1024
}

func (l load) compare(t *scoreboard.Table) {
	self, err := os.Executable()
	scoreboard.Must(err)
	measured := scoreboard.Measure(measure.Effort{Rounds: processes}, 0, len(supplies), func(i int, m *measure.Meter) {
		out, err := scoreboard.Program(self).Output(serveCommand, l.name, supplies[i].name)
		scoreboard.Must(err)
		var c cost
		scoreboard.Must(json.Unmarshal(out, &c))
		m.Report(measure.Time, c.Nanoseconds)
		m.Report(measure.Bytes, c.Allocated)
		m.Report(measure.PeakRSS, c.PeakRSS)
	})
	t.Row("buffer", "time a reply", "times faster", "allocated", "peak RSS")
	for i, e := range measured {
		times := e.Values(measure.Time)
		t.Row(supplies[i].name, unit.Nanoseconds.Format(stats.Median(times)), scoreboard.Median(stats.Gains(times, measured[0].Values(measure.Time))),
			unit.Size(stats.Median(e.Values(measure.Bytes))), unit.Size(stats.Median(e.Values(measure.PeakRSS))))
	}
}
