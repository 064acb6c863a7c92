package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/bytedance/gopkg/lang/mcache"
	libp2p "github.com/libp2p/go-buffer-pool"
	"google.golang.org/grpc/mem"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/board"
)

func waste(t *board.Table) {
	pool, grpc := new(repool.Slices[byte]), mem.DefaultBufferPool()
	t.Row("", "mean", "worst")
	for _, p := range []struct {
		name     string
		capacity func(n int) int
	}{
		{"mcache", func(n int) int { b := mcache.Malloc(n); defer mcache.Free(b); return cap(b) }},
		{"go-buffer-pool", func(n int) int { b := libp2p.Get(n); defer libp2p.Put(b); return cap(b) }},
		{"grpc", func(n int) int { b := grpc.Get(n); defer grpc.Put(b); return cap(*b) }},
		{"Slices", func(n int) int { b := pool.Get(n); defer pool.Put(b); return cap(b) }},
	} {
		var sum, count, worst float64
		for n := 128; n <= 4<<20; n += 1 + n/1000 {
			ratio := float64(p.capacity(n)) / float64(n)
			sum, count, worst = sum+ratio, count+1, max(worst, ratio)
		}
		t.Row(p.name, fmt.Sprintf("%.2f", sum/count), fmt.Sprintf("%.2f", worst))
	}
}

// A node gives the collector a pointer to follow.
type node struct {
	next *node
	_    [1016]byte
}

var garbageSize = 16 << 10 // a variable, or the garbage would stay on the stack

// grow builds 400 MiB of live data, and makes sixteen times as much garbage.
func grow() {
	var live *node
	for range 400 << 10 {
		live = &node{next: live}
		runtime.KeepAlive(make([]byte, garbageSize))
	}
	runtime.KeepAlive(live)
}

func pressure(t *board.Table) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(512 << 20))
	const rounds = 3
	var cpu, cycles, left [2][]float64
	for range rounds {
		for i, idleMiB := range []int{0, 200} {
			pool := &repool.Slices[byte]{IdleTimeout: -1} // so that only pressure frees it
			for range idleMiB {
				pool.Put(make([]byte, 1<<20))
			}
			runtime.GC()
			cpuBefore, cyclesBefore := collectorWork()
			grow()
			cpuAfter, cyclesAfter := collectorWork()
			cpu[i], cycles[i] = append(cpu[i], cpuAfter-cpuBefore), append(cycles[i], cyclesAfter-cyclesBefore)
			left[i] = append(left[i], float64(pool.Stats().IdleBytes))
			pool.Clear()
		}
	}
	t.Row("", "collector CPU", "collections", "idle at the end")
	for i, name := range []string{"no pool", "Slices"} {
		t.Row(name,
			fmt.Sprintf("%.2f s", board.Quantile(cpu[i], 0.5)),
			fmt.Sprintf("%.0f", board.Quantile(cycles[i], 0.5)),
			board.Bytes(board.Quantile(left[i], 0.5)))
	}
}

func collectorWork() (seconds, cycles float64) {
	return board.Metric("/cpu/classes/gc/total:cpu-seconds"), board.Metric("/gc/cycles/total:gc-cycles")
}
