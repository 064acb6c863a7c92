// Package usual has the pools that libraries are given when there is no repool.
package usual

import (
	"sync"

	"google.golang.org/grpc/mem"
)

// GRPC returns a new, empty pool with the tiers of mem.DefaultBufferPool.
func GRPC() mem.BufferPool {
	pool, err := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 20)
	if err != nil {
		panic(err)
	}
	return pool
}

// Proxy is an httputil.BufferPool on sync.Pool, in the form that does not allocate.
type Proxy struct{ arrays sync.Pool }

type array = [32 << 10]byte

func (p *Proxy) Get() []byte {
	if a, ok := p.arrays.Get().(*array); ok {
		return a[:]
	}
	return new(array)[:]
}

func (p *Proxy) Put(buf []byte) { p.arrays.Put((*array)(buf)) }
