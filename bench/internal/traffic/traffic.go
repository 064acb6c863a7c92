// Package traffic is three patterns of requests that show what a pool holds and
// what it makes again.
package traffic

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

// IdleTimeout is what repool's pools are given.
const IdleTimeout = 500 * time.Millisecond

// Method says what the patterns are.
const Method = `- Burst: 32 requests of 4 MiB at once, then steady ones of 1 KiB for a second and three collections. That
  is twice repool's IdleTimeout here.
- Waves: 16 requests of 200 KiB at once, two collections apart. The first wave is not counted.
- Mix: 64 requests at once, of which 99% are of 1 KiB and 1% of 1 MiB, with a collection every 100 times.`

// Columns names the figures that Measure returns.
var Columns = []string{"burst: held", "waves: allocated a request", "mix: held", "mix: allocated a request"}

const mostAtOnce = 64

var payload = bytes.Repeat([]byte("x"), 4<<20)

// A Server serves requests of these sizes at once, from a pool of its own.
type Server func(sizes []int)

// Serve returns a Server whose fill gets a B and copies a request into it.
func Serve[B any](fill func(request []byte) B, put func(B)) Server {
	held := make([]B, mostAtOnce)
	return func(sizes []int) {
		for i, size := range sizes {
			held[i] = fill(payload[:size])
		}
		for _, b := range held[:len(sizes)] {
			put(b)
		}
		clear(held)
	}
}

// ServeBuffers is Serve for a pool of bytes.Buffers.
func ServeBuffers(get func() *bytes.Buffer, put func(*bytes.Buffer)) Server {
	return Serve(func(request []byte) *bytes.Buffer {
		buf := get()
		buf.Reset()
		buf.Write(request)
		return buf
	}, put)
}

// Measure puts each pattern through a new Server.
func Measure(start func() Server) (figures []string) {
	for _, pattern := range []func(Server, float64) []float64{burst, waves, mix} {
		before := scoreboard.Settle()
		serve := start()
		for _, bytes := range pattern(serve, before) {
			figures = append(figures, unit.Size(bytes))
		}
		runtime.KeepAlive(serve)
	}
	return figures
}

func burst(serve Server, before float64) []float64 {
	serve(slices.Repeat([]int{4 << 20}, 32))
	steady := slices.Repeat([]int{1 << 10}, 32)
	for end := time.Now().Add(2 * IdleTimeout); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		serve(steady)
	}
	var live float64
	for range 3 {
		serve(steady)
		live = scoreboard.Live()
	}
	return []float64{live - before}
}

func waves(serve Server, _ float64) []float64 {
	const count = 100
	wave := slices.Repeat([]int{200 << 10}, 16)
	serve(wave)
	before := scoreboard.Allocated()
	for range count {
		runtime.GC()
		runtime.GC()
		serve(wave)
	}
	return []float64{(scoreboard.Allocated() - before) / float64(count*len(wave))}
}

func mix(serve Server, before float64) []float64 {
	const count = 4000
	random, wave := rand.New(rand.NewPCG(1, 1)), make([]int, mostAtOnce)
	allocated := scoreboard.Allocated()
	var held []float64
	for i := range count {
		for j := range wave {
			if wave[j] = 1 << 10; random.IntN(100) == 0 {
				wave[j] = 1 << 20
			}
		}
		if serve(wave); i%100 == 99 {
			held = append(held, scoreboard.Live()-before)
		}
	}
	return []float64{stats.Median(held), (scoreboard.Allocated() - allocated) / float64(count*len(wave))}
}
