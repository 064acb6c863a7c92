//go:build !race

package main

import (
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/otherpool"
)

const limit = 1024 // values

func withMaxIdle() *repool.Pool[*item] { return &repool.Pool[*item]{New: newItem, MaxIdle: limit} }

func withBudget() *repool.Pool[*item] {
	return &repool.Pool[*item]{New: newItem, Size: itemSize, Budget: repool.NewBudget(limit * 128)}
}

func bounded() []entrant {
	std, channel := &sync.Pool{New: newAny}, otherpool.NewChannel(limit, newItem)
	return []entrant{
		{"buffered channel", func(n int) {
			for range n {
				v := channel.Get()
				v.uses++
				channel.Put(v)
			}
		}},
		{"sync.Pool, no limit", func(n int) {
			for range n {
				v := std.Get().(*item)
				v.uses++
				std.Put(v)
			}
		}},
		{"repool.Pool with MaxIdle", getPutOn(withMaxIdle())},
		{"repool.Pool with Budget", getPutOn(withBudget())},
	}
}

func farLimits() []entrant {
	budget := repool.NewBudget(1 << 20)
	return []entrant{
		{"repool.Pool", getPutOn(&repool.Pool[*item]{New: newItem})},
		{"repool, the same with MaxIdle", getPutOn(withMaxIdle())},
		{"repool.Pool with Size", getPutOn(&repool.Pool[*item]{New: newItem, Size: itemSize})},
		{"repool, the same with a Budget", getPutOn(withBudget())},
		{"repool.Slices", slicesOn(new(repool.Slices[byte]))},
		{"repool, the same with a Budget", slicesOn(&repool.Slices[byte]{Budget: budget})},
		{"repool.Buffers", buffersOn(new(repool.Buffers))},
		{"repool, the same with a Budget", buffersOn(&repool.Buffers{Budget: budget})},
	}
}

//go:noinline
func slicesOn(pool *repool.Slices[byte]) func(int) {
	return func(n int) {
		for range n {
			b := pool.Get(1000)
			b[0]++
			pool.Put(b)
		}
	}
}

// reached keeps each pool full, so that one Put in two is dropped. The value that
// is Put twice is never used, and a new one would time the allocator.
func reached() []entrant {
	channel, extra := otherpool.NewChannel(limit, newItem), newItem()
	return []entrant{
		{"buffered channel", func(n int) {
			for range n {
				channel.Put(channel.Get())
				channel.Put(extra)
			}
		}},
		{"repool.Pool with MaxIdle", overfill(withMaxIdle(), extra)},
		{"repool.Pool with Budget", overfill(withBudget(), extra)},
	}
}

//go:noinline
func overfill(pool *repool.Pool[*item], extra *item) func(int) {
	return func(n int) {
		for range n {
			pool.Put(pool.Get())
			pool.Put(extra)
		}
	}
}
