//go:build !race

package main

import (
	"sync"

	"github.com/bytedance/gopkg/lang/syncx"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/internal/proc"
)

// Every entrant has a loop of its own: a shared one would add an indirect call,
// which costs as much as the difference that is being measured.

// An item fills whole cache lines, so that processors never share one.
type item struct {
	uses int
	_    [120]byte
}

func newItem() *item { return new(item) }
func newAny() any    { return new(item) }

func getPut() []entrant {
	std, sx := &sync.Pool{New: newAny}, &syncx.Pool{New: newAny}
	pool, behind := &repool.Pool[*item]{New: newItem}, &repool.Pool[*item]{New: newItem}
	slices := &repool.Pool[[]byte]{New: func() []byte { return make([]byte, 128) }}
	reset := &repool.Pool[*item]{New: newItem, Reset: func(v *item) { v.uses = 0 }}
	return []entrant{
		{"sync.Pool", func(n int) {
			for range n {
				v := std.Get().(*item)
				v.uses++
				std.Put(v)
			}
		}},
		{"syncx.Pool", func(n int) {
			for range n {
				v := sx.Get().(*item)
				v.uses++
				sx.Put(v)
			}
		}},
		{"Pool", getPutOn(pool)},
		{"Pool[[]byte]", func(n int) {
			for range n {
				v := slices.Get()
				v[0]++
				slices.Put(v)
			}
		}},
		{"Pool with Reset", getPutOn(reset)},
		{"Local", func(n int) {
			local := behind.Local()
			for range n {
				v := local.Get()
				v.uses++
				local.Put(v)
			}
			local.Flush()
		}},
		{"pinning alone", func(n int) {
			for range n {
				proc.Unpin(proc.Pin())
				proc.Unpin(proc.Pin())
			}
		}},
	}
}

//go:noinline
func getPutOn(pool *repool.Pool[*item]) func(int) {
	return func(n int) {
		for range n {
			v := pool.Get()
			v.uses++
			pool.Put(v)
		}
	}
}

func batches() []entrant {
	std, sx := &sync.Pool{New: newAny}, &syncx.Pool{New: newAny}
	pool, bulk := &repool.Pool[*item]{New: newItem}, &repool.Pool[*item]{New: newItem}
	slices := &repool.Pool[[]byte]{New: func() []byte { return make([]byte, 128) }}
	return []entrant{
		{"sync.Pool", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = std.Get().(*item)
				}
				for _, v := range &held {
					std.Put(v)
				}
			}
		}},
		{"syncx.Pool", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = sx.Get().(*item)
				}
				for _, v := range &held {
					sx.Put(v)
				}
			}
		}},
		{"Pool", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = pool.Get()
				}
				for _, v := range &held {
					pool.Put(v)
				}
			}
		}},
		{"Pool[[]byte]", func(n int) {
			var held [batch][]byte
			for range n / batch {
				for i := range held {
					held[i] = slices.Get()
				}
				for _, v := range &held {
					slices.Put(v)
				}
			}
		}},
		{"GetMany, PutMany", func(n int) {
			var held [batch]*item
			for range n / batch {
				bulk.GetMany(held[:])
				bulk.PutMany(held[:])
			}
		}},
	}
}

func handOver(size int) func() []entrant {
	return func() []entrant {
		std, pool := &sync.Pool{New: newAny}, &repool.Pool[*item]{New: newItem}
		return []entrant{
			{"sync.Pool", pipeline(size, func(tray []*item) {
				for i := range tray {
					tray[i] = std.Get().(*item)
				}
			}, func(tray []*item) {
				for _, v := range tray {
					std.Put(v)
				}
			})},
			{"Pool", pipeline(size, func(tray []*item) {
				for i := range tray {
					tray[i] = pool.Get()
				}
			}, func(tray []*item) {
				for _, v := range tray {
					pool.Put(v)
				}
			})},
		}
	}
}

// pipeline has one goroutine fill trays, and another empty them.
func pipeline(size int, produce, consume func([]*item)) func(int) {
	const trays = 8
	empty := make(chan []*item, trays)
	for range trays {
		empty <- make([]*item, size)
	}
	return func(n int) {
		filled := make(chan []*item, trays)
		go func() {
			for range n / size {
				tray := <-empty
				produce(tray)
				filled <- tray
			}
			close(filled)
		}()
		for tray := range filled {
			consume(tray)
			empty <- tray
		}
	}
}

func bounded() []entrant {
	const limit = 1024
	std, channel := &sync.Pool{New: newAny}, make(chan *item, limit)
	return []entrant{
		{"buffered channel", func(n int) {
			for range n {
				var v *item
				select {
				case v = <-channel:
				default:
					v = newItem()
				}
				v.uses++
				select {
				case channel <- v:
				default:
				}
			}
		}},
		{"sync.Pool, no limit", func(n int) {
			for range n {
				v := std.Get().(*item)
				v.uses++
				std.Put(v)
			}
		}},
		{"Pool with MaxIdle", getPutOn(&repool.Pool[*item]{New: newItem, MaxIdle: limit})},
		{"Pool with Budget", getPutOn(&repool.Pool[*item]{
			New:    newItem,
			Size:   func(*item) int { return 128 },
			Budget: repool.NewBudget(limit * 128),
		})},
	}
}
