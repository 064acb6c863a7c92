//go:build !race

package main

import (
	"runtime"
	"sync"

	"github.com/repool-go/repool/internal/workload"
)

const batch = 1000

var contests = []contest{
	{"Get then Put, one processor", 1, getPut},
	{"Get then Put, all processors", 0, onAll(getPut)},
	{"1,000 Gets then 1,000 Puts, one processor", 1, batches},
	{"1,000 Gets then 1,000 Puts, all processors", 0, onAll(batches)},
	{"Producer to consumer, in batches of 1,000", 2, handOver(batch)},
	{"Producer to consumer, in batches of 100", 2, handOver(100)},
	{"4 producers and 16 consumers, through a channel", 0, between(workload.Pipeline[*item])},
	{"100 Gets, and a goroutine for each Put", 0, between(workload.FanOut[*item])},
	{"What a far limit costs: each second row is compared with the one above it", 1, farLimits},
	{"Limits not reached, all processors", 0, onAll(bounded)},
	{"Limits reached: a Get and two Puts, one processor", 1, reached},
	{"Limits reached: a Get and two Puts, all processors", 0, onAll(reached)},
	{"Slices of mixed sizes, 64 B to 64 KiB", 1, mixedSlices(6, 16)},
	{"Slices of mixed sizes, 64 B to 4 MiB", 1, mixedSlices(6, 22)},
	{"Zeroed slices, 64 B to 64 KiB", 1, zeroedSlices(6, 16)},
	{"Buffers: Get, write 200 B, Put", 1, buffers},
	{"Adapters: gRPC, 16 KiB", 1, grpcBuffers(16 << 10)},
	{"Adapters: ReverseProxy", 1, proxyBuffers},
	{"Adapters: WebSocket", 1, websocketBuffers},
}

// onAll has every processor do an entrant's work at once, on the one pool.
func onAll(entrants func() []entrant) func() []entrant {
	return func() []entrant {
		all := entrants()
		for i, e := range all {
			all[i].run = func(n int) {
				var wg sync.WaitGroup
				for range runtime.GOMAXPROCS(0) {
					wg.Go(func() { e.run(n) })
				}
				wg.Wait()
			}
		}
		return all
	}
}
