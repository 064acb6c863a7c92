package measure

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"
)

var brief = Effort{Rounds: 3, Loop: time.Millisecond}

// demo returns an experiment of one trial, in which each Impl calls run.
func demo(procs int, run func(Impl, *Meter)) *Experiment {
	t := &Trial{Params: "size=8", Procs: procs}
	for _, impl := range []Impl{None, Sync, Repool} {
		t.Entrants = append(t.Entrants, &Entrant{Impl: impl, Run: func(m *Meter) { run(impl, m) }})
	}
	return &Experiment{Benchmark: "Demo", Groups: []*Group{{Trials: []*Trial{t}}}}
}

func unwatched(int, int) {}

func TestRunInterleavesInEveryOrder(t *testing.T) {
	var order []Impl
	procs := runtime.GOMAXPROCS(0)
	e := demo(procs+1, func(impl Impl, _ *Meter) {
		order = append(order, impl)
		if got := runtime.GOMAXPROCS(0); got != procs+1 {
			t.Errorf("GOMAXPROCS is %d in a trial that wants %d", got, procs+1)
		}
	})
	if err := Run(t.Context(), e, brief, unwatched); err != nil {
		t.Fatal(err)
	}
	for round := range slices.Chunk(order, 3) {
		if slices.Sort(round); !slices.Equal(round, []Impl{None, Repool, Sync}) {
			t.Errorf("a round ran %v", round)
		}
	}
	orders := map[Impl]bool{}
	for range 1000 {
		var all Impl
		for _, entrant := range e.shuffled() {
			all += entrant.Impl
		}
		orders[all] = true
	}
	if len(order) != 9 || len(orders) != 6 {
		t.Errorf("ran %d samples, want 9; rounds have %d orders, want 6", len(order), len(orders))
	}
	if got := runtime.GOMAXPROCS(0); got != procs {
		t.Errorf("GOMAXPROCS was %d and is left at %d", procs, got)
	}
}

func TestCancelKeepsSamples(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := demo(1, func(Impl, *Meter) {})
	err := Run(ctx, e, brief, func(done, total int) {
		if done == total-2 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || e.Rounds() != 2 {
		t.Errorf("got %d rounds and %v, want 2 and cancellation", e.Rounds(), err)
	}
}

func TestFailureNamesTheEntrant(t *testing.T) {
	e := demo(2, func(impl Impl, m *Meter) {
		if impl == Sync {
			m.Fail(errors.New("broken"))
		}
	})
	const want = "Demo/size=8/impl=sync-2: broken"
	if err := Run(t.Context(), e, brief, unwatched); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestCostsAreForOneOperation(t *testing.T) {
	const workers, ops, size = 3, 100, 4096
	var sink atomic.Pointer[[size]byte]
	m := newMeter(brief)
	m.Parallel(workers, ops, func(_, n int) {
		for range n * ops {
			sink.Store(new([size]byte))
		}
	})
	for metric, want := range map[Metric]float64{Bytes: size, Allocs: 1} {
		if got := m.sample.Values[metric]; got < want || got > 1.25*want {
			t.Errorf("%v %s, want %v", got, metric, want)
		}
	}
}

func TestLoopLeavesOutTheWarmup(t *testing.T) {
	var pool []byte
	m := newMeter(brief)
	m.Loop(1, func(int) {
		if pool == nil {
			pool = make([]byte, 1<<20)
		}
		time.Sleep(brief.Loop)
	})
	if got := m.sample.Values[Bytes]; got >= 1<<20 {
		t.Errorf("%v B/op includes filling the pool", got)
	}
}

func TestLoopRetriesWhileTheHeapGrows(t *testing.T) {
	const retries, growth = 2, 64 << 20
	var held [][]byte
	debug.FreeOSMemory()
	newMeter(Effort{Retries: retries}).Loop(1, func(int) {
		held = append(held, make([]byte, growth))
	})
	if got, want := len(held), 1+retries+1; got != want {
		t.Errorf("%d calls, want %d: a warm-up, the retries and one that is kept", got, want)
	}
}

func TestCollectionsAreCounted(t *testing.T) {
	m := newMeter(brief)
	took, _ := m.measure(1, func() { runtime.GC(); runtime.GC() })
	if got := m.sample.Values[Collections] * took.Seconds(); got < 1.99 || got > 2.01 {
		t.Errorf("%v collections, want 2", got)
	}
	if got := m.sample.Values[GCShare]; got <= 0 || got > 100 {
		t.Errorf("collections took %v%% of the processors", got)
	}
}

func TestWeighHeap(t *testing.T) {
	const size = 8 << 20
	m := newMeter(brief)
	held := make([]byte, size)
	m.WeighHeap()
	runtime.KeepAlive(held)
	m.WeighHeap()
	with, without := m.sample.Timeline[0].Heap, m.sample.Timeline[1].Heap
	if with < size*0.9375 || without > size/16 || m.sample.Values[Held] != float64(without) {
		t.Errorf("weighed %d with %d bytes and %d without; Held is %v", with, size, without, m.sample.Values[Held])
	}
}

func TestResultsReadBack(t *testing.T) {
	e := demo(2, func(_ Impl, m *Meter) {
		m.Once(7, func() {})
		m.Report(Reuse, 12.5)
	})
	if err := Run(t.Context(), e, brief, unwatched); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := WriteResults(&out, Machine{CPU: "Z80"}, []*Experiment{e}); err != nil {
		t.Fatal(err)
	}

	samples := make(map[string]int)
	for r := benchfmt.NewReader(strings.NewReader(out.String()), ""); r.Scan(); {
		result, ok := r.Result().(*benchfmt.Result)
		if !ok {
			t.Fatal(r.Result())
		}
		_, timed := result.Value("sec/op")
		if reuse, _ := result.Value(string(Reuse)); !timed || reuse != 12.5 || result.Iters != 7 || result.GetConfig("cpu") != "Z80" {
			t.Fatalf("misread:\n%s", &out)
		}
		samples[result.Name.String()]++
	}
	if len(samples) != 3 || samples["Demo/size=8/impl=repool-2"] != brief.Rounds {
		t.Errorf("samples by name: %v", samples)
	}
}
