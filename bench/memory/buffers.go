package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/valyala/bytebufferpool"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/board"
)

const idleTimeout = 500 * time.Millisecond

var payload = bytes.Repeat([]byte("x"), 4<<20)

// A server serves requests of these sizes at once, from a pool of its own.
type server func(sizes []int)

func serverOn[B io.Writer](get func() B, put func(B)) server {
	held := make([]B, 64)
	return func(sizes []int) {
		for i, size := range sizes {
			held[i] = get()
			if _, err := held[i].Write(payload[:size]); err != nil {
				panic(err)
			}
		}
		for _, buf := range held[:len(sizes)] {
			put(buf)
		}
		clear(held)
	}
}

func syncServer(maxCap int) server {
	pool := &sync.Pool{New: func() any { return new(bytes.Buffer) }}
	return serverOn(func() *bytes.Buffer { return pool.Get().(*bytes.Buffer) }, func(buf *bytes.Buffer) {
		if buf.Reset(); buf.Cap() <= maxCap {
			pool.Put(buf)
		}
	})
}

// forEachServer calls f with a new server of each kind, and the live heap before it.
func forEachServer(f func(name string, serve server, before float64)) {
	for _, kind := range []struct {
		name string
		new  func() server
	}{
		{"sync.Pool", func() server { return syncServer(1 << 30) }},
		{"sync.Pool, 64 KiB cap", func() server { return syncServer(64 << 10) }},
		{"bytebufferpool", func() server { p := new(bytebufferpool.Pool); return serverOn(p.Get, p.Put) }},
		{"Buffers", func() server { p := &repool.Buffers{IdleTimeout: idleTimeout}; return serverOn(p.Get, p.Put) }},
	} {
		runtime.GC()
		runtime.GC() // the last sync.Pool's victim cache
		before := board.Live()
		serve := kind.new()
		f(kind.name, serve, before)
		runtime.KeepAlive(serve)
	}
}

func burst(t *board.Table) {
	t.Row("", "held after twice IdleTimeout and three collections")
	forEachServer(func(name string, serve server, before float64) {
		serve(slices.Repeat([]int{4 << 20}, 32))
		steady := slices.Repeat([]int{1 << 10}, 32)
		for end := time.Now().Add(2 * idleTimeout); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
			serve(steady)
		}
		var live float64
		for range 3 {
			serve(steady)
			live = board.Live()
		}
		t.Row(name, board.Bytes(live-before))
	})
}

func waves(t *board.Table) {
	t.Row("", "allocated a request, after the first wave")
	forEachServer(func(name string, serve server, _ float64) {
		const count = 100
		wave := slices.Repeat([]int{200 << 10}, 16)
		serve(wave)
		before := board.Allocated()
		for range count {
			runtime.GC()
			runtime.GC()
			serve(wave)
		}
		t.Row(name, board.Bytes((board.Allocated()-before)/float64(count*len(wave))))
	})
}

func mix(t *board.Table) {
	t.Row("", "held", "allocated a request")
	forEachServer(func(name string, serve server, before float64) {
		const count = 4000
		random, wave := rand.New(rand.NewPCG(1, 1)), make([]int, 64)
		allocated := board.Allocated()
		var held []float64
		for i := range count {
			for j := range wave {
				if wave[j] = 1 << 10; random.IntN(100) == 0 {
					wave[j] = 1 << 20
				}
			}
			if serve(wave); i%100 == 99 {
				held = append(held, board.Live()-before)
			}
		}
		t.Row(name, board.Bytes(board.Quantile(held, 0.5)), board.Bytes((board.Allocated()-allocated)/float64(count*len(wave))))
	})
}
