package repool

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAgeingKeepsTheWorkingSet(t *testing.T) {
	setProcs(t, 1)
	for _, working := range []int{0, 1, 5, 300} {
		p := &Pool[*item]{New: newItem, IdleTimeout: driven}
		cycle(p, 1000)
		for period := range 12 {
			want := 1000
			if period > periodsPerTimeout {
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

// otherStops counts the stops of the world that were not the collector's.
func otherStops() (n uint64) {
	sample := []metrics.Sample{{Name: "/sched/pauses/total/other:seconds"}}
	metrics.Read(sample)
	for _, count := range sample[0].Value.Float64Histogram().Counts {
		n += count
	}
	return n
}

func TestAgeingSharesOneStopOfTheWorld(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, collect := range []bool{false, true} {
		pools := make([]*Pool[*item], 5)
		for i := range pools {
			pools[i] = &Pool[*item]{New: newItem, IdleTimeout: driven}
			strand(t, pools[i])
		}
		before, want := otherStops(), uint64(1)
		tick(periodsPerTimeout)
		if collect {
			runtime.GC()
			want = 0
		}
		tick(1)
		if stops := otherStops() - before; stops != want {
			t.Errorf("with a collection %v: %d stops, want %d", collect, stops, want)
		}
		for _, p := range pools {
			if s := p.Stats(); s.Idle != 0 {
				t.Errorf("values stay on a departed processor: %+v", s)
			}
		}
	}
}

func TestLightlyUsedPoolsNeverStopTheWorld(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	tick(2 * periodsPerTimeout) // other tests' pools
	before := otherStops()
	for i := range 100 {
		p := &Pool[*item]{New: newItem, IdleTimeout: driven}
		cycle(p, 100)
		p.Put(p.Get())
		if i%2 == 0 {
			p.Clear()
		}
	}
	tick(2 * periodsPerTimeout)
	if stops := otherStops() - before; stops != 0 {
		t.Errorf("%d stops", stops)
	}
}

func TestEmptyPoolsSleep(t *testing.T) {
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	for range 2 {
		cycle(p, 100_000)
		tick(periodsPerTimeout + 1)
		clock.mu.Lock()
		c := clock.cohorts[periodOf(driven)]
		clock.mu.Unlock()
		if s := p.Stats(); s.Idle != 0 || c != nil {
			t.Fatalf("a timer is still set for %+v", s)
		}
		for c := range p.started().locked() {
			if n := c.shelf.spent + cap(c.shelf.values); n > 4*maxDepth {
				t.Errorf("an empty shelf keeps %d slots", n)
			}
		}
	}
}

func TestNegativeTimeoutSetsNoTimer(t *testing.T) {
	p := &Pool[*item]{IdleTimeout: -1}
	p.Put(newItem())
	runtime.GC()
	clock.mu.Lock()
	defer clock.mu.Unlock()
	if c := clock.cohorts[p.started().books.period]; c.timer != nil {
		t.Error("the pool ages")
	}
	if got := periodOf(0) * periodsPerTimeout; got != 5*time.Second {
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
		tick(periodsPerTimeout + 1)
		if other.Stats().Idle != 0 || blocked.Stats().Idle != round {
			t.Fatalf("round %d: %+v\n%+v", round, blocked.Stats(), other.Stats())
		}
	}
	close(release)
	watch(t, blocked)
	tick(periodsPerTimeout + 2)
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
	tick(periodsPerTimeout + 1)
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
	setProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: -1}
	cycle(p, 1000)
	for range 5 {
		p.started().relieve()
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

func TestPutDuringTheLastPeriodKeepsThePoolAwake(t *testing.T) {
	setProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	p.Put(newItem())
	p.Clear()
	e := p.started()
	last := e.cacheOf(1)

	last.mu.Lock() // ageing finds the first cache empty, and waits here
	done := make(chan struct{})
	go func() { e.age(); close(done) }()
	for e.periods.Load() == 0 {
		runtime.Gosched()
	}
	p.Put(newItem())
	last.mu.Unlock()
	<-done

	tick(periodsPerTimeout + 1)
	if s := p.Stats(); s.Idle != 0 {
		t.Errorf("the value never ages: %+v", s)
	}
}
