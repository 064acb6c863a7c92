package repool

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var stressFor = flag.Duration("stress", 500*time.Millisecond, "how long each stress test runs")

// The states of an item.
const (
	inUse = iota
	offered
	gone
)

// storm runs work on many goroutines, while others change GOMAXPROCS, collect,
// end periods of ageing, relieve pressure and call meddle.
func storm(t *testing.T, work func(*rand.Rand), meddle func(*rand.Rand)) {
	setProcs(t, 2)
	var stop atomic.Bool
	var wg sync.WaitGroup
	repeat := func(seed uint64, pause time.Duration, f func(*rand.Rand)) {
		wg.Go(func() {
			for random := rand.New(rand.NewPCG(seed, 1)); !stop.Load() && !t.Failed(); time.Sleep(pause) {
				f(random)
				runtime.Gosched()
			}
		})
	}
	for seed := range uint64(8) {
		repeat(seed, 0, work)
	}
	repeat(8, 10*time.Millisecond, func(r *rand.Rand) { runtime.GOMAXPROCS(1 + r.IntN(6)) })
	repeat(9, 20*time.Millisecond, func(*rand.Rand) { runtime.GC() })
	repeat(10, 2*time.Millisecond, func(*rand.Rand) { tickWithoutWaiting() })
	repeat(11, 15*time.Millisecond, func(*rand.Rand) { visit(wakingPools(), resident.relieve) })
	repeat(12, time.Millisecond, meddle)
	time.Sleep(*stressFor)
	stop.Store(true)
	wg.Wait()
}

func TestStressPool(t *testing.T) {
	for name, configure := range map[string]func(*Pool[*item], *Budget){
		"plain": func(*Pool[*item], *Budget) {},
		"sized": func(p *Pool[*item], _ *Budget) {
			p.Size, p.Keep = itemSize, func(v *item) bool { return v.uses%97 != 0 }
		},
		"tight":   func(p *Pool[*item], _ *Budget) { p.MaxIdle = 3 },
		"limited": func(p *Pool[*item], b *Budget) { p.MaxIdle, p.Size, p.Budget = 200, itemSize, b },
	} {
		t.Run(name, func(t *testing.T) { stressPools(t, configure) })
	}
}

// stressPools checks that a value has one owner at a time, and that every value
// that was Put is in the end either got or evicted, once.
func stressPools(t *testing.T, configure func(*Pool[*item], *Budget)) {
	const maxLimit = 100_000
	budget := NewBudget(maxLimit)
	var outstanding, evictions atomic.Int64 // the first: offered, and neither got nor evicted
	move := func(v *item, from, to int32) {
		if !v.state.CompareAndSwap(from, to) {
			t.Errorf("a value in state %d went from %d to %d", v.state.Load(), from, to)
		}
	}
	pools := make([]*Pool[*item], 2)
	for i := range pools {
		pools[i] = &Pool[*item]{
			IdleTimeout: driven,
			New:         func() *item { return new(item) },
			Evict: func(v *item) {
				v.uses++
				move(v, offered, gone)
				outstanding.Add(-1)
				evictions.Add(1)
			},
		}
		configure(pools[i], budget)
		watch(t, pools[i])
	}
	got := func(v *item) *item {
		if v.uses++; v.uses > 1 {
			move(v, offered, inUse)
			outstanding.Add(-1)
		}
		return v
	}
	offer := func(v *item, r *rand.Rand) *item {
		v.size = r.IntN(1 << r.IntN(14))
		move(v, inUse, offered)
		outstanding.Add(1)
		return v
	}

	handOver := make(chan []*item, 4)
	work := func(r *rand.Rand) {
		p, batch := pools[r.IntN(8)/7], make([]*item, 1+r.IntN(1<<r.IntN(10)))
		switch r.IntN(5) {
		case 0:
			for range 4 * len(batch) {
				p.Put(offer(got(p.Get()), r))
			}
		case 1:
			p.GetMany(batch)
			for _, v := range batch {
				offer(got(v), r)
			}
			p.PutMany(batch)
		case 2:
			l := p.Local()
			for i := range batch {
				batch[i] = got(l.Get())
			}
			for _, v := range batch {
				l.Put(offer(v, r))
			}
			l.Flush()
		default:
			for i := range batch {
				batch[i] = got(p.Get())
			}
			select {
			case handOver <- batch:
				return
			case other := <-handOver:
				batch = append(batch, other...)
			}
			for _, v := range batch {
				p.Put(offer(v, r))
			}
		}
	}
	var last Stats
	storm(t, work, func(r *rand.Rand) {
		switch r.IntN(16) {
		case 0:
			pools[0].Clear()
		case 1, 2:
			budget.SetLimit(max(r.Int64N(maxLimit)-maxLimit/10, 0))
		}
		if held := heldAtOnce(pools); held[byteQuota] > budget.Limit() && pools[0].Budget != nil {
			t.Errorf("%d B are idle under a Budget of %d", held[byteQuota], budget.Limit())
		}
		if held := heldAtOnce(pools[:1]); held[valueQuota] > int64(pools[0].MaxIdle) && pools[0].MaxIdle > 0 {
			t.Errorf("%d values are idle under a MaxIdle of %d", held[valueQuota], pools[0].MaxIdle)
		}
		s := pools[0].Stats()
		if s.Gets < last.Gets || s.Steals < last.Steals || s.Misses < last.Misses || s.Made < last.Made || s.Made > s.Misses ||
			s.Puts < last.Puts || s.Rejected < last.Rejected || s.Dropped < last.Dropped || s.Evicted < last.Evicted || s.Idle < 0 {
			t.Errorf("Stats went from %+v to %+v", last, s)
		}
		last = s
	})

	waitForEvictions()
	var idle, turnedAway int64
	for _, p := range pools {
		s := p.Stats()
		wantBalance(t, s)
		idle += int64(s.Idle)
		turnedAway += int64(s.Rejected + s.Dropped + s.Evicted)
	}
	if idle != outstanding.Load() || turnedAway != evictions.Load() {
		t.Errorf("Stats has %d idle and %d let go; there are %d and %d", idle, turnedAway, outstanding.Load(), evictions.Load())
	}
	for _, p := range pools {
		p.Clear()
	}
	if n, free := outstanding.Load(), budget.quota.free.Load(); n != 0 || free != budget.Limit() {
		t.Errorf("after Clear, %d values are neither got nor evicted, and %d of %d B are free", n, free, budget.Limit())
	}
	if last.Gets == last.Misses {
		t.Error("nothing was reused")
	}
}

// heldAtOnce returns what pools with limits hold at one instant. Stats, which
// reads one cache after another, cannot show a broken limit.
func heldAtOnce(pools []*Pool[*item]) (held amount) {
	for _, p := range pools {
		e := p.started()
		if !e.books.limited {
			continue
		}
		e.growing.Lock()
		defer e.growing.Unlock()
		for i := range e.caches() {
			if c := e.caches()[i].Load(); c != nil {
				c.mu.Lock()
				defer c.unlock()
				c.reach()
				held[valueQuota] += int64(c.shelf.len())
				held[byteQuota] += total(c.shelf.sizes)
			}
		}
	}
	return held
}

func TestStressSlicesAndBuffers(t *testing.T) {
	budget := NewBudget(1 << 20)
	slices := []*Slices[byte]{{IdleTimeout: driven}, {IdleTimeout: driven, Budget: budget}}
	buffers := []*Buffers{{IdleTimeout: driven}, {IdleTimeout: driven, Budget: budget}}
	storm(t, func(r *rand.Rand) {
		s, b := slices[r.IntN(2)], buffers[r.IntN(2)]
		for range 100 {
			want := bytes.Repeat([]byte{byte(r.Uint32())}, 1+r.IntN(1<<r.IntN(16)))
			slice, buf := s.Get(len(want)), b.Get()
			copy(slice, want)
			buf.Write(want)
			if r.IntN(50) == 0 {
				runtime.Gosched()
			}
			if !bytes.Equal(slice, want) || !bytes.Equal(buf.Bytes(), want) {
				t.Error("another owner wrote to a slice or buffer")
			}
			s.Put(slice)
			b.Put(buf)
		}
	}, func(r *rand.Rand) {
		if r.IntN(20) == 0 {
			slices[r.IntN(2)].Clear()
			buffers[r.IntN(2)].Clear()
			budget.SetLimit(r.Int64N(1 << 20))
		}
	})
	for i := range 2 {
		wantBalance(t, slices[i].Stats())
		wantBalance(t, buffers[i].Stats())
	}
	if got, want := budget.Used(), slices[1].Stats().IdleBytes+buffers[1].Stats().IdleBytes; got != want {
		t.Errorf("Used() = %d, but the pools hold %d", got, want)
	}
}
