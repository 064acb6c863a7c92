//go:build go1.26

// Hot instantiates every fast path, for a look at its machine code.
package main

import "github.com/repool-go/repool"

var (
	pool    repool.Pool[*int]
	slices  repool.Slices[byte]
	buffers repool.Buffers
)

func main() {
	usePool()
	useTryGet()
	useSlices()
	useBuffers()
	useLocal(pool.Local())
}

//go:noinline
func usePool() { pool.Put(pool.Get()) }

//go:noinline
func useTryGet() { pool.TryGet() }

//go:noinline
func useSlices() { slices.Put(slices.Get(1)) }

//go:noinline
func useBuffers() { buffers.Put(buffers.Get()) }

//go:noinline
func useLocal(l *repool.Local[*int]) { l.Put(l.Get()) }
