//go:build go1.26

package repool

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/race"
	"github.com/repool-go/repool/internal/stack"
)

func TestZeroPool(t *testing.T) {
	var p Pool[int]
	if s := p.Stats(); s.HitRate() != 0 || p.engine.Load() != nil {
		t.Errorf("an unused pool has %+v, or Stats started it", s)
	}
	p.Clear()
	if v := p.Get(); v != 0 {
		t.Errorf("a miss without New gave %d", v)
	}
	p.Put(0) // a zero is a value; only a nil is not
	if _, ok := p.TryGet(); !ok {
		t.Error("the zero was not kept")
	}
	wantCounts(t, p.Stats(), counts{Gets: 2, Misses: 1, Puts: 1})
	if rate := p.Stats().HitRate(); rate != 0.5 {
		t.Errorf("HitRate() = %v", rate)
	}
}

func ignoresNil[T any](t *testing.T, some T) {
	t.Helper()
	var none T
	plain := &Pool[T]{New: func() T { return some }}
	hooked := &Pool[T]{New: plain.New, Keep: func(T) bool { return true }}
	for _, p := range []*Pool[T]{plain, hooked} {
		p.Put(none)
		heat(p)
		before := p.Stats().Puts
		p.Put(none)
		l := p.Local()
		l.Put(none)
		l.Flush()
		for at := range 20 {
			batch := slices.Repeat([]T{some}, 20)
			batch[at] = none
			p.PutMany(batch)
		}
		if puts := p.Stats().Puts - before; before != 2*hotPuts || puts != 20*19 {
			t.Errorf("%T: counted %d and %d Puts", none, before, puts)
		}
	}
}

func TestPutIgnoresNil(t *testing.T) {
	ignoresNil(t, new(int))
	ignoresNil(t, unsafe.Pointer(new(int)))
	ignoresNil(t, map[int]int{})
	ignoresNil(t, []byte{})
	ignoresNil(t, make(chan int))
	ignoresNil(t, func() {})
	ignoresNil(t, errors.New("some"))
	ignoresNil[any](t, (*int)(nil)) // an interface that holds a nil is not nil
}

// roundTrips checks that values of a type come back intact, and without allocation.
func roundTrips[T any](t *testing.T, value func(i int) T, equal func(a, b T) bool) {
	t.Helper()
	values := make([]T, 1000)
	for i := range values {
		values[i] = value(i)
	}
	for _, p := range []*Pool[T]{{}, {Reset: func(T) {}, Size: func(T) int { return 9 }}, {MaxIdle: 5000}} {
		p.IdleTimeout = driven
		l, batch := p.Local(), make([]T, len(values))
		cycle := func() {
			for _, v := range values {
				p.Put(v)
			}
			for _, want := range slices.Backward(values) {
				if got := p.Get(); !equal(got, want) {
					t.Fatalf("got %v, want %v", got, want)
				}
			}
			copy(batch, values)
			p.PutMany(batch)
			p.GetMany(batch)
			for _, v := range batch {
				l.Put(v)
			}
			for range batch {
				l.Get()
			}
		}
		cycle()
		if n := testing.AllocsPerRun(10, cycle); n != 0 && !race.Enabled {
			t.Errorf("%T: %v allocations in a warm pool", values[0], n)
		}
	}
}

func same[T comparable](a, b T) bool { return a == b }

func TestEveryShapeOfValue(t *testing.T) {
	eager(t)
	proctest.SetProcs(t, 1)
	type mixed struct {
		n    int
		name string
		p    *int
	}
	roundTrips(t, sized, same)
	roundTrips(t, func(i int) []byte { return []byte{byte(i), byte(i >> 8)} }, bytes.Equal)
	roundTrips(t, func(i int) map[int]int { return map[int]int{0: i} }, func(a, b map[int]int) bool { return a[0] == b[0] })
	roundTrips(t, func(i int) mixed { return mixed{i % 2, "x", &i} }, same)
	roundTrips(t, func(i int) any { return i }, same)
	roundTrips(t, func(i int) byte { return byte(i) }, same)
	roundTrips(t, func(i int) [9]byte { return [9]byte{8: byte(i)} }, same)
	roundTrips(t, func(i int) [3000]int32 { return [3000]int32{2999: int32(i)} }, same)
	roundTrips(t, func(int) struct{} { return struct{}{} }, same)
}

func TestBadSettingsPanicAndNameTheField(t *testing.T) {
	for field, use := range map[string]func(){
		"MaxIdle": func() { (&Pool[int]{MaxIdle: -1}).Get() },
		"Budget":  func() { (&Pool[int]{Budget: NewBudget(1)}).Put(1) },
		"Size":    func() { (&Pool[int]{Size: func(int) int { return -1 }}).Put(1) },
		"MaxCap":  func() { (&Slices[int]{MaxCap: -1}).Get(1) },
		"limit":   func() { NewBudget(-1) },
	} {
		if text := panicOf(use); !strings.Contains(text, field) {
			t.Errorf("panic %q does not mention %s", text, field)
		}
	}
}

// A fault while pinned would be fatal.
func TestNilPoolsPanic(t *testing.T) {
	for _, use := range []func(){
		func() { (*Pool[int])(nil).Get() },
		func() { (*Pool[int])(nil).Put(1) },
		func() { (*Slices[int])(nil).Get(1) },
		func() { (*Slices[int])(nil).Put(make([]int, 1)) },
		func() { (*Buffers)(nil).Get() },
		func() { (*Buffers)(nil).Put(new(bytes.Buffer)) },
	} {
		if text := panicOf(use); !strings.Contains(text, "nil pointer") {
			t.Errorf("panic %q", text)
		}
	}
}

func TestHooksRunInOrder(t *testing.T) {
	var log []string
	note := func(s string) { log = append(log, s) }
	p := &Pool[*item]{
		New:     func() *item { note("New"); return newItem() },
		Keep:    func(v *item) bool { note("Keep"); return v.size == 1 },
		Reset:   func(*item) { note("Reset") },
		Size:    func(*item) int { note("Size"); return 7 },
		Evict:   func(*item) { note("Evict") },
		MaxIdle: 1,
	}
	p.TryGet()
	p.Put(p.Get())
	p.Put(sized(2))
	p.Put(sized(1))
	if got, want := strings.Join(log, " "), "New Keep Reset Size Keep Evict Keep Reset Size Evict"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	wantCounts(t, p.Stats(), counts{Gets: 2, Misses: 2, Made: 1, Puts: 3, Rejected: 1, Dropped: 1, Idle: 1, IdleBytes: 7})
}

func TestPanickingHooksCountNothing(t *testing.T) {
	for name, p := range map[string]*Pool[*item]{
		"Keep":  {Keep: func(*item) bool { panic("hook") }},
		"Reset": {Reset: func(*item) { panic("hook") }},
		"Size":  {Size: func(*item) int { panic("hook") }},
	} {
		batch := items(10)
		if panicOf(func() { p.Put(newItem()) }) != "hook" || panicOf(func() { p.PutMany(batch) }) != "hook" {
			t.Errorf("%s's panic was lost", name)
		}
		if batch[0] != nil || batch[1] == nil {
			t.Errorf("%s: PutMany did not stop at the panic", name)
		}
		wantCounts(t, p.Stats(), counts{})
	}
	p := &Pool[*item]{New: func() *item { panic("hook") }}
	panicOf(func() { p.Get() })
	wantCounts(t, p.Stats(), counts{Gets: 1, Misses: 1})
}

func TestEvictRunsForEveryValueThoughItPanics(t *testing.T) {
	runs := 0
	p := &Pool[*item]{Evict: func(*item) { runs++; panic(runs) }}
	p.PutMany(items(50))
	if text := panicOf(p.Clear); text != "1" || runs != 50 {
		t.Errorf("panic %q after %d runs", text, runs)
	}
	wantCounts(t, p.Stats(), counts{Puts: 50, Evicted: 50})
}

func TestHooksMayBlockAndUseThePool(t *testing.T) {
	p := &Pool[*item]{Name: uniqueName(t), MaxIdle: 2, Budget: NewBudget(100)}
	nested, runs := false, 0
	reenter := func() {
		if nested {
			return
		}
		nested = true
		runs++
		done := make(chan struct{})
		go func() { // would never end if the hook held a lock, nor start if it were pinned
			defer close(done)
			p.Put(p.Get())
			p.Stats()
			All()
			p.Budget.SetLimit(50 + int64(runs%2))
			p.Clear()
			runtime.GC()
		}()
		<-done
		nested = false
	}
	p.New = func() *item { reenter(); return newItem() }
	p.Keep = func(v *item) bool { reenter(); return v.size < 1000 }
	p.Reset = func(*item) { reenter() }
	p.Size = func(v *item) int { reenter(); return v.size }
	p.Evict = func(*item) { reenter() }

	p.Put(p.Get())
	p.Clear()
	p.Put(sized(1000))
	p.Put(sized(999))
	p.Put(sized(40))
	p.Budget.SetLimit(1)
	if runs != 15 {
		t.Errorf("hooks ran %d times", runs)
	}
	wantBalance(t, p.Stats())
}

func TestCollectionsCostNothing(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	batch := make([]*item, 500)
	heat(p)
	for range 3 {
		p.GetMany(batch)
		p.PutMany(batch)
		for range 4 {
			runtime.GC()
		}
	}
	if made := p.Stats().Made; made != 500 {
		t.Errorf("made %d values for a working set of 500", made)
	}
}

func TestVacatedSlotsKeepNothingAlive(t *testing.T) {
	eager(t)
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem}
	l := p.Local()
	var values []weak.Pointer[item]
	for name, drain := range map[string]func(int){
		"Get":     func(n int) { repeat(n, p.Get) },
		"GetMany": func(n int) { p.GetMany(make([]*item, n)) },
		"Local":   func(n int) { repeat(n, l.Get) },
		"Clear":   func(int) { p.Clear() },
	} {
		for _, n := range []int{10, 3000} { // shared, then private
			for _, v := range items(n) {
				values = append(values, weak.Make(v))
				p.Put(v)
			}
			drain(n)
			wantCollected(t, "values taken by "+name, values)
		}
	}
	runtime.KeepAlive(l)
}

func repeat(n int, get func() *item) {
	for range n {
		get()
	}
}

func TestStealing(t *testing.T) {
	proctest.NeedNative(t)
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	p.started().CacheOf(1).Keep(items(1000), 0) // what a departed processor held is still found
	if perP := p.Stats().IdlePerP; !slices.Equal(perP, []int{0, 1000}) {
		t.Fatalf("IdlePerP = %v", perP)
	}
	repeat(1000, p.Get)
	wantCounts(t, p.Stats(), counts{Gets: 1000, Puts: 1000})
	if steals := p.Stats().Steals; steals != 1000 {
		t.Errorf("Steals = %d", steals)
	}
}

func TestClearReachesAPrivateStack(t *testing.T) {
	evicted := 0
	p := &Pool[*item]{New: newItem, Evict: func(*item) { evicted++ }, IdleTimeout: driven}
	const idle = 3
	strand(t, p, idle)
	before := evicted
	p.Clear()
	if s := p.Stats(); s.Idle != 0 || evicted-before != idle {
		t.Errorf("Evict ran for %d of %d values: %+v", evicted-before, idle, s)
	}
}

// A Clear goes from cache to cache, and a value must not slip behind it.
func TestValuesStayInReachDuringAClear(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	e := p.started()
	e.CacheOf(1).Keep(items(100), 0)
	e.Group().Clearing.Add(1)
	heat(p)
	if perP := p.Stats().IdlePerP; !slices.Equal(perP, []int{1, 99}) || viewOf(e, 0).Mode == stack.Private {
		t.Errorf("IdlePerP = %v, or the stack is private", perP)
	}
}

func TestStolenValuesAreNotKeptAlive(t *testing.T) {
	proctest.SetProcs(t, 2)
	p, batch := &Pool[*item]{IdleTimeout: driven}, items(1000)
	values := weakly(batch)
	proctest.On(t, 1, func() { p.PutMany(batch) })
	runtime.GOMAXPROCS(1)
	repeat(1000, p.Get)
	wantCollected(t, "stolen values", values)
	runtime.KeepAlive(p)
}
