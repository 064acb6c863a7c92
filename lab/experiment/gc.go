package experiment

import (
	"fmt"
	"runtime"
	"strconv"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// GC asks what collections do to a pool.
func GC(procs int) *measure.Experiment {
	forced := &measure.Group{
		Name:      "forced",
		Title:     "A working set, with collections between uses",
		Parameter: "collections",
	}
	for c := range collections(3) {
		forced.Trials = append(forced.Trials, &measure.Trial{
			Params:   fmt.Sprintf("value=page/forced=%d", c),
			Label:    strconv.Itoa(int(c)),
			X:        float64(c),
			Procs:    procs,
			Entrants: entrants(c.none, c.sync, c.repool),
		})
	}
	return &measure.Experiment{
		Benchmark: "GC",
		Method: "An operation uses a working set of 1,000 values of 4 KiB, then forces 0, 1 or 2 collections, " +
			"whose time it includes. For the one-word struct, an operation is 10,000 values, one after another.",
		Groups: []*measure.Group{forced, {
			Name:  "word",
			Title: "A one-word struct, 10,000 times",
			Trials: []*measure.Trial{{
				Params:   "value=word",
				Procs:    procs,
				Entrants: entrants(wordsNone, wordsSync, wordsRepool),
			}},
		}},
	}
}

type word struct{ n int }

const words = 10_000

func wordsNone(m *measure.Meter) {
	m.Loop(1, func(n int) {
		for i := range n * words {
			w := new(word)
			w.n = i
			escape(w)
		}
	})
}

func wordsSync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(word) }}
	m.Loop(1, func(n int) {
		for i := range n * words {
			w := pool.Get().(*word)
			w.n = i
			pool.Put(w)
		}
	})
}

func wordsRepool(m *measure.Meter) {
	pool := &repool.Pool[*word]{New: func() *word { return new(word) }}
	defer pool.Clear()
	m.Loop(1, func(n int) {
		for i := range n * words {
			w := pool.Get()
			w.n = i
			pool.Put(w)
		}
	})
}

type page [4 << 10]byte

const workingSet = 1000

// collections is a workload: use the working set, then collect a number of times.
type collections int

// force first lets go of held, so that only a pool can keep the values alive.
func (c collections) force(held []*page) {
	clear(held)
	for range c {
		runtime.GC()
	}
}

func (c collections) none(m *measure.Meter) {
	held := make([]*page, workingSet)
	m.Loop(1, func(n int) {
		for range n {
			for i := range held {
				held[i] = new(page)
				copy(held[i][:], filler[:])
			}
			c.force(held)
		}
	})
}

func (c collections) sync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(page) }}
	held := make([]*page, workingSet)
	m.Loop(1, func(n int) {
		for range n {
			for i := range held {
				held[i] = pool.Get().(*page)
				copy(held[i][:], filler[:])
			}
			for _, p := range held {
				pool.Put(p)
			}
			c.force(held)
		}
	})
}

func (c collections) repool(m *measure.Meter) {
	pool := &repool.Pool[*page]{New: func() *page { return new(page) }}
	defer pool.Clear()
	held := make([]*page, workingSet)
	m.Loop(1, func(n int) {
		for range n {
			for i := range held {
				held[i] = pool.Get()
				copy(held[i][:], filler[:])
			}
			for _, p := range held {
				pool.Put(p)
			}
			c.force(held)
		}
	})
}
