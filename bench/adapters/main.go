// Adapters measures package adapt through the libraries that it serves, beside
// their usual pools. Entrants take turns, each turn on a new pool and new
// connections, and each figure is the median over the rounds.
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
		{"adapt.GRPC", func() echo { return grpcEcho(adapt.GRPC(new(repool.Slices[byte]))) }},
	}
	proxy := []entrant{
		{"sync.Pool", func() echo { return proxyEcho(new(usual.Proxy)) }},
		{"adapt.Proxy", func() echo { return proxyEcho(adapt.Proxy(new(repool.Slices[byte]))) }},
		{"no pool", func() echo { return proxyEcho(nil) }},
	}
	socket := []entrant{
		{"sync.Pool", func() echo { return websocketEcho(new(sync.Pool)) }},
		{"adapt.WebSocket", func() echo { return websocketEcho(adapt.WebSocket(new(repool.Pool[any]))) }},
		{"no pool", func() echo { return websocketEcho(nil) }},
	}
	board.Main([]board.Section{
		{Name: "gRPC, 2,000 B", Run: compare(grpc, 2000)},
		{Name: "gRPC, 40,000 B", Run: compare(grpc, 40_000)},
		{Name: "ReverseProxy, 2,000 B", Run: compare(proxy, 2000)},
		{Name: "WebSocket, 2,000 B", Run: compare(socket, 2000)},
	})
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
		t.Row("", "µs a round trip", "times faster", "quartiles", "allocated", "live heap")
		for i, e := range entrants {
			median, quartiles := board.Speedup(micros[0], micros[i])
			t.Row(e.name,
				fmt.Sprintf("%.1f", board.Quantile(micros[i], 0.5)),
				median, quartiles,
				board.Bytes(board.Quantile(allocated[i], 0.5)),
				board.Bytes(board.Quantile(held[i], 0.5)))
		}
	}
}

// turn returns the time and the allocation of a round trip, and the live heap of
// the pool, the server and the clients when the load ends.
func (e entrant) turn(message []byte) (micros, allocated, held float64) {
	runtime.GC()
	runtime.GC() // the last sync.Pool's victim cache
	liveBefore := board.Live()
	echo := e.start()
	defer echo.close()
	echo.load(message, messagesEach/4)

	const trips = clients * messagesEach
	allocatedBefore, start := board.Allocated(), time.Now()
	echo.load(message, messagesEach)
	return float64(time.Since(start).Microseconds()) / trips, (board.Allocated() - allocatedBefore) / trips, board.Live() - liveBefore
}
