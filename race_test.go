//go:build go1.26 && race

package repool

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/proc/proctest"
)

// racers each hand one value from a first owner to a second, with no
// synchronisation but the pool's. after is what the first does past its Put.
var racers = map[string]func(after func(*byte)){
	"shelf":   func(after func(*byte)) { racePool(0, after) },
	"shared":  func(after func(*byte)) { racePool(3, after) },
	"private": func(after func(*byte)) { racePool(2*hotPuts, after) },
	"slices": func(after func(*byte)) {
		var s Slices[byte]
		handOver(2*hotPuts, func() []byte { return s.Get(64) }, s.Put, after)
	},
}

func racePool(warmUp int, after func(*byte)) {
	p := &Pool[[]byte]{New: func() []byte { return make([]byte, 64) }}
	handOver(warmUp, p.Get, p.Put, after)
}

func handOver(warmUp int, get func() []byte, put func([]byte), after func(*byte)) {
	for range warmUp { // with two, so that a private stack has room for both
		a, b := get(), get()
		put(a)
		put(b)
	}
	first := get()
	var wg sync.WaitGroup
	wg.Go(func() {
		first[0]++
		put(first)
		after(&first[0])
		if warmUp > 0 { // more use of the pool must not hide the race
			put(make([]byte, 64))
			get()
		}
	})
	wg.Go(func() {
		for {
			time.Sleep(10 * time.Millisecond) // orders nothing, as the detector sees it
			if second := get(); &second[0] == &first[0] {
				second[0]++
				return
			}
		}
	})
	wg.Wait()
}

func TestRaceDetectorSeesTheHandOver(t *testing.T) {
	proctest.SetProcs(t, 1)
	eager(t)
	for _, racer := range racers {
		racer(func(*byte) {})
	}
}

// All slots of no size have one address, in every pool.
func TestRaceDetectorSeesTheHandOverOfNothing(t *testing.T) {
	proctest.SetProcs(t, 1)
	var tokens, other Pool[struct{}]
	for _, p := range []*Pool[struct{}]{&tokens, &other} {
		for range 3 { // until Put takes no lock
			p.Put(p.Get())
		}
		p.Get()
	}
	guarded := 0
	var wg sync.WaitGroup
	wg.Go(func() {
		guarded++
		tokens.Put(struct{}{})
	})
	wg.Go(func() {
		for !tokens.started().CacheOf(0).MayHaveValues() { // orders nothing
			runtime.Gosched()
		}
		other.Put(struct{}{})
		tokens.Get()
		guarded++
	})
	wg.Wait()
}

func TestRaceDetectorReportsUseAfterPut(t *testing.T) {
	const variable = "REPOOL_TEST_RACER"
	if racer := racers[os.Getenv(variable)]; racer != nil {
		proctest.SetProcs(t, 1)
		eager(t)
		racer(useAfterPut)
		return
	}
	for name := range racers {
		if !proc.Native && name != "shelf" {
			continue // this build's locks order all users of a stack
		}
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+name, "GORACE=atexit_sleep_ms=0")
		out, err := child.CombinedOutput()
		if err == nil || !strings.Contains(string(out), "DATA RACE") || !strings.Contains(string(out), "useAfterPut") {
			t.Errorf("%s: the race was not reported (%v):\n%s", name, err, out)
		}
	}
}

//go:noinline
func useAfterPut(b *byte) { *b++ }
