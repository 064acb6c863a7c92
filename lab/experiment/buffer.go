package experiment

import (
	"bytes"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// Buffer asks what pooling a bytes.Buffer is worth.
func Buffer(procs int) *measure.Experiment {
	return &measure.Experiment{
		Benchmark: "Buffer",
		Method:    "An operation writes 10,000 bytes to an empty bytes.Buffer. repool's entrant is Buffers.",
		Groups: []*measure.Group{{
			Name:   "write",
			Title:  "Write 10,000 bytes to a bytes.Buffer",
			Trials: []*measure.Trial{{Procs: procs, Entrants: entrants(bufferNone, bufferSync, bufferRepool)}},
		}},
	}
}

const bufferBytes = 10_000

func bufferNone(m *measure.Meter) {
	m.Loop(1, func(n int) {
		for range n {
			var buf bytes.Buffer
			buf.Write(filler[:bufferBytes])
		}
	})
}

func bufferSync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(bytes.Buffer) }}
	m.Loop(1, func(n int) {
		for range n {
			buf := pool.Get().(*bytes.Buffer)
			buf.Write(filler[:bufferBytes])
			buf.Reset()
			pool.Put(buf)
		}
	})
}

func bufferRepool(m *measure.Meter) {
	pool := new(repool.Buffers)
	defer pool.Clear()
	m.Loop(1, func(n int) {
		for range n {
			buf := pool.Get()
			buf.Write(filler[:bufferBytes])
			pool.Put(buf)
		}
	})
}
