//go:build go1.26

package repool

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/stack"
)

// An item is a pooled value that knows who has it.
type item struct {
	size  int
	state atomic.Int32
	uses  int // written by its owner without synchronisation, for the race detector
}

func newItem() *item       { return &item{size: 1} }
func itemSize(v *item) int { return v.size }
func sized(size int) *item { return &item{size: size} }

func items(n int) []*item {
	all := make([]*item, n)
	for i := range all {
		all[i] = newItem()
	}
	return all
}

// driven is the IdleTimeout of pools whose clock the test drives, by tick.
const driven = 1000 * time.Hour

// tick ends so many periods for those pools, and waits for their Evict hooks.
func tick(periods int) {
	for range periods {
		tickWithoutWaiting()
		waitForEvictions()
	}
}

func tickWithoutWaiting() { clock.Tick(engine.PeriodOf(driven)) }

// waitForEvictions waits until no goroutine of the library's is running a hook.
func waitForEvictions() {
	watched.Lock()
	all := slices.Clone(watched.sweeping)
	watched.Unlock()
	for _, sweeping := range all {
		for sweeping() {
			runtime.Gosched()
		}
	}
}

var watched struct {
	sync.Mutex
	sweeping []func() bool
}

// watch makes tick wait for p's Evict hook until the test ends.
func watch[T any](t *testing.T, p *Pool[T]) *Pool[T] {
	watched.Lock()
	defer watched.Unlock()
	watched.sweeping = append(watched.sweeping, p.started().Sweeping)
	t.Cleanup(func() {
		watched.Lock()
		defer watched.Unlock()
		watched.sweeping = nil
	})
	return p
}

// hotPuts is how many hits earn a stack its privacy.
const hotPuts = stack.MaxSharedPuts

// eager has deep stacks earn it as soon, until the test ends.
func eager(t *testing.T) {
	t.Cleanup(cache.EarnDeepStacksEarly())
}

// heat makes the caller's stack private, where stacks can be.
func heat[T any](p *Pool[T]) {
	for range 2 * hotPuts {
		p.Put(p.Get())
	}
}

// batches takes so many values one by one and puts them back, until n have passed.
func batches[T any](p *Pool[T], size, n int) {
	held := make([]T, size)
	for range n / size {
		for i := range held {
			held[i] = p.Get()
		}
		for _, v := range held {
			p.Put(v)
		}
	}
}

func viewOf[T any](e *engine.Engine[T], id int) (view cache.View[T]) {
	e.CacheOf(id).Inspect(func(v cache.View[T]) { view = v })
	return view
}

// wantMode checks the stack of processor 0. Where none can be private, it is shared.
func wantMode[T any](t *testing.T, e *engine.Engine[T], want stack.Mode) {
	t.Helper()
	if !proc.Native && want == stack.Private {
		want = stack.Shared
	}
	if got := viewOf(e, 0).Mode; got != want {
		t.Errorf("the stack is in mode %d, want %d", got, want)
	}
}

// strand leaves so many values on a private stack of processor 1, and then takes
// that processor away. The pool holds no others.
func strand(t *testing.T, p *Pool[*item], values int) {
	t.Helper()
	eager(t)
	proctest.SetProcs(t, 2)
	for stranded := false; !stranded; {
		p.Clear()
		for range 20 {
			proctest.On(t, 1, func() { batches(p, values, hotPuts/2) })
		}
		view := viewOf(p.started(), 1)
		stranded = view.Mode == stack.Private && view.Stack == values && p.Stats().Idle == values
	}
	runtime.GOMAXPROCS(1)
}

// eventually collects garbage until the condition holds.
func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
		runtime.GC()
	}
}

func weakly(values []*item) (all []weak.Pointer[item]) {
	for _, v := range values {
		all = append(all, weak.Make(v))
	}
	return all
}

func wantCollected(t *testing.T, what string, values []weak.Pointer[item]) {
	t.Helper()
	eventually(t, what+" are collected", func() bool {
		return !slices.ContainsFunc(values, func(w weak.Pointer[item]) bool { return w.Value() != nil })
	})
}

// counts are the numbers in Stats that a test can predict.
type counts struct {
	Gets, Misses, Made, Puts, Rejected, Dropped, Evicted uint64
	Idle                                                 int
	IdleBytes                                            int64
}

func countsOf(s Stats) counts {
	return counts{s.Gets, s.Misses, s.Made, s.Puts, s.Rejected, s.Dropped, s.Evicted, s.Idle, s.IdleBytes}
}

func wantCounts(t *testing.T, s Stats, want counts) {
	t.Helper()
	if got := countsOf(s); got != want {
		t.Fatalf("\n got %+v\nwant %+v", got, want)
	}
	wantBalance(t, s)
}

func wantBalance(t *testing.T, s Stats) {
	t.Helper()
	perP := 0
	for _, n := range s.IdlePerP {
		perP += n
	}
	if s.Puts-s.Rejected-s.Dropped-s.Evicted-(s.Gets-s.Misses) != uint64(s.Idle) || perP != s.Idle || s.Steals > s.Gets-s.Misses {
		t.Fatalf("the counts do not balance: %+v", s)
	}
}

// panicOf returns the text of f's panic, or "" if there is none.
func panicOf(f func()) (text string) {
	defer func() {
		if r := recover(); r != nil {
			text = fmt.Sprint(r)
		}
	}()
	f()
	return ""
}

// uniqueName keeps a test apart from its own earlier runs in All.
func uniqueName(t *testing.T) string { return fmt.Sprint(t.Name(), "#", names.Add(1)) }

var names atomic.Int64

func named(name string) (Stats, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(s Stats) bool { return s.Name == name }); i >= 0 {
		return all[i], true
	}
	return Stats{}, false
}

// forgetReached lets p's stacks turn private again, though it has reached a limit.
func forgetReached[T any](p *Pool[T]) {
	if limits := p.started().Group().Limits; limits != nil {
		limits.Values.ForgetReached()
		limits.Bytes.ForgetReached()
	}
}
