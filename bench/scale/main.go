// Scale measures how repool's time and bookkeeping grow with the number of pools,
// of idle values and of processors, and what its stops of the world cost.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

const otherStops = "/sched/pauses/total/other:seconds"

const method = `These are single runs. An unused pool costs no heap. A processor has deep stacks once it has held more than 15 pointers.
Only [a pool with an Evict](promises.md#edges) stops the world.`

func main() {
	scoreboard.Part{Name: "Scale", Method: method, Sections: []scoreboard.Section{
		{Name: "A new pool, with one Get and Put", Run: firstUse},
		{Name: "Pools, named and under one Budget; for each pool", Run: pools},
		{Name: "Idle values in one pool; for each value", Run: values},
		{Name: "Processors; for each processor, except Get and Put", Run: processors},
		{Name: "A pool for each request, whose values point back to it", Run: throwaway},
		{Name: "Stops of the world", Run: stops},
		{Name: "Size of a binary, with its debug information", Run: binaries},
	}}.Main()
}

type item struct{ owner *repool.Pool[*item] }

func newItem() *item { return new(item) }

// each returns the time that f takes, divided by n.
func each(n int, f func()) string {
	start := time.Now()
	f()
	return fmt.Sprintf("%.1f ns", float64(time.Since(start))/float64(n))
}

// ageing waits for the pools to empty, and returns the processor time that the
// program spent meanwhile, divided by n.
func ageing(n int, timeout time.Duration, idle func() int) string {
	const userTime = "/cpu/classes/user:cpu-seconds"
	runtime.GC() // brings the metric up to date
	before := scoreboard.Metric(userTime)
	time.Sleep(2 * timeout)
	runtime.GC()
	spent := scoreboard.Metric(userTime) - before
	if left := idle(); left > 0 {
		return fmt.Sprintf("%d are left", left)
	}
	return fmt.Sprintf("%.1f ns", spent*1e9/float64(n))
}

func firstUse(t *scoreboard.Table) {
	v := newItem()
	t.Row("pool", "time", "allocations")
	row := func(name string, use func()) {
		const n = 10_000
		var allocations float64
		took := each(n, func() { allocations = testing.AllocsPerRun(n, use) })
		t.Row(name, took, fmt.Sprint(allocations))
		settle()
	}
	row("sync.Pool", func() { p := new(sync.Pool); p.Get(); p.Put(v) })
	row("repool.Pool", func() { p := new(repool.Pool[*item]); p.Get(); p.Put(v) })
}

func pools(t *scoreboard.Table) {
	const timeout = time.Second
	t.Row("pools", "first use", "heap", "All", "ageing")
	for _, n := range []int{1000, 10_000} {
		budget, all := repool.NewBudget(1<<30), make([]repool.Pool[*item], n)
		before := scoreboard.Live()
		use := each(n, func() {
			for i := range all {
				p := &all[i]
				p.Name, p.Budget, p.IdleTimeout = "scale", budget, timeout
				p.New, p.Size = newItem, func(*item) int { return 8 }
				p.Put(p.Get())
			}
		})
		heap := unit.Size((scoreboard.Live() - before) / float64(n))
		t.Row(fmt.Sprint(n), use, heap, each(n, func() { repool.All() }), ageing(n, timeout, func() int { return int(budget.Used()) }))
		runtime.KeepAlive(all)
		settle()
	}
}

func values(t *scoreboard.Table) {
	const timeout = 500 * time.Millisecond
	t.Row("values", "first Put", "heap", "Get then Put", "ageing", "heap left in all")
	for _, n := range []int{100_000, 1_000_000} {
		p, items := &repool.Pool[*item]{IdleTimeout: timeout}, make([]item, n)
		before := scoreboard.Live()
		putAll := func() {
			for i := range items {
				p.Put(&items[i])
			}
		}
		put := each(n, putAll)
		heap := fmt.Sprintf("%.1f B", (scoreboard.Live()-before)/float64(n))
		cycle := each(n, func() {
			for range n {
				p.Get()
			}
			putAll()
		})
		t.Row(fmt.Sprint(n), put, heap, cycle, ageing(n, timeout, func() int { return p.Stats().Idle }), unit.Size(scoreboard.Live()-before))
		runtime.KeepAlive([]any{p, items})
	}
}

// onEveryProcessor runs f once on each processor, unless it is preempted midway.
func onEveryProcessor(f func()) {
	done := make([]atomic.Bool, runtime.GOMAXPROCS(0))
	var started atomic.Int32
	var wg sync.WaitGroup
	for range done {
		wg.Go(func() {
			for int(started.Load()) < len(done) { // spinning keeps this processor from taking another's turn
				id := proc.Pin()
				proc.Unpin(id)
				if !done[id].Swap(true) {
					f()
					started.Add(1)
				}
			}
		})
	}
	wg.Wait()
}

func processors(t *scoreboard.Table) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	t.Row("GOMAXPROCS", "heap, light use", "heap, deep stacks", "Get and Put", "a miss", "Stats")
	for _, procs := range []int{6, 64} {
		runtime.GOMAXPROCS(procs)
		p, items := &repool.Pool[*item]{IdleTimeout: -1}, make([]item, 201*procs)
		var next atomic.Int32
		onEveryProcessor(func() {}) // starts the threads
		before := scoreboard.Live()
		heapAfter := func(depth int) string {
			onEveryProcessor(func() {
				for range depth {
					p.Put(&items[next.Add(1)-1])
				}
			})
			return unit.Size((scoreboard.Live() - before) / float64(procs))
		}
		light, deep := heapAfter(1), heapAfter(200)

		const count = 200_000
		p.Clear()
		p = &repool.Pool[*item]{New: newItem, IdleTimeout: -1}
		getPut := each(procs*10*count, func() {
			var wg sync.WaitGroup
			for range procs {
				wg.Go(func() {
					for range 10 * count {
						p.Put(p.Get())
					}
				})
			}
			wg.Wait()
		})
		p.Clear()
		miss := each(count*procs, func() {
			for range count {
				p.TryGet()
			}
		})
		stats := each(1000*procs, func() {
			for range 1000 {
				p.Stats()
			}
		})
		t.Row(fmt.Sprint(procs), light, deep, getPut, miss, stats)
	}
}

func throwaway(t *scoreboard.Table) {
	t.Row("requests", "time for each", "heap left in all", "stops of the world")
	for _, n := range []int{20_000, 200_000} {
		settle()
		before, stopsBefore := scoreboard.Live(), scoreboard.Metric(otherStops)
		took := each(n, func() {
			for range n {
				p := &repool.Pool[*item]{Name: "request"}
				p.New = func() *item { return &item{p} }
				for range 10 {
					p.Put(p.Get())
				}
			}
		})
		settle()
		t.Row(fmt.Sprint(n), took, unit.Size(scoreboard.Live()-before), fmt.Sprint(scoreboard.Metric(otherStops)-stopsBefore))
	}
}

// settle lets the cleanups of collected pools run.
func settle() {
	for range 3 {
		runtime.GC()
		time.Sleep(100 * time.Millisecond)
	}
}

// stops times the Clear of pools with an Evict that were busy on every processor. Ageing makes
// the same stop, but only if nothing has been collected for an IdleTimeout.
func stops(t *scoreboard.Table) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	t.Row("GOMAXPROCS", "stops in 20 Clears", "median Clear", "P90")
	for _, procs := range []int{2, 64} {
		runtime.GOMAXPROCS(procs)
		p, before := &repool.Pool[*item]{New: newItem, Evict: func(*item) {}}, scoreboard.Metric(otherStops)
		var took []float64
		for range 20 {
			onEveryProcessor(func() {
				for range 5000 {
					p.Put(p.Get())
				}
			})
			start := time.Now()
			p.Clear()
			took = append(took, float64(time.Since(start))/1000)
		}
		t.Row(fmt.Sprint(procs), fmt.Sprint(scoreboard.Metric(otherStops)-before),
			fmt.Sprintf("%.0f µs", stats.Median(took)), fmt.Sprintf("%.0f µs", stats.Quantile(took, 0.9)))
	}
}
