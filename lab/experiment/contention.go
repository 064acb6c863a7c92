package experiment

import (
	"fmt"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

// Contention asks what it costs for goroutines to share a pool.
func Contention(procs int) *measure.Experiment {
	shared := &measure.Group{Name: "shared", Title: "One shared pool", Parameter: "goroutines"}
	private := &measure.Group{Name: "private", Title: "A pool for each goroutine (for repool, a Local)", Parameter: "goroutines"}
	for _, c := range []crowd{100, 500, 1000} {
		add := func(g *measure.Group, sync, repool func(*measure.Meter)) {
			g.Trials = append(g.Trials, &measure.Trial{
				Params:   fmt.Sprintf("pool=%s/goroutines=%d", g.Name, c),
				Label:    unit.Count.Format(float64(c)),
				X:        float64(c),
				Procs:    procs,
				Slow:     c == 500, // and it says little that its neighbours do not
				Entrants: entrants(c.none, sync, repool),
			})
		}
		add(shared, c.sharedSync, c.sharedRepool)
		add(private, c.privateSync, c.privateRepool)
	}
	return &measure.Experiment{
		Benchmark: "Contention",
		Method: "In each round, every goroutine gets, writes and puts back 1,000 values of 128 bytes, one after another. " +
			"Then a producer gets values and a consumer puts them back. An operation is one value.",
		Groups: []*measure.Group{shared, private, handoffGroup(procs)},
	}
}

// A message fills its cache lines, which leaves false sharing to Padding.
type message struct {
	seq int
	_   [120]byte
}

func newMessage() *message { return new(message) }

const roundValues = 1000

// A crowd is a workload of a number of goroutines.
type crowd int

func (c crowd) none(m *measure.Meter) {
	m.Parallel(int(c), roundValues, func(_, n int) {
		for i := range n * roundValues {
			v := new(message)
			v.seq = i
			escape(v)
		}
	})
}

func (c crowd) sharedSync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(message) }}
	m.Parallel(int(c), roundValues, func(_, n int) { cycleSync(pool, n) })
}

func (c crowd) privateSync(m *measure.Meter) {
	pools := make([]sync.Pool, c)
	for i := range pools {
		pools[i].New = func() any { return new(message) }
	}
	m.Parallel(int(c), roundValues, func(worker, n int) { cycleSync(&pools[worker], n) })
}

func cycleSync(pool *sync.Pool, rounds int) {
	for i := range rounds * roundValues {
		v := pool.Get().(*message)
		v.seq = i
		pool.Put(v)
	}
}

func (c crowd) sharedRepool(m *measure.Meter) {
	pool := &repool.Pool[*message]{New: newMessage}
	defer pool.Clear()
	m.Parallel(int(c), roundValues, func(_, n int) {
		for i := range n * roundValues {
			v := pool.Get()
			v.seq = i
			pool.Put(v)
		}
	})
}

func (c crowd) privateRepool(m *measure.Meter) {
	pool := &repool.Pool[*message]{New: newMessage}
	defer pool.Clear()
	locals := make([]*repool.Local[*message], c)
	for i := range locals {
		locals[i] = pool.Local()
	}
	m.Parallel(int(c), roundValues, func(worker, n int) {
		local := locals[worker]
		for i := range n * roundValues {
			v := local.Get()
			v.seq = i
			local.Put(v)
		}
	})
}
