// Adapters measures package adapt through the libraries that it serves, beside
// their usual pools.
package main

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/adapt"
	"github.com/repool-go/repool/bench/internal/otherpool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

const (
	rounds       = 15
	messagesEach = 100 // for each client, in a turn
)

var method = fmt.Sprintf(`An echo on loopback, with %d clients at once. Each figure is the median of %d rounds, and counts client and server together.`, clients, rounds)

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
		{"grpc's default", func() echo { return grpcEcho(otherpool.GRPC()) }},
		{"repool adapt.GRPC", func() echo { return grpcEcho(adapt.GRPC(new(repool.Slices[byte]))) }},
	}
	proxy := []entrant{
		{"sync.Pool", func() echo { return proxyEcho(new(otherpool.Proxy)) }},
		{"repool adapt.Proxy", func() echo { return proxyEcho(adapt.Proxy(new(repool.Slices[byte]))) }},
		{"no pool", func() echo { return proxyEcho(nil) }},
	}
	socket := []entrant{
		{"sync.Pool", func() echo { return websocketEcho(new(sync.Pool)) }},
		{"repool adapt.WebSocket", func() echo { return websocketEcho(adapt.WebSocket(new(repool.Pool[any]))) }},
		{"no pool", func() echo { return websocketEcho(nil) }},
	}
	scoreboard.Part{Name: "Adapters, through their libraries", Method: method, Sections: []scoreboard.Section{
		{Name: "gRPC, 2,000 B", Run: compare(grpc, 2000)},
		{Name: "gRPC, 40,000 B", Run: compare(grpc, 40_000)},
		{Name: "ReverseProxy, 2,000 B", Run: compare(proxy, 2000)},
		{Name: "WebSocket, 2,000 B", Run: compare(socket, 2000)},
	}}.Main()
}

// compare takes the first entrant as the baseline.
func compare(entrants []entrant, size int) func(*scoreboard.Table) {
	return func(t *scoreboard.Table) {
		measured := scoreboard.Measure(measure.Effort{Rounds: rounds}, 0, len(entrants), func(i int, m *measure.Meter) {
			entrants[i].sample(m, make([]byte, size))
		})
		t.Row("pool", "time a round trip", "times faster", "quartiles", "allocated", "live heap")
		for i, e := range measured {
			times := e.Values(measure.Time)
			gains := stats.Gains(times, measured[0].Values(measure.Time))
			t.Row(entrants[i].name, unit.Nanoseconds.Format(stats.Median(times)), scoreboard.Median(gains), scoreboard.Range(gains, 0.25),
				unit.Size(stats.Median(e.Values(measure.Bytes))), unit.Size(stats.Median(e.Values(measure.Held))))
		}
	}
}

// sample measures a round trip. It then weighs the pool, the server and the clients.
func (e entrant) sample(m *measure.Meter, message []byte) {
	echo := e.start()
	defer echo.close()
	echo.load(message, messagesEach/4)
	m.Once(clients*messagesEach, func() { echo.load(message, messagesEach) })
	m.WeighHeap()
}
