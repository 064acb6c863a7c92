//go:build go1.26

package repool

import (
	"math"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/shelf"
)

func TestAgeingKeepsTheWorkingSet(t *testing.T) {
	eager(t)
	proctest.SetProcs(t, 1)
	for _, working := range []int{0, 1, 5, 300} {
		p := &Pool[*item]{New: newItem, IdleTimeout: driven}
		cycle(p, 1000)
		for period := range 12 {
			want := 1000
			if period > shelf.Periods {
				want = working
			}
			if idle := p.Stats().Idle; idle != want {
				t.Fatalf("with %d in use, %d are idle after %d periods; want %d", working, idle, period, want)
			}
			for range 2 * hotPuts / max(working, 1) {
				held := items(working)
				for i := range held {
					held[i] = p.Get()
				}
				for _, v := range held {
					p.Put(v)
				}
			}
			tick(1)
		}
		if made := p.Stats().Made; made != 1000 {
			t.Errorf("with %d in use, %d were made again", working, made-1000)
		}
	}
}

func TestAgeingStopsTheWorldOnceAndOnlyForEvict(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	tick(2 * shelf.Periods) // other tests' pools
	for _, c := range []struct {
		evict, collect bool
		stops          uint64
	}{{true, false, 1}, {true, true, 0}, {false, false, 0}, {false, true, 0}} {
		pools := make([]*Pool[*item], 5)
		for i := range pools {
			if pools[i] = (&Pool[*item]{New: newItem, IdleTimeout: driven}); c.evict {
				pools[i].Evict = func(*item) {}
			}
			strand(t, watch(t, pools[i]), 3)
		}
		before := proctest.Stops()
		tick(shelf.Periods)
		if c.collect {
			runtime.GC()
		}
		if idle := pools[0].Stats().Idle; idle != 3 {
			t.Errorf("%+v: %d values are left before their time is up", c, idle)
		}
		tick(1)
		if stops := proctest.Stops() - before; stops != c.stops {
			t.Errorf("%+v: %d stops", c, stops)
		}
		for _, p := range pools {
			s := p.Stats()
			if wantBalance(t, s); s.Idle != 0 {
				t.Errorf("%+v: values stay on a departed processor: %+v", c, s)
			}
		}
	}
}

func TestLightlyUsedPoolsNeverStopTheWorld(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	tick(2 * shelf.Periods) // other tests' pools
	before := proctest.Stops()
	for i := range 100 {
		p := &Pool[*item]{New: newItem, Evict: func(*item) {}, IdleTimeout: driven}
		cycle(p, 100)
		p.Put(p.Get())
		if i%2 == 0 {
			p.Clear()
		}
	}
	tick(2 * shelf.Periods)
	if stops := proctest.Stops() - before; stops != 0 {
		t.Errorf("%d stops", stops)
	}
}

func TestEmptyPoolsSleep(t *testing.T) {
	p := &Pool[*item]{New: newItem, IdleTimeout: 500 * time.Hour}
	for range 2 {
		cycle(p, 1000)
		for range shelf.Periods + 1 {
			if !clock.Tick(engine.PeriodOf(p.IdleTimeout)) {
				t.Fatal("no timer is set")
			}
		}
		if s := p.Stats(); s.Idle != 0 || clock.Tick(engine.PeriodOf(p.IdleTimeout)) {
			t.Fatalf("a timer is still set for %+v", s)
		}
	}
}

func TestNegativeTimeoutSetsNoTimer(t *testing.T) {
	p := &Pool[*item]{IdleTimeout: -1}
	p.Put(newItem())
	runtime.GC()
	if clock.Tick(p.started().Group().Clock.Period) {
		t.Error("the pool ages")
	}
	if got := engine.PeriodOf(0) * shelf.Periods; got != 5*time.Second {
		t.Errorf("the default timeout is %v", got)
	}
}

func TestBlockedEvictHoldsUpOnlyItsOwnPool(t *testing.T) {
	release := make(chan struct{})
	var entered atomic.Int32
	blocked := &Pool[*item]{IdleTimeout: driven, Evict: func(*item) { entered.Add(1); <-release }}
	other := &Pool[*item]{IdleTimeout: driven}
	for round := range 2 {
		blocked.Put(newItem())
		other.Put(newItem())
		tick(shelf.Periods + 1)
		if other.Stats().Idle != 0 || blocked.Stats().Idle != round {
			t.Fatalf("round %d: %+v\n%+v", round, blocked.Stats(), other.Stats())
		}
	}
	close(release)
	watch(t, blocked)
	tick(shelf.Periods + 2)
	if n := entered.Load(); n != 2 {
		t.Errorf("Evict ran %d times", n)
	}
}

func TestClearTakesOverTheBacklog(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	var runs atomic.Int32
	p := &Pool[*item]{IdleTimeout: driven, Evict: func(*item) {
		if runs.Add(1) == 1 {
			close(entered)
			<-release
		}
	}}
	p.PutMany(items(20))
	tick(shelf.Periods + 1)
	<-entered
	if p.Clear(); runs.Load() != 20 {
		t.Errorf("Evict has run %d times", runs.Load())
	}
}

func TestTheRealClockAgesPools(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // it takes no collection
	evicted := make(chan time.Time, 1)
	p := &Pool[*item]{IdleTimeout: 20 * time.Millisecond, Evict: func(*item) { evicted <- time.Now() }}
	start := time.Now()
	p.Put(newItem())
	select {
	case at := <-evicted:
		if at.Sub(start) < p.IdleTimeout {
			t.Errorf("evicted after %v", at.Sub(start))
		}
	case <-time.After(30 * time.Second):
		t.Error("never evicted")
	}
}

func TestPoolFirstUsedInABubble(t *testing.T) {
	var evicted atomic.Int32
	p := &Pool[*item]{New: newItem, IdleTimeout: 24 * time.Millisecond, Evict: func(*item) { evicted.Add(1) }}
	for range 2 {
		synctest.Test(t, func(*testing.T) { heat(p) })
	}
	eventually(t, "its values age on real time", func() bool { return uint64(evicted.Load()) == p.Stats().Made })
}

func TestABubblesClockAgesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &Pool[*item]{IdleTimeout: 3 * time.Hour}
		p.Put(newItem())
		time.Sleep(10 * p.IdleTimeout)
		wantCounts(t, p.Stats(), counts{Puts: 1, Idle: 1})
	})
}

func TestPressureSparesTheWorkingSet(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: -1}
	cycle(p, 1000)
	for range 5 {
		p.started().Shed()
		cycle(p, 30)
		heat(p)
		runtime.GC()
	}
	if s := p.Stats(); s.Idle != 30 || s.Made != 1000 {
		t.Errorf("with 30 in use: %+v", s)
	}
}

func TestPoolsYieldToTheMemoryLimit(t *testing.T) {
	s := &Slices[byte]{IdleTimeout: -1}
	for range 64 {
		s.Put(make([]byte, 1<<20))
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt32))
	for range 3 {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	if idle := s.Stats().Idle; idle != 64 {
		t.Fatalf("far from the limit, %d of 64 are left", idle)
	}
	debug.SetMemoryLimit(80 << 20)
	eventually(t, "the pool sheds", func() bool { return s.Stats().Idle == 0 })
}

func TestPoolsYieldThoughFinalizersAndCleanupsAreBlocked(t *testing.T) {
	proctest.SetProcs(t, 1)
	var blocked atomic.Int32
	release := make(chan struct{})
	defer close(release)
	block := func() { blocked.Add(1); <-release }
	runtime.SetFinalizer(new([64]byte), func(*[64]byte) { block() })
	for range 100 { // there may be several goroutines for these
		runtime.AddCleanup(new([64]byte), func(int) { block() }, 0)
	}
	eventually(t, "both block", func() bool { return blocked.Load() >= 2 })

	s := &Slices[byte]{IdleTimeout: -1}
	for range 64 {
		s.Put(make([]byte, 1<<20))
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(80 << 20))
	eventually(t, "the pool sheds", func() bool { return s.Stats().Idle == 0 })
}

func TestPutDuringTheLastPeriodKeepsThePoolAwake(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	p.Put(newItem())
	p.Clear()
	e := p.started()
	done := make(chan struct{})
	e.CacheOf(1).Inspect(func(cache.View[*item]) { // ageing finds the first cache empty, and waits here
		go func() { e.Age(); close(done) }()
		for e.Periods() == 0 {
			runtime.Gosched()
		}
		p.Put(newItem())
	})
	<-done

	tick(shelf.Periods + 1)
	if s := p.Stats(); s.Idle != 0 {
		t.Errorf("the value never ages: %+v", s)
	}
}

// The shelf's array stays, because one value is still in use.
func TestAgedValuesAreNotKeptAlive(t *testing.T) {
	proctest.SetProcs(t, 1)
	p, batch := &Pool[*item]{IdleTimeout: driven}, items(10)
	unused := weakly(batch[:9])
	p.PutMany(batch)
	for range 2 * shelf.Periods {
		p.Put(p.Get())
		tick(1)
	}
	wantCollected(t, "aged values", unused)
	runtime.KeepAlive(p)
}

func TestSlotsOfLargeValuesGoWithThem(t *testing.T) {
	proctest.SetProcs(t, 1)
	liveHeap := func() int64 {
		runtime.GC()
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	type large [32 << 10]byte
	p := &Pool[large]{IdleTimeout: driven}
	for name, empty := range map[string]func(){"ageing": func() { tick(3 * shelf.Periods) }, "Clear": p.Clear} {
		before := liveHeap()
		for range 1000 {
			p.Put(large{1})
		}
		empty()
		if left := liveHeap() - before; left > 2<<20 {
			t.Errorf("after %s, %d KiB of 32,000 are still live", name, left>>10)
		}
	}
}
