//go:build go1.26

package repool

import (
	"bytes"
	"runtime/debug"
	"testing"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/stack"
	"github.com/repool-go/repool/internal/workload"
)

func TestBusyStacksTurnPrivate(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	for range 2 {
		p.Put(p.Get())
		wantMode(t, p.started(), stack.Shared)
		heat(p)
		wantMode(t, p.started(), stack.Private)
		tick(3)
	}
}

// madeBy returns how many values a pattern needs of a pool, after every processor
// has been busy on its own.
func madeBy[T any](pattern int, p workload.Pool[T], made func() uint64) uint64 {
	workload.Alone(p, 4*hotPuts, 1)
	workload.Patterns[T]()[pattern].Run(p, 10_000)
	return made()
}

// sync.Pool makes the values that are in use, and at most one more for each
// processor. Under the race detector it drops some, so it cannot be run here.
func TestValuesThatPassBetweenProcessorsAreFoundAgain(t *testing.T) {
	for i, pattern := range workload.Patterns[*item]() {
		for _, procs := range []int{2, 8, 64} {
			proctest.SetProcs(t, procs)
			p, s, b := &Pool[*item]{New: newItem, IdleTimeout: -1}, &Slices[byte]{IdleTimeout: -1}, &Buffers{IdleTimeout: -1}
			for name, made := range map[string]uint64{
				"Pool":    madeBy(i, workload.Pool[*item]{Get: p.Get, Put: p.Put}, func() uint64 { return p.Stats().Made }),
				"Slices":  madeBy(i, workload.Pool[[]byte]{Get: func() []byte { return s.Get(64) }, Put: s.Put}, func() uint64 { return s.Stats().Made }),
				"Buffers": madeBy(i, workload.Pool[*bytes.Buffer]{Get: b.Get, Put: b.Put}, func() uint64 { return b.Stats().Made }),
			} {
				if most := uint64(pattern.InUse+procs) * 5 / 4; made > most {
					t.Errorf("%s, %d processors: %s made %d values, want at most %d", pattern.Name, procs, name, made, most)
				}
			}
		}
	}
}

func TestAMissRevokesAStackThatHidesValues(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	strand(t, p, 50)
	if _, hit := p.TryGet(); hit || viewOf(p.started(), 1).Mode != stack.Revoked {
		t.Fatalf("a hit, or the stack is left as it was: %+v", viewOf(p.started(), 1))
	}
	if p.started().Group().HiddenMisses() == 0 {
		t.Error("the miss is not held against privacy")
	}
	eventually(t, "a collection frees the values", func() bool { _, hit := p.TryGet(); return hit })
	made := p.Stats().Made
	if repeat(49, p.Get); p.Stats().Made != made {
		t.Errorf("values are still hidden: %+v", p.Stats())
	}
}

func TestAMissLeavesAStackThatHidesOneValue(t *testing.T) {
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	strand(t, p, 1)
	if p.Get(); viewOf(p.started(), 1).Mode != stack.Private {
		t.Errorf("%+v", viewOf(p.started(), 1))
	}
}

func TestAProcessorThatRunsOutKeepsItsLastValue(t *testing.T) {
	proctest.NeedNative(t)
	proctest.SetProcs(t, 1)
	for _, maxIdle := range []int{0, 100} {
		p := &Pool[*item]{MaxIdle: maxIdle, IdleTimeout: driven}
		home, thief := p.started().CacheOf(0), p.started().CacheOf(1)
		// robberies counts how often a value can be stolen, in 100 tries.
		robberies := func(thenMiss bool) (n int) {
			for range 100 {
				if p.Put(newItem()); !home.MayHaveValues() {
					if _, hit := p.TryGet(); !hit {
						t.Fatal("its own processor does not find the value")
					}
					continue
				}
				n++
				if thief.StealFrom(home, &cache.Order[*item]{Values: make([]*item, 1), Need: 1}); thenMiss {
					p.TryGet()
				}
			}
			return n
		}
		if n := robberies(false); n != 100 {
			t.Errorf("MaxIdle %d: a processor that never misses gave up only %d values", maxIdle, n)
		}
		if n := robberies(true); maxIdle == 0 && n != 8 || maxIdle > 0 && n != 100 {
			t.Errorf("MaxIdle %d: a processor that misses gave up %d values", maxIdle, n)
		}
		p.PutMany(items(2))
		if !home.MayHaveValues() {
			t.Errorf("MaxIdle %d: it keeps two values", maxIdle)
		}
		repeat(2, p.Get)
		if tick(2); robberies(false) != 100 {
			t.Errorf("MaxIdle %d: its misses are never forgotten", maxIdle)
		}
	}
}

func TestAProcessorThatOnlyPutsSoonHidesNothing(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	heat(p)
	for i, v := range items(5 * hotPuts) {
		p.Put(v)
		if view := viewOf(p.started(), 0); view.Mode == stack.Private && (view.Stack > 1 || i > 128) {
			t.Fatalf("after %d Puts, the stack hides %d values", i+1, view.Stack)
		}
	}
}

func TestPrivateStacksHideFewBytes(t *testing.T) {
	proctest.NeedNative(t)
	proctest.SetProcs(t, 1)
	eager(t)
	check := func(name string, size int, view func() (stack.Mode, int64), round func()) {
		var most int64
		for range 100 {
			round()
			if mode, bytes := view(); mode == stack.Private {
				most = max(most, bytes)
			}
		}
		if most == 0 || most > int64(max(size, cache.PrivateBytes)) {
			t.Errorf("%s, values of %d B: a private stack hid %d B", name, size, most)
		}
	}
	for _, size := range []int{1 << 10, 16 << 10, 1 << 20} {
		p := &Pool[*item]{New: func() *item { return sized(size) }, Size: itemSize, IdleTimeout: driven}
		s := &Slices[byte]{IdleTimeout: driven}
		slices := &Pool[[]byte]{New: func() []byte { return s.Get(size) }}
		atOnce := 2*cache.PrivateBytes/size + 2
		check("Pool", size, func() (stack.Mode, int64) {
			view := viewOf(p.started(), 0)
			return view.Mode, view.StackBytes
		}, func() { batches(p, 1, hotPuts/4); batches(p, atOnce, atOnce) })
		held := make([][]byte, atOnce)
		check("Slices", size, func() (stack.Mode, int64) {
			view := viewOf(s.engines()[0], 0)
			return view.Mode, view.StackBytes
		}, func() {
			for range hotPuts / 4 {
				s.Put(s.Get(size))
			}
			slices.GetMany(held)
			for _, b := range held {
				s.Put(b)
			}
		})
	}
}

func TestSmallerValuesDoNotFillTheRoomOfALargeOne(t *testing.T) {
	proctest.NeedNative(t)
	proctest.SetProcs(t, 1)
	eager(t)
	p := &Pool[*item]{New: newItem, Size: itemSize, IdleTimeout: driven}
	batches(p, 100, 20*hotPuts)
	for range 100 {
		p.Get()
	}
	p.Put(sized(64 << 20))
	p.Get()
	for range 60 {
		p.Put(sized(1 << 20))
	}
	if v := viewOf(p.started(), 0); v.Mode == stack.Private && v.Stack > 1 {
		t.Errorf("a private stack hides %d values, of %d KiB", v.Stack, v.StackBytes>>10)
	}
}

func TestASecondValueMustEarnItsSlot(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	heat(p)
	batches(p, 2, 1000)
	wantMode(t, p.started(), stack.Shared)
}
