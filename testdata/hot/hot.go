// Hot instantiates every fast path, for a look at its machine code.
package main

import "github.com/repool-go/repool"

var (
	pool    repool.Pool[*int]
	slices  repool.Slices[byte]
	buffers repool.Buffers
)

func main() {
	pool.Put(pool.Get())
	slices.Put(slices.Get(1))
	buffers.Put(buffers.Get())
	local(pool.Local())
}

//go:noinline
func local(l *repool.Local[*int]) { l.Put(l.Get()) }
