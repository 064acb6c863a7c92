package experiment

import (
	"bytes"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

const (
	inFlight     = 16 // requests in a wave
	smallRequest = 1 << 10
	largeRequest = 2 << 20
	fmtCap       = 64 << 10 // the largest buffer that package fmt keeps

	burstWaves   = 6
	steadyTicks  = 20
	wavesPerTick = 32
)

// Pinning asks what a burst of large buffers leaves behind.
func Pinning(procs int) *measure.Experiment {
	return &measure.Experiment{
		Benchmark: "Pinning",
		Method: "Requests come in waves of 16, and each writes to a bytes.Buffer: six waves of 2 MiB, then steady waves of 1 KiB. " +
			"After every 32 of those, a forced collection weighs the heap. An operation is a request of the burst. " +
			"repool's entrant is Buffers, with nothing set.",
		Groups: []*measure.Group{{
			Name:      "burst",
			Title:     "A burst of large buffers, then small ones",
			Parameter: "cap",
			Trials: []*measure.Trial{{
				Label:    "no cap",
				Procs:    procs,
				Entrants: entrants(pinningNone, pinningSync(math.MaxInt), pinningRepool),
			}, {
				Params:   fmt.Sprintf("cap=%d", fmtCap),
				Label:    "64 KiB",
				X:        fmtCap,
				Procs:    procs,
				Entrants: only(measure.Sync, pinningSync(fmtCap)),
			}},
		}},
	}
}

// burstThenSteady plays the script. A call of wave serves one request for each
// element of held, all at once.
func burstThenSteady(m *measure.Meter, wave func(held []*bytes.Buffer, body []byte)) {
	held := make([]*bytes.Buffer, inFlight)
	serve := func(size int) {
		wave(held, filler[:size])
		clear(held)
	}

	m.Once(burstWaves*inFlight, func() {
		for range burstWaves {
			serve(largeRequest)
		}
	})
	m.WeighHeap()

	ticker := time.NewTicker(m.Script() / steadyTicks)
	defer ticker.Stop()
	for range steadyTicks {
		for range wavesPerTick {
			serve(smallRequest)
		}
		<-ticker.C
		m.WeighHeap()
	}
}

func pinningNone(m *measure.Meter) {
	burstThenSteady(m, func(held []*bytes.Buffer, body []byte) {
		for i := range held {
			held[i] = new(bytes.Buffer)
			held[i].Write(body)
		}
	})
}

func pinningSync(maxCap int) func(*measure.Meter) {
	return func(m *measure.Meter) {
		pool := &sync.Pool{New: func() any { return new(bytes.Buffer) }}
		burstThenSteady(m, func(held []*bytes.Buffer, body []byte) {
			for i := range held {
				held[i] = pool.Get().(*bytes.Buffer)
				held[i].Write(body)
			}
			for _, buf := range held {
				if buf.Cap() <= maxCap {
					buf.Reset()
					pool.Put(buf)
				}
			}
		})
	}
}

func pinningRepool(m *measure.Meter) {
	pool := new(repool.Buffers)
	defer pool.Clear()
	burstThenSteady(m, func(held []*bytes.Buffer, body []byte) {
		for i := range held {
			held[i] = pool.Get()
			held[i].Write(body)
		}
		for _, buf := range held {
			pool.Put(buf)
		}
	})
}
