// This file joins package runtime/pprof, which every test imports and no other
// standard package that a program is likely to need. So little is compiled again.

package pprof

import (
	"fmt"
	"internal/runtime/exithook"
	"os"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

// repoolRate is 32 times finer than Go's default, so that a short run has enough samples.
const repoolRate = 16 << 10

var repool struct {
	sync.Mutex
	prefix   string // of this process's files
	finished bool
	skipped  repoolCosts // those of the added heap
}

type repoolCosts struct{ cpu, bytes, collections int64 }

func init() {
	dir, mode := os.Getenv("REPOOL_SUGGEST"), os.Getenv("REPOOL_SUGGEST_MODE")
	if dir == "" {
		return
	}
	repool.prefix = fmt.Sprintf("%s/%d-%d", dir, os.Getpid(), time.Now().UnixNano())
	repoolAddHeap()
	if repoolWatchHeap(); mode != "measure" {
		runtime.MemProfileRate = repoolRate
		repoolStartCPU()
	}
	if mode == "watch" {
		go repoolWatch()
	}
	finish := func() { repoolFinish(mode) }
	exithook.Add(exithook.Hook{F: finish, RunOnFailure: true})
	repoolAwaitStop(finish)
}

// repoolWatch saves now and then, since Ctrl-C runs no exit hook.
func repoolWatch() {
	for range time.Tick(time.Second) {
		repool.Lock()
		if !repool.finished {
			wasOurs := repoolStopCPU()
			if repoolSaveProfile(".pprof"); wasOurs {
				repoolStartCPU()
			}
		}
		repool.Unlock()
	}
}

func repoolFinish(mode string) {
	repool.Lock()
	defer repool.Unlock()
	if repool.finished {
		return
	}
	repool.finished = true
	now, peak := repoolCostsSoFar()
	live, peakLive := repoolLiveHeap()
	if mode != "measure" {
		repoolStopCPU()
		// A profile is as of the last collection. The earlier one still has what
		// the program kept alive, and the later one has all that it allocated.
		if now.collections-repool.skipped.collections > 1 { // before that, it would show garbage as alive
			repoolSaveProfile(".live")
		}
		runtime.GC()
		profiled, _ := repoolCostsSoFar() // the probe's own bytes are then in both, and can be taken out
		now.bytes = profiled.bytes
		repoolSaveProfile(".pprof")
	}
	settings := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(settings)
	repoolSave(".json", func(f *os.File) error {
		_, err := fmt.Fprintf(f, `{"cpu_nanoseconds": %d, "bytes": %d, "collections": %d, "peak_rss_bytes": %d, "live_heap_bytes": %d, "PeakLive": %d, "GOGC": %d, "MemoryLimit": %d}`,
			now.cpu-repool.skipped.cpu, now.bytes-repool.skipped.bytes, now.collections-repool.skipped.collections, peak,
			live, peakLive, int64(settings[0].Value.Uint64()), settings[1].Value.Uint64())
		return err
	})
}

func repoolCostsSoFar() (c repoolCosts, peakRSS int64) {
	var m runtime.MemStats
	cpu, peakRSS := repoolUsage()
	runtime.ReadMemStats(&m)
	return repoolCosts{cpu, int64(m.TotalAlloc), int64(m.NumGC)}, peakRSS
}

func repoolSaveProfile(suffix string) {
	repoolSave(suffix, func(f *os.File) error { return allocsProfile.WriteTo(f, 0) })
}

// repoolSave renames a finished draft, so that a kill never leaves half a file.
func repoolSave(suffix string, write func(*os.File) error) {
	f, err := os.Create(repool.prefix + ".tmp")
	if err == nil {
		err = write(f)
		if closeErr := f.Close(); err == nil {
			err = closeErr
		}
	}
	if err == nil {
		err = os.Rename(f.Name(), repool.prefix+suffix)
	}
	if err != nil {
		println("repool: cannot save the measurements:", err.Error())
	}
}
