// Adapters measures package adapt through the libraries that it serves, beside
// their usual pools.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/adapt"
	"github.com/repool-go/repool/bench/internal/board"
	"github.com/repool-go/repool/bench/internal/usual"
)

const (
	rounds       = 15
	messagesEach = 100 // for each client, in a turn
)

var method = fmt.Sprintf(`An echo on loopback, with %d clients at once. Entrants take turns, each turn on a new pool and new
connections, and each figure is the median of %d rounds. Allocation is that of client and server together.
Live heap is the pool, the server and the clients when the load ends.`, clients, rounds)

// An entrant's start returns an echo on a new pool.
type entrant struct {
	name  string
	start func() echo
}

// ballast stands for a service's own data. Without it the collector runs hundreds
// of times a second, and that is all that would be measured.
var ballast = make([]byte, 32<<20)

func main() {
	defer runtime.KeepAlive(ballast)
	grpc := []entrant{
		{"grpc's default", func() echo { return grpcEcho(usual.GRPC()) }},
		{"repool adapt.GRPC", func() echo { return grpcEcho(adapt.GRPC(new(repool.Slices[byte]))) }},
	}
	proxy := []entrant{
		{"sync.Pool", func() echo { return proxyEcho(new(usual.Proxy)) }},
		{"repool adapt.Proxy", func() echo { return proxyEcho(adapt.Proxy(new(repool.Slices[byte]))) }},
		{"no pool", func() echo { return proxyEcho(nil) }},
	}
	socket := []entrant{
		{"sync.Pool", func() echo { return websocketEcho(new(sync.Pool)) }},
		{"repool adapt.WebSocket", func() echo { return websocketEcho(adapt.WebSocket(new(repool.Pool[any]))) }},
		{"no pool", func() echo { return websocketEcho(nil) }},
	}
	board.Part{Name: "Adapters, through their libraries", Method: method, Sections: []board.Section{
		{Name: "gRPC, 2,000 B", Run: compare(grpc, 2000)},
		{Name: "gRPC, 40,000 B", Run: compare(grpc, 40_000)},
		{Name: "ReverseProxy, 2,000 B", Run: compare(proxy, 2000)},
		{Name: "WebSocket, 2,000 B", Run: compare(socket, 2000)},
	}}.Main()
}

// compare takes the first entrant as the baseline.
func compare(entrants []entrant, size int) func(*board.Table) {
	return func(t *board.Table) {
		micros, allocated, held := make([][]float64, len(entrants)), make([][]float64, len(entrants)), make([][]float64, len(entrants))
		for round := range rounds {
			for k := range entrants {
				i := (round + k) % len(entrants)
				m, a, h := entrants[i].turn(make([]byte, size))
				micros[i], allocated[i], held[i] = append(micros[i], m), append(allocated[i], a), append(held[i], h)
			}
		}
		t.Row("pool", "µs a round trip", "times faster", "quartiles", "allocated", "live heap")
		for i, e := range entrants {
			speedups := board.Speedups(micros[0], micros[i])
			t.Row(e.name,
				fmt.Sprintf("%.1f", board.Quantile(micros[i], 0.5)),
				board.Median(speedups), board.Range(speedups, 0.25),
				board.Bytes(board.Quantile(allocated[i], 0.5)),
				board.Bytes(board.Quantile(held[i], 0.5)))
		}
	}
}

// turn returns the time and the allocation of a round trip, and the live heap of
// the pool, the server and the clients when the load ends.
func (e entrant) turn(message []byte) (micros, allocated, held float64) {
	liveBefore := board.Settle()
	echo := e.start()
	defer echo.close()
	echo.load(message, messagesEach/4)

	const trips = clients * messagesEach
	allocatedBefore, start := board.Allocated(), time.Now()
	echo.load(message, messagesEach)
	return float64(time.Since(start).Microseconds()) / trips, (board.Allocated() - allocatedBefore) / trips, board.Live() - liveBefore
}
