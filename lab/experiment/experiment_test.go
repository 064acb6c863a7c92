package experiment

import (
	"bytes"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/repool-go/repool/lab/measure"
)

// These tests check what the workloads allocate and hold, never their speed.

var once = measure.Effort{Rounds: 1, Loop: time.Millisecond, Script: 20 * time.Millisecond}

// run measures the trials of e that keep accepts.
func run(t *testing.T, e *measure.Experiment, keep func(*measure.Trial) bool) *measure.Experiment {
	t.Helper()
	for _, g := range e.Groups {
		g.Trials = slices.DeleteFunc(g.Trials, func(t *measure.Trial) bool { return !keep(t) })
	}
	if err := measure.Run(t.Context(), e, once, func(int, int) {}); err != nil {
		t.Fatal(err)
	}
	return e
}

func all(*measure.Trial) bool { return true }

func upTo(x float64) func(*measure.Trial) bool {
	return func(t *measure.Trial) bool { return t.X <= x }
}

func value(t *measure.Trial, impl measure.Impl, m measure.Metric) float64 {
	return t.Entrant(impl).Values(m)[0]
}

// An allocation that the compiler removed, or a pool that is not put back to,
// would make a nonsense of every comparison.
func TestOnlyNoPoolAllocatesEachValue(t *testing.T) {
	tests := []struct {
		e     *measure.Experiment
		keep  func(*measure.Trial) bool
		bytes func(*measure.Trial) float64
	}{
		{Sizes(1), upTo(1024), func(t *measure.Trial) float64 { return t.X }},
		{JSON(2), all, func(*measure.Trial) float64 { return 1024 }},
		{Buffer(2), all, func(*measure.Trial) float64 { return bufferBytes }},
		{Replies(2), upTo(8), func(*measure.Trial) float64 { return 60 << 10 }},
		{Gzip(2), upTo(0), func(*measure.Trial) float64 { return 500 << 10 }},
		{Contention(2), upTo(100), func(*measure.Trial) float64 { return 128 }},
		{GC(2), all, func(t *measure.Trial) float64 {
			if t.Params == "value=word" {
				return words * float64(reflect.TypeFor[word]().Size())
			}
			return workingSet * float64(len(page{}))
		}},
	}
	for _, tt := range tests {
		for trial, entrant := range run(t, tt.e, tt.keep).Entrants() {
			got, values := value(trial, entrant.Impl, measure.Bytes), tt.bytes(trial)
			// sync.Pool is left out: under the race detector it drops values at random.
			if entrant.Impl == measure.None && got < values || entrant.Impl == measure.Repool && got >= values {
				t.Errorf("%s/%s/%s: %v B/op, for values of %v", tt.e.Name(), trial.Params, entrant.Impl, got, values)
			}
		}
	}
}

func TestSizesBoundsMemory(t *testing.T) {
	for _, trial := range Sizes(64).Group("parallel").Trials {
		if live := int(trial.X) * 1000 * trial.Procs; live > mostLive || trial.Procs < 2 {
			t.Errorf("%s holds %d bytes on %d processors", trial.Label, live, trial.Procs)
		}
	}
}

func TestNeighboursAreSideBySide(t *testing.T) {
	for _, size := range []int{16, 64, 128} {
		next := neighbours{size: size}.maker()
		first, second := reflect.ValueOf(next()).Pointer(), reflect.ValueOf(next()).Pointer()
		if first%128 != 0 || int(second-first) != size {
			t.Errorf("values of %d bytes lie at %#x and %#x", size, first, second)
		}
	}
}

func TestPinningWeighsTheBurst(t *testing.T) {
	trials := run(t, Pinning(2), all).Groups[0].Trials
	plain, capped := trials[0], trials[1]
	afterBurst := func(t *measure.Trial, impl measure.Impl) int64 { return t.Entrant(impl).Samples[0].Timeline[0].Heap }
	if got := afterBurst(plain, measure.Sync); got < largeRequest {
		t.Errorf("sync.Pool holds only %d bytes after the burst", got)
	}
	if got := max(afterBurst(plain, measure.None), afterBurst(capped, measure.Sync)); got > largeRequest/2 {
		t.Errorf("%d bytes are held with no pool, or with a cap", got)
	}
	if got := value(capped, measure.Sync, measure.Bytes); got < largeRequest {
		t.Errorf("with a cap, a large request allocates only %v bytes", got)
	}
}

func TestRepliesWeighsWhatBuffersKeep(t *testing.T) {
	trial := run(t, Replies(2), upTo(8)).Groups[0].Trials[0]
	if got := value(trial, measure.Repool, measure.Held); got < 3<<20 || got > 8<<20 {
		t.Errorf("poolio holds %v bytes, for replies of up to 3 MiB that seldom meet", got)
	}
}

func TestSaturationFollowsTheLimit(t *testing.T) {
	trials := run(t, Saturation(1), all).Groups[0].Trials
	if got := value(trials[0], measure.None, measure.Reuse); got != 0 {
		t.Errorf("no pool reuses %v%%", got)
	}
	lower := 0.0
	for _, trial := range trials[1:] {
		reuse := value(trial, measure.Repool, measure.Reuse)
		if reuse <= lower || reuse > 100 {
			t.Errorf("MaxIdle %s reuses %v%%, and the limit before it %v%%", trial.Label, reuse, lower)
		}
		lower = reuse
	}
}

func TestHTTP(t *testing.T) {
	for trial, entrant := range run(t, HTTP(2), upTo(16)).Entrants() {
		v := entrant.Samples[0].Values
		if reused := v[measure.Reuse] > 0; reused != (entrant.Impl != measure.None) {
			t.Errorf("%s/%s reuses %v%%", trial.Params, entrant.Impl, v[measure.Reuse])
		}
		if v[measure.P50] <= 0 || v[measure.P50] > v[measure.P90] || v[measure.P90] > v[measure.P99] {
			t.Errorf("%s/%s has percentiles out of order: %v", trial.Params, entrant.Impl, v)
		}
	}
}

// loadOnce measures a handler under load.
func loadOnce(t *testing.T, handler http.HandlerFunc) (*measure.Entrant, error) {
	entrants := only(measure.None, func(m *measure.Meter) { load(m, func() int64 { return 0 }, handler) })
	e := &measure.Experiment{Benchmark: "Load", Groups: []*measure.Group{{Trials: []*measure.Trial{{Procs: 2, Entrants: entrants}}}}}
	return entrants[0], measure.Run(t.Context(), e, once, func(int, int) {})
}

func TestLoadChecksResponses(t *testing.T) {
	var requests atomic.Int64
	_, err := loadOnce(t, func(w http.ResponseWriter, r *http.Request) {
		buf := new(bytes.Buffer)
		if requests.Add(1) == 3*connections {
			buf.WriteString("left over")
		}
		respond(w, r, buf)
	})
	if err == nil || !strings.Contains(err.Error(), "left over") {
		t.Errorf("got %v, want an error that shows the wrong body", err)
	}
}

func TestStallCountsAgainstEveryRequestItHoldsUp(t *testing.T) {
	stall := 5 * once.Script
	var requests atomic.Int64
	var stalled sync.Once
	entrant, err := loadOnce(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > connections { // past the greetings
			stalled.Do(func() { time.Sleep(stall) })
		}
		respond(w, r, new(bytes.Buffer))
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := time.Duration(entrant.Values(measure.P50)[0]); got < stall-once.Script {
		t.Errorf("P50 is %v, though every request was due during a stall of %v", got, stall)
	}
}
