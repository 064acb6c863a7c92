//go:build !race

package main

import (
	"bytes"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/bytedance/gopkg/lang/mcache"
	libp2p "github.com/libp2p/go-buffer-pool"
	"github.com/valyala/bytebufferpool"
	"google.golang.org/grpc/mem"

	"github.com/repool-go/repool"
)

// spread returns sizes that are spread evenly over the doublings from 1<<low to 1<<high.
func spread(low, high float64) (sizes [1024]int) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range sizes {
		sizes[i] = int(math.Exp2(low + (high-low)*random.Float64()))
	}
	return sizes
}

//go:noinline
func mixedSlices(low, high float64) func() []entrant {
	return func() []entrant {
		sizes, pool, p2p := spread(low, high), new(repool.Slices[byte]), new(libp2p.BufferPool)
		return []entrant{
			{"mcache", func(n int) {
				for i := range n {
					b := mcache.Malloc(sizes[i%len(sizes)])
					b[0]++
					mcache.Free(b)
				}
			}},
			{"go-buffer-pool", func(n int) {
				for i := range n {
					b := p2p.Get(sizes[i%len(sizes)])
					b[0]++
					p2p.Put(b)
				}
			}},
			{"repool.Slices.Get", func(n int) {
				for i := range n {
					b := pool.Get(sizes[i%len(sizes)])
					b[0]++
					pool.Put(b)
				}
			}},
		}
	}
}

//go:noinline
func zeroedSlices(low, high float64) func() []entrant {
	return func() []entrant {
		sizes, zeroed, grpc := spread(low, high), new(repool.Slices[byte]), mem.DefaultBufferPool()
		return []entrant{
			{"grpc's default", func(n int) {
				for i := range n {
					b := grpc.Get(sizes[i%len(sizes)])
					(*b)[0]++
					grpc.Put(b)
				}
			}},
			{"repool.Slices.Make", func(n int) {
				for i := range n {
					b := zeroed.Make(sizes[i%len(sizes)])
					b[0]++
					zeroed.Put(b)
				}
			}},
		}
	}
}

const payloadSize = 200

func buffers() []entrant {
	payload, valyala := make([]byte, payloadSize), new(bytebufferpool.Pool)
	std := &sync.Pool{New: func() any { return new(bytes.Buffer) }}
	return []entrant{
		{"bytebufferpool", func(n int) {
			for range n {
				b := valyala.Get()
				_, _ = b.Write(payload)
				valyala.Put(b)
			}
		}},
		{"sync.Pool", func(n int) {
			for range n {
				b := std.Get().(*bytes.Buffer)
				b.Write(payload)
				b.Reset()
				std.Put(b)
			}
		}},
		{"repool.Buffers", buffersOn(new(repool.Buffers))},
	}
}

//go:noinline
func buffersOn(pool *repool.Buffers) func(int) {
	payload := make([]byte, payloadSize)
	return func(n int) {
		for range n {
			b := pool.Get()
			b.Write(payload)
			pool.Put(b)
		}
	}
}
