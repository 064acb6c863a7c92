//go:build go1.26

// Package workload has patterns of use in which values pass between processors.
// They show how many values a pool hides. The tests and the scoreboard share them.
package workload

import (
	"runtime"
	"sync"
	"time"
)

// A Pool is any pool.
type Pool[T any] struct {
	Get func() T
	Put func(T)
}

// A Pattern passes about n values through a pool.
type Pattern[T any] struct {
	Name  string
	InUse int // the most values that it holds at once
	Run   func(p Pool[T], n int)
}

// Patterns lists them all.
func Patterns[T any]() []Pattern[T] {
	return []Pattern[T]{
		{"4 producers and 16 consumers", 4 + 64 + 16, Pipeline[T]},
		{"100 Gets, and a goroutine for each Put", 100, FanOut[T]},
		{"200 goroutines that sleep", 200, Sleepers[T]},
	}
}

// Pipeline has four goroutines Get, and sixteen Put, through a channel of 64.
func Pipeline[T any](p Pool[T], n int) {
	const producers, consumers = 4, 16
	values := make(chan T, 64)
	var producing, consuming sync.WaitGroup
	for range producers {
		producing.Go(func() {
			for range n / producers {
				values <- p.Get()
			}
		})
	}
	for range consumers {
		consuming.Go(func() {
			for v := range values {
				p.Put(v)
			}
		})
	}
	producing.Wait()
	close(values)
	consuming.Wait()
}

// FanOut has one goroutine Get a hundred values, and starts one to Put each.
func FanOut[T any](p Pool[T], n int) {
	var batch [100]T
	var wg sync.WaitGroup
	for range n / len(batch) {
		for i := range batch {
			batch[i] = p.Get()
		}
		for _, v := range &batch {
			wg.Go(func() { p.Put(v) })
		}
		wg.Wait()
	}
}

// Sleepers has 200 goroutines that sleep while they hold a value.
func Sleepers[T any](p Pool[T], n int) {
	const goroutines = 200
	var wg sync.WaitGroup
	for range goroutines {
		wg.Go(func() {
			for range n / goroutines {
				v := p.Get()
				time.Sleep(50 * time.Microsecond)
				p.Put(v)
			}
		})
	}
	wg.Wait()
}

// Alone has a goroutine for each processor pass n values, and hold a number of them at once.
func Alone[T any](p Pool[T], n, atOnce int) {
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			held := make([]T, atOnce)
			for range n / atOnce {
				for i := range held {
					held[i] = p.Get()
				}
				for _, v := range held {
					p.Put(v)
				}
			}
		})
	}
	wg.Wait()
}
