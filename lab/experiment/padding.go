package experiment

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

// Padding asks what it costs when values that share a cache line are written
// by different processors.
func Padding(procs int) *measure.Experiment {
	g := &measure.Group{Name: "neighbours", Title: "Processors write neighbouring values", Parameter: "size"}
	for _, size := range []int{16, 64, 128} {
		w := neighbours{size, procs}
		g.Trials = append(g.Trials, &measure.Trial{
			Params:   fmt.Sprintf("size=%d", size),
			Label:    unit.Bytes.Format(float64(size)),
			X:        float64(size),
			Procs:    procs,
			Entrants: entrants(w.none, w.sync, w.repool),
		})
	}
	return &measure.Experiment{
		Benchmark: "Padding",
		Method: "Values lie side by side in memory, as values made together do. Each processor gets one, " +
			"adds to it atomically 100 times and puts it back; with no pool, it keeps one. An operation is one write.",
		Groups: []*measure.Group{g},
	}
}

// neighbours is the workload of Padding.
type neighbours struct {
	size, procs int
}

const writesEach = 100

// maker returns a function that hands out counters w.size bytes apart. A pool
// that loses values, as sync.Pool does under the race detector, goes round.
func (w neighbours) maker() func() *atomic.Uint64 {
	slab := make([]atomic.Uint64, 16<<10) // large enough to start on a page
	var made atomic.Int64
	return func() *atomic.Uint64 {
		return &slab[(made.Add(1)-1)*int64(w.size/8)%int64(len(slab))]
	}
}

func hammer(counter *atomic.Uint64) {
	for range writesEach {
		counter.Add(1)
	}
}

func (w neighbours) none(m *measure.Meter) {
	next := w.maker()
	counters := make([]*atomic.Uint64, w.procs)
	for i := range counters {
		counters[i] = next()
	}
	m.Parallel(w.procs, writesEach, func(worker, n int) {
		for range n {
			hammer(counters[worker])
		}
	})
}

func (w neighbours) sync(m *measure.Meter) {
	next := w.maker()
	pool := &sync.Pool{New: func() any { return next() }}
	m.Parallel(w.procs, writesEach, func(_, n int) {
		for range n {
			counter := pool.Get().(*atomic.Uint64)
			hammer(counter)
			pool.Put(counter)
		}
	})
}

func (w neighbours) repool(m *measure.Meter) {
	pool := &repool.Pool[*atomic.Uint64]{New: w.maker()}
	defer pool.Clear()
	m.Parallel(w.procs, writesEach, func(_, n int) {
		for range n {
			counter := pool.Get()
			hammer(counter)
			pool.Put(counter)
		}
	})
}
