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

// mixedSlices asks for sizes spread evenly over the doublings from 1<<low to 1<<high.
func mixedSlices(low, high float64) func() []entrant {
	return func() []entrant {
		var sizes [1024]int
		random := rand.New(rand.NewPCG(1, 2))
		for i := range sizes {
			sizes[i] = int(math.Exp2(low + (high-low)*random.Float64()))
		}
		pool, zeroed := new(repool.Slices[byte]), new(repool.Slices[byte])
		p2p, grpc := new(libp2p.BufferPool), mem.DefaultBufferPool()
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
			{"Slices.Get", func(n int) {
				for i := range n {
					b := pool.Get(sizes[i%len(sizes)])
					b[0]++
					pool.Put(b)
				}
			}},
			{"grpc (zeroed)", func(n int) {
				for i := range n {
					b := grpc.Get(sizes[i%len(sizes)])
					(*b)[0]++
					grpc.Put(b)
				}
			}},
			{"Slices.Make (zeroed)", func(n int) {
				for i := range n {
					b := zeroed.Make(sizes[i%len(sizes)])
					b[0]++
					zeroed.Put(b)
				}
			}},
		}
	}
}

func buffers() []entrant {
	payload := make([]byte, 200)
	valyala, pool := new(bytebufferpool.Pool), new(repool.Buffers)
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
		{"Buffers", func(n int) {
			for range n {
				b := pool.Get()
				b.Write(payload)
				pool.Put(b)
			}
		}},
	}
}
