package experiment

import (
	"fmt"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

// Sizes asks from what size pooling pays.
func Sizes(procs int) *measure.Experiment {
	e := &measure.Experiment{
		Benchmark: "Sizes",
		Method: "Get a batch of values, then put them all back. An operation is one value. " +
			"On several processors each has a batch of its own.",
	}
	add := func(name, title string, b batches) {
		e.Groups = append(e.Groups, b.group(name, title))
	}
	add("written", "100 slices, every byte written, 1 processor", batches{count: 100, procs: 1, write: true})
	add("slices", "1,000 slices, 1 processor", batches{count: 1000, procs: 1})
	add("short", "100 slices, 1 processor", batches{count: 100, procs: 1})
	add("arrays", "1,000 arrays, 1 processor", batches{count: 1000, procs: 1, arrays: true})
	if procs > 1 {
		add("parallel", "1,000 slices, all processors", batches{count: 1000, procs: procs})
		add("short-parallel", "100 slices, all processors", batches{count: 100, procs: procs})
	}
	return e
}

// batches is the workload of Sizes.
type batches struct {
	size, count, procs int
	arrays, write      bool
}

// mostLive bounds the batches that are out at once. On 64 processors the
// largest would otherwise come to 8 GiB, and the heap to twice that.
const mostLive = 512 << 20

var sizes = []struct {
	bytes  int
	arrays func(batches) []*measure.Entrant
}{
	{32, arrayEntrants[[32]byte]},
	{256, arrayEntrants[[256]byte]},
	{1 << 10, arrayEntrants[[1 << 10]byte]},
	{4 << 10, arrayEntrants[[4 << 10]byte]},
	{16 << 10, arrayEntrants[[16 << 10]byte]},
	{64 << 10, arrayEntrants[[64 << 10]byte]},
	{128 << 10, arrayEntrants[[128 << 10]byte]},
}

// group runs the workload at every size.
func (all batches) group(name, title string) *measure.Group {
	g := &measure.Group{Name: name, Title: title, Parameter: "size"}
	for _, size := range sizes {
		b := all
		b.size = size.bytes
		b.procs = min(all.procs, mostLive/(b.size*b.count))
		t := &measure.Trial{
			Params:   fmt.Sprintf("size=%d/batch=%d", b.size, b.count),
			Label:    unit.Bytes.Format(float64(b.size)),
			X:        float64(b.size),
			Procs:    b.procs,
			Slow:     b.size*b.count > 32<<20,
			Entrants: entrants(b.slicesNone, b.slicesSync, b.slicesRepool),
		}
		if b.arrays {
			t.Params += "/kind=array"
			t.Entrants = size.arrays(b)
		}
		if b.write {
			t.Params += "/write=all"
		}
		if b.procs < all.procs {
			t.Label += fmt.Sprintf(" on %d", b.procs)
		}
		g.Trials = append(g.Trials, t)
	}
	return g
}

// hands returns, for each processor, room to hold a batch.
func hands[T any](b batches) [][]T {
	h := make([][]T, b.procs)
	for i := range h {
		h[i] = make([]T, b.count)
	}
	return h
}

func (b batches) slicesNone(m *measure.Meter) {
	hands := hands[[]byte](b)
	m.Parallel(b.procs, b.count, func(worker, n int) {
		held := hands[worker]
		for range n {
			for i := range held {
				held[i] = make([]byte, b.size)
				if b.write {
					copy(held[i], filler[:])
				}
			}
			clear(held)
		}
	})
}

// slicesSync pools pointers to slices, or else each Put would allocate.
func (b batches) slicesSync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(make([]byte, b.size)) }}
	hands := hands[*[]byte](b)
	m.Parallel(b.procs, b.count, func(worker, n int) {
		held := hands[worker]
		for range n {
			for i := range held {
				held[i] = pool.Get().(*[]byte)
				if b.write {
					copy(*held[i], filler[:])
				}
			}
			for _, v := range held {
				pool.Put(v)
			}
		}
	})
}

func (b batches) slicesRepool(m *measure.Meter) {
	pool := &repool.Pool[[]byte]{New: func() []byte { return make([]byte, b.size) }}
	defer pool.Clear()
	hands := hands[[]byte](b)
	m.Parallel(b.procs, b.count, func(worker, n int) {
		held := hands[worker]
		for range n {
			for i := range held {
				held[i] = pool.Get()
				if b.write {
					copy(held[i], filler[:])
				}
			}
			for _, v := range held {
				pool.Put(v)
			}
		}
	})
}

// arrayEntrants runs b on pointers to the array type A, on one processor.
func arrayEntrants[A any](b batches) []*measure.Entrant {
	return entrants(
		func(m *measure.Meter) {
			held := make([]*A, b.count)
			m.Loop(b.count, func(n int) {
				for range n {
					for i := range held {
						held[i] = new(A)
					}
					clear(held)
				}
			})
		},
		func(m *measure.Meter) {
			pool := &sync.Pool{New: func() any { return new(A) }}
			held := make([]*A, b.count)
			m.Loop(b.count, func(n int) {
				for range n {
					for i := range held {
						held[i] = pool.Get().(*A)
					}
					for _, v := range held {
						pool.Put(v)
					}
				}
			})
		},
		func(m *measure.Meter) {
			pool := &repool.Pool[*A]{New: func() *A { return new(A) }}
			defer pool.Clear()
			held := make([]*A, b.count)
			m.Loop(b.count, func(n int) {
				for range n {
					for i := range held {
						held[i] = pool.Get()
					}
					for _, v := range held {
						pool.Put(v)
					}
				}
			})
		},
	)
}
