//go:build go1.26

package repool

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func heapMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// The test has a process of its own, so that the heap is all the burst's.
func TestReleaseToOS(t *testing.T) {
	const variable, burst, size = "REPOOL_TEST_BURST", 64, 1 << 20
	bursts := map[string]func() (keep any){
		"aged": func() any {
			s := &Slices[byte]{IdleTimeout: time.Second}
			for range burst {
				defer s.Put(s.Get(size))
			}
			return s
		},
		"dropped": func() any {
			s := &Slices[byte]{Budget: NewBudget(size)}
			for range burst {
				defer s.Put(s.Get(size))
			}
			return s
		},
		"of no Size": func() any {
			p := &Pool[[]byte]{New: func() []byte { return make([]byte, size) }, IdleTimeout: time.Second}
			batches(p, burst, burst)
			return p
		},
	}
	if run := bursts[os.Getenv(variable)]; run != nil {
		debug.SetGCPercent(-1)
		ReleaseToOS(true)
		defer runtime.KeepAlive(run())
		for heapMetric("/memory/classes/heap/released:bytes") < burst*size*3/4 {
			time.Sleep(10 * time.Millisecond)
		}
		if n := heapMetric("/gc/cycles/total:gc-cycles"); n == 0 {
			t.Error("the memory was never in use")
		}
		return
	}
	if testing.Short() {
		t.Skip("starts processes, and waits for real time")
	}
	for name := range bursts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			child := exec.Command(os.Args[0], "-test.run=^TestReleaseToOS$", "-test.timeout=1m")
			child.Env = append(os.Environ(), variable+"="+name)
			if out, err := child.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
