package experiment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

// Saturation asks how low a limit on idle values can go.
func Saturation(procs int) *measure.Experiment {
	d := burstyDemand()
	g := &measure.Group{
		Name:      "limits",
		Title:     "Bursty demand under a limit",
		Parameter: "MaxIdle",
		Trials: []*measure.Trial{
			{Label: "no limit", Procs: procs, Entrants: entrants(d.none, d.sync, d.repool(0))},
		},
	}
	for _, limit := range []int{16, 64, 256, 1024} {
		g.Trials = append(g.Trials, &measure.Trial{
			Params:   fmt.Sprintf("maxidle=%d", limit),
			Label:    unit.Count.Format(float64(limit)),
			X:        float64(limit),
			Procs:    procs,
			Entrants: only(measure.Repool, d.repool(limit)),
		})
	}
	return &measure.Experiment{
		Benchmark: "Saturation",
		Method: fmt.Sprintf("Values of 4 KiB are got in bursts, written and put back. The median burst is %d values and the largest %d. "+
			"An operation is one value. Only repool can be given a limit.",
			slices.Sorted(slices.Values(d))[len(d)/2], slices.Max(d)),
		Groups: []*measure.Group{g},
	}
}

// A demand is the sizes of successive bursts.
type demand []int

// burstyDemand is log-normal, and the same in every run.
func burstyDemand() demand {
	const bursts, median, sigma = 100, 40, 1
	random := rand.New(rand.NewPCG(1, 2))
	d := make(demand, bursts)
	for i := range d {
		d[i] = int(math.Ceil(median * math.Exp(sigma*random.NormFloat64())))
	}
	return d
}

// play measures burst on each of d's. The entrant counts new values in made.
func (d demand) play(m *measure.Meter, made *int, burst func(held []*page)) {
	total := 0
	for _, size := range d {
		total += size
	}
	held := make([]*page, slices.Max(d))
	m.Loop(total, func(n int) {
		*made = 0
		for range n {
			for _, size := range d {
				burst(held[:size])
				clear(held[:size])
			}
		}
		m.Report(measure.Reuse, reusePercent(*made, n*total))
	})
	m.WeighHeap()
}

func (d demand) none(m *measure.Meter) {
	made := 0
	d.play(m, &made, func(held []*page) {
		for i := range held {
			held[i] = new(page)
			copy(held[i][:], filler[:])
		}
		made += len(held)
	})
}

func (d demand) sync(m *measure.Meter) {
	made := 0
	pool := &sync.Pool{New: func() any { made++; return new(page) }}
	d.play(m, &made, func(held []*page) {
		for i := range held {
			held[i] = pool.Get().(*page)
			copy(held[i][:], filler[:])
		}
		for _, p := range held {
			pool.Put(p)
		}
	})
}

func (d demand) repool(maxIdle int) func(*measure.Meter) {
	return func(m *measure.Meter) {
		made := 0
		pool := &repool.Pool[*page]{New: func() *page { made++; return new(page) }, MaxIdle: maxIdle}
		defer pool.Clear()
		d.play(m, &made, func(held []*page) {
			for i := range held {
				held[i] = pool.Get()
				copy(held[i][:], filler[:])
			}
			for _, p := range held {
				pool.Put(p)
			}
		})
	}
}
