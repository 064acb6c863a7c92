//go:build go1.26

package repool

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/fillmark"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/race"
	"github.com/repool-go/repool/internal/stack"
)

func TestSmallMaxIdleGivesReuseOnManyProcessors(t *testing.T) {
	proctest.SetProcs(t, 16)
	p := &Pool[*item]{New: newItem, MaxIdle: 2, IdleTimeout: driven}
	var turn sync.Mutex
	var wg sync.WaitGroup
	for range 32 {
		wg.Go(func() {
			for range 300 {
				turn.Lock()
				a, b := p.Get(), p.Get()
				p.Put(a)
				p.Put(b)
				turn.Unlock()
				runtime.Gosched()
			}
		})
	}
	wg.Wait()
	wantCounts(t, p.Stats(), counts{Gets: 19200, Misses: 2, Made: 2, Puts: 19200, Idle: 2})
}

func TestLimitsFillExactlyFromManyProcessors(t *testing.T) {
	proctest.SetProcs(t, 8)
	byCount := &Pool[*item]{MaxIdle: 1000}
	byBytes := &Pool[*item]{Size: itemSize, Budget: NewBudget(1000)}
	for _, p := range []*Pool[*item]{byCount, byBytes} {
		for i := range 20 {
			proctest.On(t, i%8, func() { p.PutMany(items(51)) })
		}
		if s := p.Stats(); s.Dropped != 20 || s.Evicted != 0 {
			t.Errorf("of 1020 values under a limit of 1000: %+v", s)
		}
	}
}

func TestCreditThatAGetFreesIsWithinReach(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{MaxIdle: 1}
	p.Put(newItem())
	v := p.Get()
	proctest.SetProcs(t, 2)
	proctest.On(t, 1, func() { p.Put(v) })
	wantCounts(t, p.Stats(), counts{Gets: 1, Puts: 2, Idle: 1})
}

func TestBudgetOfZeroKeepsNothing(t *testing.T) {
	p := &Pool[*item]{Size: itemSize, Budget: NewBudget(10)}
	p.Put(sized(0))
	p.Budget.SetLimit(0)
	p.Put(sized(0))
	wantCounts(t, p.Stats(), counts{Puts: 2, Dropped: 1, Evicted: 1})
}

func TestBudgetIgnoresLaterSizes(t *testing.T) {
	p := &Pool[*item]{Size: itemSize, Budget: NewBudget(100)}
	a, b := sized(30), sized(60)
	p.Put(a)
	p.Put(b)
	a.size, b.size = 5000, 1
	p.Get()
	p.Clear()
	p.Put(sized(100))
	wantCounts(t, p.Stats(), counts{Gets: 1, Puts: 3, Evicted: 1, Idle: 1, IdleBytes: 100})
}

func TestValuesOfSeveralGiB(t *testing.T) {
	const size = 1<<31 - 1
	p := &Pool[*item]{Size: itemSize, Budget: NewBudget(3 * size)}
	for range 4 {
		p.Put(sized(size))
	}
	p.Get()
	wantCounts(t, p.Stats(), counts{Gets: 1, Puts: 4, Dropped: 1, Idle: 2, IdleBytes: 2 * size})
}

func budgeted(b *Budget) *Pool[*item] {
	return &Pool[*item]{New: func() *item { return sized(10) }, Size: itemSize, Budget: b, IdleTimeout: driven}
}

func cycle(p *Pool[*item], n int) {
	batch := make([]*item, n)
	p.GetMany(batch)
	p.PutMany(batch)
}

func TestIdlePoolYieldsItsBudget(t *testing.T) {
	b := NewBudget(1000)
	idle, busy := budgeted(b), budgeted(b)
	evicts := uint64(0)
	idle.Evict = func(*item) { evicts++ }
	cycle(idle, 100)
	for range 5 {
		cycle(busy, 60)
	}
	before := busy.Stats().Misses
	cycle(busy, 60)
	if misses := busy.Stats().Misses - before; misses != 0 {
		t.Errorf("the busy pool still misses %d of 60", misses)
	}
	if s := idle.Stats(); s.Idle != 40 || s.Evicted != evicts || b.Used() != 1000 {
		t.Errorf("Evict ran %d times, %d B are used, and the idle pool has %+v", evicts, b.Used(), s)
	}

	busy.Put(sized(1001))
	if idle.Stats().Idle != 40 {
		t.Error("room was made for a value that could never fit")
	}
}

func TestBusyPoolsDoNotEvictEachOther(t *testing.T) {
	b := NewBudget(1000)
	first, second := budgeted(b), budgeted(b)
	for range 50 {
		cycle(first, 80)
		cycle(second, 80)
	}
	if s1, s2 := first.Stats(), second.Stats(); s1.Evicted+s2.Evicted != 0 || s1.Idle+s2.Idle != 100 {
		t.Errorf("%+v\n%+v", s1, s2)
	}
}

func TestPoolsThatTakeTurnsStopEvictingEachOther(t *testing.T) {
	for _, turn := range []int{3, 4, 20} {
		b := NewBudget(80)
		pools := []*Pool[*item]{budgeted(b), budgeted(b)}
		for i := range 400 * turn {
			cycle(pools[i/turn%2], 8)
		}
		if s1, s2 := pools[0].Stats(), pools[1].Stats(); s1.Evicted+s2.Evicted > 100 || s1.HitRate()+s2.HitRate() < 0.95 {
			t.Errorf("turns of %d:\n%+v\n%+v", turn, s1, s2)
		}
	}
}

func TestANeighboursPanicLosesNothing(t *testing.T) {
	b := NewBudget(10)
	idle, busy := budgeted(b), budgeted(b)
	idle.Evict = func(*item) { panic("hook") }
	cycle(idle, 1)
	panicOf(func() { repeat(10, func() *item { cycle(busy, 1); return nil }) })
	wantCounts(t, busy.Stats(), counts{Gets: 3, Misses: 3, Made: 3, Puts: 3, Dropped: 2, Idle: 1, IdleBytes: 10})
}

func TestCollectedPoolReturnsItsBudget(t *testing.T) {
	b := NewBudget(1000)
	cycle(budgeted(b), 100)
	eventually(t, "the bytes come back", func() bool { return len(b.inner().Members()) == 0 })
	if free := b.inner().Free(); b.Used() != 0 || free != 1000 {
		t.Errorf("%d B are used, and %d are free", b.Used(), free)
	}
	p := budgeted(b)
	cycle(p, 100)
	if idle := p.Stats().Idle; idle != 100 {
		t.Errorf("the next pool keeps %d of 100", idle)
	}
}

func TestAFullBudgetDoesNotLookUpEmptyPools(t *testing.T) {
	proctest.SetProcs(t, 1)
	b := NewBudget(40)
	empty := budgeted(b)
	empty.Get()
	member, lookups := b.inner().Members()[0], 0
	lookUp := member.Pool
	member.Pool = func() budget.Pool { lookups++; return lookUp() }
	batches(budgeted(b), 8, 800)
	if lookups > 0 {
		t.Errorf("%d lookups, each of which would keep the pool alive through a collection", lookups)
	}
	runtime.KeepAlive(empty)
}

func TestPutsThatSearchForRoomDoNotAllocate(t *testing.T) {
	proctest.SetProcs(t, 1)
	b := NewBudget(2)
	p, q := &Pool[*item]{Size: itemSize, Budget: b, IdleTimeout: driven}, &Pool[*item]{Size: itemSize, Budget: b, IdleTimeout: driven}
	v, needed, large := newItem(), newItem(), sized(2)
	for name, round := range map[string]func(){
		"unused credit changes hands": func() { p.Put(large); p.Get(); q.Put(large); q.Get() },
		"a neighbour is asked":        func() { p.Put(needed); q.Get(); q.Put(large); p.Get() },
		"a neighbour yields":          func() { p.Put(v); q.Get(); q.Put(large); q.Get() },
	} {
		rounds := func() { // AllocsPerRun rounds down, which would hide an allocation in every other round
			for range 100 {
				round()
			}
		}
		if n := testing.AllocsPerRun(10, rounds); n > 0 && !race.Enabled {
			t.Errorf("%s: %v allocations in 100 rounds", name, n)
		}
		p.Clear()
	}
}

func TestSetLimitEvictsNothingThatFits(t *testing.T) {
	proctest.SetProcs(t, 1)
	b := NewBudget(1 << 30)
	quiet, busy := budgeted(b), budgeted(b)
	cycle(quiet, 100)
	heat(busy)
	b.SetLimit(b.Used())
	if evicted := quiet.Stats().Evicted + busy.Stats().Evicted; evicted > 0 {
		t.Errorf("%d values were evicted", evicted)
	}
}

func TestDroppedPutKeepsNoCredit(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{MaxIdle: 100, Size: itemSize, Budget: NewBudget(10)}
	p.Put(sized(10))
	p.Put(sized(1))
	if free := p.started().Group().Limits.Values.Free(); free != 99 {
		t.Errorf("%d of MaxIdle's 100 are free", free)
	}
}

func TestWhatAPoolHasNotNeededYields(t *testing.T) {
	const small, large = 4 << 10, 64 << 10
	s := &Slices[byte]{Budget: NewBudget(16 << 20), IdleTimeout: -1}
	for range 16 << 20 / small {
		s.Put(make([]byte, small))
	}
	var settled Stats
	for i := range 2000 {
		if i == 100 {
			settled = s.Stats()
		}
		s.Put(s.Get(small))
		s.Put(s.Get(large))
	}
	// A slice on the private stack of a processor that the test has left may go too.
	if now := s.Stats(); now.Misses > settled.Misses+2 || now.Evicted > 3*large/small {
		t.Errorf("after 100 turns: %+v\nat the end: %+v", settled, now)
	}
}

func TestWhatAPoolDoesNeedStays(t *testing.T) {
	proctest.SetProcs(t, 1)
	b := NewBudget(1000)
	partly, greedy := budgeted(b), budgeted(b)
	cycle(partly, 100)
	for range 200 {
		cycle(partly, 30)
		greedy.Get()
		greedy.Put(sized(900))
	}
	if s := partly.Stats(); s.Made != 100 || s.Idle != 30 {
		t.Errorf("with 30 values in use: %+v", s)
	}
}

func TestFarLimitsAllowPrivateStacks(t *testing.T) {
	proctest.SetProcs(t, 1)
	eager(t)
	budget := NewBudget(1 << 30)
	for _, size := range []int{1, 100} {
		for _, p := range []*Pool[*item]{{MaxIdle: 4000}, {Size: itemSize, Budget: budget}} {
			p.New, p.IdleTimeout = newItem, driven
			batches(p, size, 10*hotPuts)
			if wantMode(t, p.started(), stack.Private); viewOf(p.started(), 0).Stack != size {
				t.Errorf("a batch of %d does not fit: %+v", size, viewOf(p.started(), 0))
			}
		}
	}
	s, b := &Slices[byte]{Budget: budget, IdleTimeout: driven}, &Buffers{Budget: budget, IdleTimeout: driven}
	for range 2 * hotPuts {
		buf := b.Get()
		buf.Grow(fillmark.AlwaysKept)
		s.Put(s.Get(1 << 20))
		b.Put(buf)
	}
	wantMode(t, s.engines()[0], stack.Private)
	wantMode(t, b.started(), stack.Private)
}

func TestNearLimitsKeepStacksShared(t *testing.T) {
	proctest.SetProcs(t, 1)
	reached := &Pool[*item]{MaxIdle: 100}
	for name, p := range map[string]*Pool[*item]{
		"a small MaxIdle":   {MaxIdle: 15},
		"a small Budget":    {Size: itemSize, Budget: NewBudget(15)},
		"a limit and Evict": {MaxIdle: 1000, Evict: func(*item) {}},
		"a reached limit":   reached,
	} {
		p.New, p.IdleTimeout = newItem, driven
		cycle(reached, 101)
		t.Run(name, func(t *testing.T) {
			heat(p)
			wantMode(t, p.started(), stack.Shared)
		})
	}
	forgetReached(reached)
	heat(reached)
	wantMode(t, reached.started(), stack.Private)
}

// The room that an absent processor has reserved comes back with no stop of the world.
func TestLimitsTakeBackPrivateStacks(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const limit, hidden = 1000, 3
	fill := func(p *Pool[*item]) { p.PutMany(items(limit)) }
	for name, c := range map[string]struct {
		p    *Pool[*item]
		then func(*Pool[*item])
		idle int
	}{
		"MaxIdle":  {&Pool[*item]{MaxIdle: limit}, fill, limit},
		"Budget":   {&Pool[*item]{Size: itemSize, Budget: NewBudget(limit)}, fill, limit},
		"SetLimit": {&Pool[*item]{Size: itemSize, Budget: NewBudget(limit)}, func(p *Pool[*item]) { p.Budget.SetLimit(2) }, 0},
		"Clear":    {&Pool[*item]{}, (*Pool[*item]).Clear, 0},
	} {
		var made []*item
		p := c.p
		p.New, p.IdleTimeout = func() *item { made = append(made, newItem()); return made[len(made)-1] }, driven
		strand(t, p, hidden)
		before, stops, stranded := p.Stats(), proctest.Stops(), weakly(made)
		made = nil
		c.then(p)
		s := p.Stats()
		if wantBalance(t, s); s.Idle != c.idle || s.Dropped != 0 || s.Evicted-before.Evicted != hidden || proctest.Stops() != stops {
			t.Errorf("%s: %d stops, and %+v", name, proctest.Stops()-stops, s)
		}
		if g := p.started().Group(); g.Limited() && cmp.Or(g.Limits.Values, g.Limits.Bytes).Reserved() {
			t.Errorf("%s: room is still reserved", name)
		}
		wantCollected(t, "abandoned values", stranded)

		runtime.GOMAXPROCS(2) // the processor comes back
		proctest.On(t, 1, func() { heat(p) })
		wantBalance(t, p.Stats())
	}
}

// Each search for room closes the stacks of other processors.
func TestFullPoolsSeldomSearch(t *testing.T) {
	proctest.SetProcs(t, 1)
	const limit = 4096
	b := NewBudget(10 * limit)
	flooded, busy := budgeted(b), budgeted(b)
	cycle(busy, 1)
	cycle(flooded, limit)
	closed := 0
	for range 1000 {
		busy.Put(busy.Get())
		if flooded.Put(sized(10)); viewOf(busy.started(), 0).Mode == stack.Closed {
			closed++
		}
	}
	if closed == 0 || closed > 1000/32 {
		t.Errorf("%d of 1000 dropped Puts closed another stack", closed)
	}
}

// Two pools at one limit would otherwise pass the room of one value back and forth.
func TestACacheThatDropsKeepsALittleRoom(t *testing.T) {
	proctest.SetProcs(t, 1)
	const limit, slack = 640, 10
	for _, taken := range []int{slack, slack + 1} {
		b := NewBudget(10 * limit)
		full, other := budgeted(b), budgeted(b)
		cycle(full, limit)
		full.Put(full.Get()) // opens its stack, with a load
		full.Put(sized(10))
		repeat(taken, full.Get)
		other.Put(sized(10))
		if kept := other.Stats().Idle == 1; kept != (taken > slack) {
			t.Errorf("with room for %d values in a full pool, its neighbour has %+v", taken, other.Stats())
		}
		if other.PutMany(slices.Repeat([]*item{sized(10)}, slack+1)); other.Stats().Idle == 0 {
			t.Errorf("the room of %d values stays with a pool that no longer drops", taken)
		}
	}
}
