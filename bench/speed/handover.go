//go:build !race

package main

import (
	"sync"

	"github.com/bytedance/gopkg/lang/syncx"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/otherpool"
	"github.com/repool-go/repool/internal/workload"
)

const trays = 8 // between the producer and the consumer

//go:noinline
func handOver(size int) func() []entrant {
	return func() []entrant {
		std, pool := &sync.Pool{New: newAny}, &repool.Pool[*item]{New: newItem}
		sx, channel := &syncx.Pool{New: newAny}, otherpool.NewChannel(trays*size, newItem)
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
			{"buffered channel", pipeline(size, func(tray []*item) {
				for i := range tray {
					tray[i] = channel.Get()
				}
			}, func(tray []*item) {
				for _, v := range tray {
					channel.Put(v)
				}
			})},
			{"syncx.Pool", pipeline(size, func(tray []*item) {
				for i := range tray {
					tray[i] = sx.Get().(*item)
				}
			}, func(tray []*item) {
				for _, v := range tray {
					sx.Put(v)
				}
			})},
			{"repool.Pool", pipeline(size, func(tray []*item) {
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

// between runs a pattern in which values pass between goroutines. Most of its time
// is the scheduler's.
func between(pattern func(workload.Pool[*item], int)) func() []entrant {
	return func() []entrant {
		std, pool := otherpool.NewGeneric(newItem), &repool.Pool[*item]{New: newItem}
		return []entrant{
			{"sync.Pool", func(n int) { pattern(workload.Pool[*item]{Get: std.Get, Put: std.Put}, n) }},
			{"repool.Pool", func(n int) { pattern(workload.Pool[*item]{Get: pool.Get, Put: pool.Put}, n) }},
		}
	}
}
