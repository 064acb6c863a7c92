package main

import (
	"bytes"
	"fmt"
	"runtime"
	"sync"
	"time"
	"weak"
)

// guest prints what a program could notice of the probe.
func guest() {
	fmt.Println("goroutines", runtime.NumGoroutine())

	use := func(n int) {
		for range n {
			paying.Put(paying.Get())
			typed.Put(typed.Get())
			slices.Put(slices.Get(1024))
		}
	}
	use(1000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	use(10000)
	runtime.ReadMemStats(&after)
	fmt.Println("allocations a use", (after.Mallocs-before.Mallocs)/10000)

	p, b := new(sync.Pool), new(bytes.Buffer)
	p.Put(b)
	pool, value := weak.Make(p), weak.Make(b)
	runtime.GC()
	runtime.GC()
	fmt.Println("collected", pool.Value() == nil, value.Value() == nil)
}

func inlinedPut(v any) { paying.Put(v) }

// race has a data race, between goroutines that use one pool and share no value.
func race() {
	var p sync.Pool
	shared := 0
	go func() {
		shared++
		p.Get()
	}()
	time.Sleep(100 * time.Millisecond)
	p.Get()
	shared++

	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { cycle(&paying, 1000) })
	}
	wg.Wait()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 1001 {
		inlinedPut(paying.Get())
	}
	if runtime.ReadMemStats(&after); after.Mallocs-before.Mallocs > 1000 {
		panic("the probe allocates")
	}
	time.Sleep(600 * time.Millisecond) // for a save
	runtime.GC()
	runtime.GC()
}
