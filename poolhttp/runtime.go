//go:build go1.26

package poolhttp

import (
	"math"
	"runtime/metrics"
)

type runtimeState struct {
	Processors  uint64  `json:"processors"`
	Goroutines  uint64  `json:"goroutines,omitempty"`
	Heap        uint64  `json:"heap_bytes"`
	HeapLive    uint64  `json:"heap_live_bytes"`
	Memory      uint64  `json:"memory_bytes"` // what GOMEMLIMIT bounds
	MemoryLimit *uint64 `json:"memory_limit_bytes"`
	Collections uint64  `json:"gc_cycles"`
	CPU         float64 `json:"gc_cpu_seconds"`
	Pauses      []pause `json:"gc_pauses"`
}

// A pause counts the pauses in one bucket of the runtime's histogram.
type pause struct {
	AtLeast float64 `json:"seconds"`
	Count   uint64  `json:"count"`
}

// readRuntime does without runtime.ReadMemStats, which stops the world.
func readRuntime() runtimeState {
	r := runtimeState{
		Processors:  read("/sched/gomaxprocs:threads").Uint64(),
		Goroutines:  read("/sched/goroutines:goroutines").Uint64(),
		Heap:        read("/memory/classes/heap/objects:bytes").Uint64(),
		HeapLive:    read("/gc/heap/live:bytes").Uint64(),
		Collections: read("/gc/cycles/total:gc-cycles").Uint64(),
		Pauses:      []pause{},
	}
	total, released := readPair("/memory/classes/total:bytes", "/memory/classes/heap/released:bytes")
	r.Memory = total.Uint64() - released.Uint64()

	// Marking on a processor with nothing else to do costs the program nothing.
	cpu, idle := readPair("/cpu/classes/gc/total:cpu-seconds", "/cpu/classes/gc/mark/idle:cpu-seconds")
	r.CPU = cpu.Float64() - idle.Float64()

	if limit := read("/gc/gomemlimit:bytes").Uint64(); limit != math.MaxInt64 {
		r.MemoryLimit = &limit
	}
	pauses := read("/sched/pauses/total/gc:seconds").Float64Histogram()
	for i, count := range pauses.Counts {
		if count > 0 {
			r.Pauses = append(r.Pauses, pause{AtLeast: max(pauses.Buckets[i], 0), Count: count})
		}
	}
	return r
}

func read(name string) metrics.Value {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value
}

// readPair reads two metrics as of one instant.
func readPair(a, b string) (metrics.Value, metrics.Value) {
	samples := []metrics.Sample{{Name: a}, {Name: b}}
	metrics.Read(samples)
	return samples[0].Value, samples[1].Value
}
