package main

import (
	"bytes"
	"strings"
	"sync"

	"github.com/bytedance/gopkg/lang/mcache"
	libp2p "github.com/libp2p/go-buffer-pool"
	"github.com/valyala/bytebufferpool"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/otherpool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/bench/internal/traffic"
)

func row(t *scoreboard.Table, name string, cells []string) {
	t.Row(append([]string{name}, cells...)...)
}

func newBuffer() *bytes.Buffer { return new(bytes.Buffer) }

func buffers(t *scoreboard.Table) {
	row(t, "pool", traffic.Columns)
	row(t, "sync.Pool", traffic.Measure(onSyncPool(1<<30)))
	row(t, "sync.Pool, 64 KiB cap", traffic.Measure(onSyncPool(64<<10)))
	row(t, "buffered channel", traffic.Measure(func() traffic.Server {
		p := otherpool.NewChannel(1024, newBuffer)
		return traffic.ServeBuffers(p.Get, p.Put)
	}))
	out, err := scoreboard.Run("memory/syncx")
	scoreboard.Must(err)
	row(t, "syncx.Pool", strings.Split(string(out), "\t"))
	row(t, "bytebufferpool", traffic.Measure(func() traffic.Server {
		p := new(bytebufferpool.Pool)
		return traffic.Serve(func(request []byte) *bytebufferpool.ByteBuffer {
			buf := p.Get()
			buf.Set(request)
			return buf
		}, p.Put)
	}))
	row(t, "repool.Pool", traffic.Measure(func() traffic.Server {
		p := &repool.Pool[*bytes.Buffer]{New: newBuffer, IdleTimeout: traffic.IdleTimeout}
		return traffic.ServeBuffers(p.Get, p.Put)
	}))
	row(t, "repool.Buffers", traffic.Measure(func() traffic.Server {
		p := &repool.Buffers{IdleTimeout: traffic.IdleTimeout}
		return traffic.ServeBuffers(p.Get, p.Put)
	}))
}

func onSyncPool(maxCap int) func() traffic.Server {
	return func() traffic.Server {
		pool := &sync.Pool{New: func() any { return newBuffer() }}
		return traffic.ServeBuffers(func() *bytes.Buffer { return pool.Get().(*bytes.Buffer) }, func(buf *bytes.Buffer) {
			if buf.Cap() <= maxCap {
				pool.Put(buf)
			}
		})
	}
}

func slices(t *scoreboard.Table) {
	row(t, "pool", traffic.Columns)
	row(t, "mcache", traffic.Measure(func() traffic.Server {
		return serveSlices(func(n int) []byte { return mcache.Malloc(n) }, mcache.Free)
	}))
	row(t, "go-buffer-pool", traffic.Measure(func() traffic.Server {
		p := new(libp2p.BufferPool)
		return serveSlices(p.Get, p.Put)
	}))
	row(t, "grpc's default", traffic.Measure(func() traffic.Server {
		p := otherpool.GRPC()
		return traffic.Serve(func(request []byte) *[]byte {
			b := p.Get(len(request))
			copy(*b, request)
			return b
		}, p.Put)
	}))
	row(t, "repool.Slices", traffic.Measure(func() traffic.Server {
		p := &repool.Slices[byte]{IdleTimeout: traffic.IdleTimeout}
		return serveSlices(p.Get, p.Put)
	}))
}

func serveSlices(get func(n int) []byte, put func([]byte)) traffic.Server {
	return traffic.Serve(func(request []byte) []byte { return append(get(len(request))[:0], request...) }, put)
}
