package repool

import (
	"runtime"
	"sync"
	"testing"
)

func TestSmallMaxIdleGivesReuseOnManyProcessors(t *testing.T) {
	setProcs(t, 16)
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
	setProcs(t, 8)
	byCount := &Pool[*item]{MaxIdle: 1000}
	byBytes := &Pool[*item]{Size: itemSize, Budget: NewBudget(1000)}
	for _, p := range []*Pool[*item]{byCount, byBytes} {
		for i := range 20 {
			onProcessor(t, i%8, func() { p.PutMany(items(51)) })
		}
		if s := p.Stats(); s.Dropped != 20 || s.Evicted != 0 {
			t.Errorf("of 1020 values under a limit of 1000: %+v", s)
		}
	}
}

func TestCreditThatAGetFreesIsWithinReach(t *testing.T) {
	setProcs(t, 1)
	p := &Pool[*item]{MaxIdle: 1}
	other := p.started().cacheOf(1)
	p.Put(newItem())
	p.started().putSlow(other, p.Get(), 0)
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

func TestBusyPoolsDoNotRobEachOther(t *testing.T) {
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

func TestPoolsThatTakeTurnsStopRobbingEachOther(t *testing.T) {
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
	eventually(t, "the bytes come back", func() bool { return len(b.allMembers()) == 0 })
	if _, debtors := b.quota.firstDebtor(); b.Used() != 0 || debtors != 0 {
		t.Errorf("%d B are used, with %d debtors", b.Used(), debtors)
	}
	p := budgeted(b)
	cycle(p, 100)
	if idle := p.Stats().Idle; idle != 100 {
		t.Errorf("the next pool keeps %d of 100", idle)
	}
}

func TestDroppedPutKeepsNoCredit(t *testing.T) {
	setProcs(t, 1)
	p := &Pool[*item]{MaxIdle: 100, Size: itemSize, Budget: NewBudget(10)}
	p.Put(sized(11))
	if free := p.started().books.quotas[valueQuota].free.Load(); free != 100 {
		t.Errorf("%d of MaxIdle's 100 are free", free)
	}
}
