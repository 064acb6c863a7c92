package experiment

import (
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// handoffGroup is the part of Contention in which every value is got on one
// processor and put back on another.
func handoffGroup(procs int) *measure.Group {
	return &measure.Group{
		Name:  "handoff",
		Title: "Producer to consumer, in batches of 1,000",
		Trials: []*measure.Trial{{
			Params:   "pool=handoff",
			Procs:    min(procs, 2),
			Entrants: entrants(handoffNone, handoffSync, handoffRepool),
		}},
	}
}

// handOff measures a producer that fills trays and a consumer that empties
// them. Values travel by the tray, or else the channel is what is measured.
func handOff(m *measure.Meter, produce, consume func(tray []*message)) {
	const trays = 4
	empty, full := make(chan []*message, trays), make(chan []*message, trays)
	for range trays {
		empty <- make([]*message, roundValues)
	}
	relay := func(n int, from, to chan []*message, work func([]*message)) {
		for range n {
			tray := <-from
			work(tray)
			to <- tray
		}
	}
	// Warm the pool with as many values as can be on their way at once.
	relay(trays, empty, full, produce)
	relay(trays, full, empty, consume)
	m.Loop(roundValues, func(n int) {
		var consumer sync.WaitGroup
		consumer.Go(func() { relay(n, full, empty, consume) })
		relay(n, empty, full, produce)
		consumer.Wait()
	})
}

func handoffNone(m *measure.Meter) {
	handOff(m, func(tray []*message) {
		for i := range tray {
			tray[i] = new(message)
			tray[i].seq = i
		}
	}, func(tray []*message) {
		clear(tray)
	})
}

func handoffSync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(message) }}
	handOff(m, func(tray []*message) {
		for i := range tray {
			tray[i] = pool.Get().(*message)
			tray[i].seq = i
		}
	}, func(tray []*message) {
		for _, v := range tray {
			pool.Put(v)
		}
	})
}

func handoffRepool(m *measure.Meter) {
	pool := &repool.Pool[*message]{New: newMessage}
	defer pool.Clear()
	handOff(m, func(tray []*message) {
		for i := range tray {
			tray[i] = pool.Get()
			tray[i].seq = i
		}
	}, func(tray []*message) {
		for _, v := range tray {
			pool.Put(v)
		}
	})
}
