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

	"github.com/repool-go/repool/internal/proc"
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

func tickWithoutWaiting() {
	clock.mu.Lock()
	c := clock.cohorts[periodOf(driven)]
	started := c != nil && c.timer != nil
	clock.mu.Unlock()
	if started {
		c.tick()
	}
}

// waitForEvictions waits until no goroutine of the library's is running a hook.
func waitForEvictions() {
	for _, b := range everyWatched() {
		for b.Load() {
			runtime.Gosched()
		}
	}
}

var watched struct {
	sync.Mutex
	flags []*atomic.Bool
}

// watch makes tick wait for p's Evict hook until the test ends.
func watch[T any](t *testing.T, p *Pool[T]) *Pool[T] {
	watched.Lock()
	defer watched.Unlock()
	watched.flags = append(watched.flags, &p.started().evicting)
	t.Cleanup(func() {
		watched.Lock()
		defer watched.Unlock()
		watched.flags = nil
	})
	return p
}

func everyWatched() []*atomic.Bool {
	watched.Lock()
	defer watched.Unlock()
	return slices.Clone(watched.flags)
}

func setProcs(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	proc.Count()
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// heat makes the caller's stack private, where stacks can be.
func heat[T any](p *Pool[T]) {
	for range 2 * hotPuts {
		p.Put(p.Get())
	}
}

// onProcessor runs f from start to end on processor id, which must be below
// GOMAXPROCS. Preemption can spoil that, so only a short f is sure to stay.
func onProcessor(t *testing.T, id int, f func()) {
	t.Helper()
	if !proc.Native {
		t.Skip("this build has no processors to choose from")
	}
	var taken, done atomic.Bool
	var wg sync.WaitGroup
	for range 2 * runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for !done.Load() {
				runtime.Gosched() // also starts a fresh time slice
				if proc.PinTo(id) {
					proc.Unpin(id)
					if !taken.Swap(true) {
						defer done.Store(true)
						f()
						return
					}
				}
			}
		})
	}
	wg.Wait()
}

// strand leaves values on a private stack of processor 1, and then takes that
// processor away. It returns how many values the pool holds.
func strand(t *testing.T, p *Pool[*item]) int {
	t.Helper()
	setProcs(t, 2)
	for stranded := false; !stranded; {
		p.Clear()
		onProcessor(t, 1, func() { heat(p) })
		c := p.started().cacheOf(1)
		c.mu.Lock()
		stranded = c.state == private && c.tally().held > 0
		c.mu.Unlock()
	}
	runtime.GOMAXPROCS(1)
	return p.Stats().Idle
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
		t.Fatalf("the books do not balance: %+v", s)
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
