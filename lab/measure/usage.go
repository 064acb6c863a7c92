package measure

import (
	"runtime"
	"runtime/metrics"
)

// Usage is what a process has asked of Go's allocator and collector so far.
type Usage struct {
	Bytes, Allocs uint64
	Collections   uint32
	PauseNs       uint64
	GCSeconds     float64
	Mapped        int64 // bytes of heap that the system has been asked to back
	Procs         int
}

// ReadUsage returns the Usage of this process. It stops the world, and is not
// for concurrent use.
func ReadUsage() Usage {
	gc := gcSeconds()
	var s runtime.MemStats
	runtime.ReadMemStats(&s)
	return Usage{
		Bytes:       s.TotalAlloc,
		Allocs:      s.Mallocs,
		Collections: s.NumGC,
		PauseNs:     s.PauseTotalNs,
		GCSeconds:   gc,
		Mapped:      int64(s.HeapSys - s.HeapReleased),
		Procs:       runtime.GOMAXPROCS(0),
	}
}

// gcClasses is made once, or each reading would count as an allocation.
var gcClasses = []metrics.Sample{
	{Name: "/cpu/classes/gc/mark/assist:cpu-seconds"},
	{Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"},
	{Name: "/cpu/classes/gc/pause:cpu-seconds"},
}

// gcSeconds returns the processor time that collections have taken from the
// program. Marking on an idle processor takes none.
func gcSeconds() float64 {
	metrics.Read(gcClasses)
	var sum float64
	for _, c := range gcClasses {
		sum += c.Value.Float64()
	}
	return sum
}
