//go:build go1.26

package repool

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/stack"
)

var stressFor = flag.Duration("stress", 500*time.Millisecond, "how long each stress test runs")

// The states of an item.
const (
	inUse = iota
	offered
	gone
)

// storm runs work on many goroutines, while others change GOMAXPROCS, collect,
// end periods of ageing, shed and call meddle. It goes on until met is true.
func storm(t *testing.T, work func(*rand.Rand), meddle func(*rand.Rand), met func() bool) {
	proctest.SetProcs(t, 2)
	eager(t)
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
	repeat(11, 15*time.Millisecond, func(*rand.Rand) { clock.Each(clock.Pool.Shed) })
	repeat(12, time.Millisecond, meddle)
	time.Sleep(*stressFor)
	// A slow machine may need longer to meet what the test is for.
	for deadline := time.Now().Add(time.Minute); !met() && !t.Failed(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Error("the stacks never came into the modes that are under test")
		}
	}
	stop.Store(true)
	wg.Wait()
}

// modes are those that stacks have been seen in.
type modes struct{ seen atomic.Uint32 }

func noteModes[T any](m *modes, engines ...*engine.Engine[T]) {
	for _, e := range engines {
		for c := range e.Caches() {
			c.Inspect(func(view cache.View[T]) { m.seen.Or(1 << view.Mode) })
		}
	}
}

// reached returns whether a mode has been seen. Without real processors, only one can be.
func (m *modes) reached(mode stack.Mode) func() bool {
	if !proc.Native {
		mode = stack.Shared
	}
	return func() bool { return m.seen.Load()&(1<<mode) != 0 }
}

func TestStressPool(t *testing.T) {
	sized := func(p *Pool[*item], _ *Budget) {
		p.Size, p.Keep = itemSize, func(v *item) bool { return v.uses%97 != 0 }
	}
	limited := func(p *Pool[*item], b *Budget) { p.MaxIdle, p.Size, p.Budget = 2000, itemSize, b }
	for name, c := range map[string]struct {
		configure func(*Pool[*item], *Budget)
		mode      stack.Mode
	}{
		"plain":             {func(*Pool[*item], *Budget) {}, stack.Revoked},
		"sized":             {sized, stack.Private},
		"tight":             {func(p *Pool[*item], _ *Budget) { p.MaxIdle = 3 }, stack.Shared},
		"limited":           {limited, stack.Shared},
		"plain, no Evict":   {func(p *Pool[*item], _ *Budget) { p.Evict = nil }, stack.Abandoned},
		"limited, no Evict": {func(p *Pool[*item], b *Budget) { limited(p, b); p.Evict = nil }, stack.Abandoned},
	} {
		t.Run(name, func(t *testing.T) { stressPools(t, c.configure, c.mode) })
	}
}

// stressPools checks that a value has one owner at a time, and that every value
// that was Put is in the end either got or evicted, once.
func stressPools(t *testing.T, configure func(*Pool[*item], *Budget), mode stack.Mode) {
	const maxLimit = 1_000_000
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
			for range 8 * len(batch) {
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
	var seen modes
	storm(t, work, func(r *rand.Rand) {
		switch r.IntN(16) {
		case 0:
			pools[0].Clear()
		case 1, 2:
			budget.SetLimit(max(r.Int64N(maxLimit)-maxLimit/10, 0))
		}
		forgetReached(pools[0])
		noteModes(&seen, pools[0].started())
		first, second := slices.Collect(pools[0].started().Caches()), slices.Collect(pools[1].started().Caches())
		if _, bytes := heldAtOnce(slices.Concat(first, second)); bytes > budget.Limit() && pools[0].Budget != nil {
			t.Errorf("%d B are idle under a Budget of %d", bytes, budget.Limit())
		}
		if values, _ := heldAtOnce(first); values > pools[0].MaxIdle && pools[0].MaxIdle > 0 {
			t.Errorf("%d values are idle under a MaxIdle of %d", values, pools[0].MaxIdle)
		}
		s := pools[0].Stats()
		if s.Gets < last.Gets || s.Steals < last.Steals || s.Misses < last.Misses || s.Made < last.Made || s.Made > s.Misses ||
			s.Puts < last.Puts || s.Rejected < last.Rejected || s.Dropped < last.Dropped || s.Evicted < last.Evicted || s.Idle < 0 {
			t.Errorf("Stats went from %+v to %+v", last, s)
		}
		last = s
	}, seen.reached(mode))

	waitForEvictions()
	// account checks that Stats knows of every value that is outstanding or evicted.
	account := func() (idle int64) {
		var letGo int64
		for _, p := range pools {
			s := p.Stats()
			wantBalance(t, s)
			idle += int64(s.Idle)
			// A miss that made nothing took a value from a stack as it was abandoned.
			letGo += int64(s.Rejected+s.Dropped+s.Evicted) - int64(s.Misses-s.Made)
		}
		if idle+letGo != outstanding.Load()+evictions.Load() || pools[0].Evict != nil && letGo != evictions.Load() {
			t.Errorf("Stats has %d idle and %d let go; %d are outstanding and %d evicted", idle, letGo, outstanding.Load(), evictions.Load())
		}
		return idle
	}
	account()
	for _, p := range pools {
		p.Clear()
	}
	if q := budget.inner(); account() != 0 || q.Free() != q.Limit() || q.Reserved() {
		t.Errorf("after Clear, values are idle, or only %d of %d B are free", q.Free(), q.Limit())
	}
	if last.Gets == last.Misses {
		t.Error("nothing was reused")
	}
}

// heldAtOnce returns what caches hold while all are locked. Stats, which reads one
// after another, cannot show a broken limit.
func heldAtOnce(caches []*cache.Cache[*item]) (values int, bytes int64) {
	if len(caches) > 0 {
		caches[0].Inspect(func(view cache.View[*item]) {
			values, bytes = heldAtOnce(caches[1:])
			values += len(view.Shelf) + view.Stack
			bytes += view.ShelfBytes + view.StackBytes
		})
	}
	return values, bytes
}

func TestStressSlicesAndBuffers(t *testing.T) {
	budget := NewBudget(1 << 20)
	var seen modes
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
			for range 20 { // enough for private stacks
				s.Put(s.Get(64))
				b.Put(b.Get())
			}
		}
	}, func(r *rand.Rand) {
		if r.IntN(20) == 0 {
			slices[r.IntN(2)].Clear()
			buffers[r.IntN(2)].Clear()
			budget.SetLimit(r.Int64N(1 << 20))
		}
		budget.inner().ForgetReached()
		noteModes(&seen, slices[0].engines()...)
	}, seen.reached(stack.Private))
	for i := range 2 {
		wantBalance(t, slices[i].Stats())
		wantBalance(t, buffers[i].Stats())
	}
	if got, want := budget.Used(), slices[1].Stats().IdleBytes+buffers[1].Stats().IdleBytes; got != want {
		t.Errorf("Used() = %d, but the pools hold %d", got, want)
	}
}
