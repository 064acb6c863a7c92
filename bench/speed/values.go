//go:build !race

package main

import (
	"runtime"
	"sync"

	"github.com/bytedance/gopkg/lang/syncx"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/otherpool"
	"github.com/repool-go/repool/internal/proc"
)

// Every entrant has a loop of its own: a shared one would add an indirect call,
// which costs as much as the difference that is being measured.
//
// A function that returns a loop is marked noinline. Go inlines no call in a function literal
// that it has copied by inlining, so the loop would not be compiled as a user's is.

// An item fills whole cache lines, so that processors never share one.
type item struct {
	uses int
	_    [120]byte
}

// ceiling is the name of an entrant that is no pool: the least that one can do.
const ceiling = "pinning alone"

func newItem() *item     { return new(item) }
func itemSize(*item) int { return 128 }
func newAny() any        { return new(item) }
func newSlice() []byte   { return make([]byte, 128) }

func getPut() []entrant {
	std, sx := &sync.Pool{New: newAny}, &syncx.Pool{New: newAny}
	pool, behind := &repool.Pool[*item]{New: newItem}, &repool.Pool[*item]{New: newItem}
	slices := &repool.Pool[[]byte]{New: newSlice}
	boxing := otherpool.NewGeneric(newSlice)
	reset := func(v *item) { v.uses = 0 }
	return []entrant{
		{"sync.Pool", func(n int) {
			for range n {
				v := std.Get().(*item)
				v.uses++
				std.Put(v)
			}
		}},
		{"sync.Pool of []byte", func(n int) {
			for range n {
				v := boxing.Get()
				v[0]++
				boxing.Put(v)
			}
		}},
		{"syncx.Pool", func(n int) {
			for range n {
				v := sx.Get().(*item)
				v.uses++
				sx.Put(v)
			}
		}},
		{"repool.Pool", getPutOn(pool)},
		{"repool.Pool[[]byte]", func(n int) {
			for range n {
				v := slices.Get()
				v[0]++
				slices.Put(v)
			}
		}},
		{"repool.Pool with Reset", getPutOn(&repool.Pool[*item]{New: newItem, Reset: reset})},
		{"repool.Pool with Reset and Size", getPutOn(&repool.Pool[*item]{New: newItem, Reset: reset, Size: itemSize})},
		{"repool.Local", func(n int) {
			local := behind.Local()
			for range n {
				v := local.Get()
				v.uses++
				local.Put(v)
			}
			local.Flush()
		}},
		{ceiling, func(n int) {
			for range n {
				proc.Unpin(proc.Pin())
				proc.Unpin(proc.Pin())
			}
		}},
	}
}

//go:noinline
func getPutOn(pool *repool.Pool[*item]) func(int) {
	return func(n int) {
		for range n {
			v := pool.Get()
			v.uses++
			pool.Put(v)
		}
	}
}

func batches() []entrant {
	std, sx := &sync.Pool{New: newAny}, &syncx.Pool{New: newAny}
	pool, bulk := &repool.Pool[*item]{New: newItem}, &repool.Pool[*item]{New: newItem}
	slices := &repool.Pool[[]byte]{New: newSlice}
	channel := otherpool.NewChannel(batch*runtime.GOMAXPROCS(0), newItem)
	return []entrant{
		{"sync.Pool", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = std.Get().(*item)
				}
				for _, v := range &held {
					std.Put(v)
				}
			}
		}},
		{"buffered channel", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = channel.Get()
				}
				for _, v := range &held {
					channel.Put(v)
				}
			}
		}},
		{"syncx.Pool", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = sx.Get().(*item)
				}
				for _, v := range &held {
					sx.Put(v)
				}
			}
		}},
		{"repool.Pool", func(n int) {
			var held [batch]*item
			for range n / batch {
				for i := range held {
					held[i] = pool.Get()
				}
				for _, v := range &held {
					pool.Put(v)
				}
			}
		}},
		{"repool.Pool[[]byte]", func(n int) {
			var held [batch][]byte
			for range n / batch {
				for i := range held {
					held[i] = slices.Get()
				}
				for _, v := range &held {
					slices.Put(v)
				}
			}
		}},
		{"repool.Pool, GetMany and PutMany", func(n int) {
			var held [batch]*item
			for range n / batch {
				bulk.GetMany(held[:])
				bulk.PutMany(held[:])
			}
		}},
	}
}
