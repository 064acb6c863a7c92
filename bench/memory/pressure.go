package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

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

func pressure(t *scoreboard.Table) {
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
	t.Row("pool", "collector CPU", "collections", "idle at the end")
	for i, name := range []string{"no pool", "repool.Slices"} {
		t.Row(name,
			fmt.Sprintf("%.2f s", stats.Median(cpu[i])),
			fmt.Sprintf("%.0f", stats.Median(cycles[i])),
			unit.Size(stats.Median(left[i])))
	}
}

func collectorWork() (seconds, cycles float64) {
	return scoreboard.Metric("/cpu/classes/gc/total:cpu-seconds"), scoreboard.Metric("/gc/cycles/total:gc-cycles")
}
