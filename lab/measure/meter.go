package measure

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"time"
)

// A Meter takes one sample. An entrant sets up, calls one of Loop, Parallel and
// Once, and may then Report what only it knows. A remote one calls Charge instead.
type Meter struct {
	ctx          context.Context
	effort       Effort
	firstWeighed time.Time
	baseHeap     int64
	sample       Sample
	err          error
}

func newMeter(effort Effort) *Meter {
	// A sync.Pool's values outlive one collection. Left over from the last
	// sample, they would raise the heap goal and spare this one its collections.
	runtime.GC()
	return &Meter{
		effort:   effort,
		baseHeap: liveHeap(),
		sample:   Sample{Values: make(map[Metric]float64)},
	}
}

// Loop measures body, which must do ops operations n times over. It calls body
// with a growing n until one call lasts long enough, and keeps only that one:
// the others warm the pool and the heap.
func (m *Meter) Loop(ops int, body func(n int)) {
	const mostGrowth = 100 // a very short call predicts little
	body(1)
	finishCollection()
	for n, retries := 1, m.effort.Retries; ; {
		took, cold := m.measure(n*ops, func() { body(n) })
		switch {
		case took < m.effort.Loop*3/4:
			growth := min(float64(m.effort.Loop)/float64(took), mostGrowth)
			n = max(n+1, int(float64(n)*growth))
		case cold && retries > 0:
			retries--
		default:
			return
		}
	}
}

// Parallel is Loop with body running on several goroutines at once. As with
// testing's RunParallel, time is the wall clock's over all their operations.
func (m *Meter) Parallel(workers, ops int, body func(worker, n int)) {
	m.Loop(workers*ops, func(n int) {
		var wg sync.WaitGroup
		for worker := range workers {
			wg.Go(func() { body(worker, n) })
		}
		wg.Wait()
	})
}

// Once measures one call of body, which does ops operations.
func (m *Meter) Once(ops int, body func()) {
	m.measure(ops, body)
}

// measure is Once. The call was cold if the heap grew so much that page faults
// may have taken a twentieth of the time. They can make allocation five times
// as dear as it is in a program that has been running for a while.
func (m *Meter) measure(ops int, body func()) (took time.Duration, cold bool) {
	before := ReadUsage()
	start := time.Now()
	body()
	took = max(time.Since(start), 1) // a coarse clock may not have ticked
	after := ReadUsage()
	m.Charge(ops, took, before, after)

	const faultTimePerByte = time.Nanosecond // 4 µs a page, as in a virtual machine
	return took, time.Duration(after.Mapped-before.Mapped)*faultTimePerByte > took/20
}

// Charge reports what ops operations cost a process, given its usage around them.
func (m *Meter) Charge(ops int, took time.Duration, before, after Usage) {
	gcShare := (after.GCSeconds - before.GCSeconds) / (took.Seconds() * float64(after.Procs))
	m.sample.Ops = ops
	perOp := func(total uint64) float64 { return float64(total) / float64(ops) }
	m.Report(Time, perOp(uint64(took)))
	m.Report(Bytes, perOp(after.Bytes-before.Bytes))
	m.Report(Allocs, perOp(after.Allocs-before.Allocs))
	m.Report(GCPause, perOp(after.PauseNs-before.PauseNs))
	m.Report(Collections, float64(after.Collections-before.Collections)/took.Seconds())
	// A collection is billed when it ends, perhaps for time before the start.
	m.Report(GCShare, 100*min(gcShare, 1))
}

// Context ends when the run is interrupted. A long sample should heed it.
func (m *Meter) Context() context.Context {
	return m.ctx
}

// Script returns how long a sample that follows the clock should last.
func (m *Meter) Script() time.Duration {
	return m.effort.Script
}

// Report sets a value of the sample.
func (m *Meter) Report(metric Metric, value float64) {
	m.sample.Values[metric] = value
}

// ReportLatencies sorts latencies and reports their percentiles. It also replaces
// Time, which at a fixed rate says only what the rate was, with their mean.
func (m *Meter) ReportLatencies(latencies []time.Duration) {
	slices.Sort(latencies)
	var sum time.Duration
	for _, l := range latencies {
		sum += l
	}
	n := len(latencies)
	m.Report(Time, float64(sum)/float64(n))
	m.Report(P50, float64(latencies[n*50/100]))
	m.Report(P90, float64(latencies[n*90/100]))
	m.Report(P99, float64(latencies[n*99/100]))
}

// Fail ends the experiment with err, once the entrant returns.
func (m *Meter) Fail(err error) {
	m.err = err
}

// WeighHeap forces a collection, and adds to the timeline how much more is live
// than when the sample began. The last weighing is reported as Held.
func (m *Meter) WeighHeap() {
	heap := max(liveHeap()-m.baseHeap, 0)
	now := time.Now()
	if m.sample.Timeline == nil {
		m.firstWeighed = now
	}
	m.sample.Timeline = append(m.sample.Timeline, Moment{now.Sub(m.firstWeighed), heap})
	m.Report(Held, float64(heap))
}

// finishCollection waits for a collection that is under way, and starts none.
// One set off by filling a pool would linger, since a warm pool allocates
// nothing and so does not help it along, and would slow every pointer write.
func finishCollection() {
	debug.SetGCPercent(debug.SetGCPercent(-1))
}

func liveHeap() int64 {
	runtime.GC()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return int64(live[0].Value.Uint64())
}
