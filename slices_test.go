//go:build go1.26

package repool

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/race"
	"github.com/repool-go/repool/internal/value"
)

// reuses checks that every length is served within the bound on waste, and that
// what Get gave is found again.
func reuses[E any](t *testing.T, s *Slices[E], longest int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 600 {
		n := min(1+i, longest)
		if i > 300 {
			n = 1 + random.IntN(longest)
		}
		b := s.Get(n)
		if len(b) != n || n*value.SizeOf[E]() >= 128 && float64(cap(b)) > 1.25*float64(n) {
			t.Fatalf("%T: Get(%d) has length %d and capacity %d", b, n, len(b), cap(b))
		}
		s.Put(b[:0])
		again := s.Get(n)
		if &again[0] != &b[0] || cap(again) != cap(b) {
			t.Fatalf("%T: Get(%d) did not find the slice again", b, n)
		}
		s.Put(again)

		foreign := make([]E, n)
		s.Clear()
		s.Put(foreign)
		if idle := s.Stats().IdleBytes / int64(value.SizeOf[E]()); idle > 0 {
			if b := s.Get(int(idle)); &b[0] != &foreign[0] || cap(b) > n || n >= 128 && float64(n) > 1.25*float64(cap(b)+1) {
				t.Fatalf("%T: a capacity of %d came back as %d, or not at all", b, n, cap(b))
			}
		} else if n*value.SizeOf[E]() >= 8 {
			t.Fatalf("%T: a capacity of %d was not kept", foreign, n)
		}
	}
}

func TestSlicesOfEveryLength(t *testing.T) {
	reuses(t, new(Slices[byte]), 300_000)
	reuses(t, &Slices[byte]{MaxCap: 1000}, 1000)
	reuses(t, &Slices[byte]{MaxCap: math.MaxInt, Budget: NewBudget(1 << 20)}, 5000)
	reuses(t, new(Slices[[3]byte]), 50_000)
	reuses(t, new(Slices[string]), 5000)
	reuses(t, new(Slices[[1000]byte]), 200)
}

func TestSlicesAtTheEdges(t *testing.T) {
	s := &Slices[byte]{MaxCap: 100}
	if b := s.Get(0); b == nil || len(b) != 0 || len(s.Make(0)) != 0 {
		t.Errorf("Get(0) = %#v", b)
	}
	s.Put(nil)
	wantCounts(t, s.Stats(), counts{})

	large := s.Get(101)
	if len(large) != 101 || cap(large) != 101 {
		t.Errorf("above MaxCap, Get gave length %d and capacity %d", len(large), cap(large))
	}
	s.Put(large[:1])
	s.Put([]byte{})
	s.Put(make([]byte, 7))
	wantCounts(t, s.Stats(), counts{Gets: 1, Misses: 1, Made: 1, Puts: 3, Rejected: 3})

	for _, get := range []func(int) []byte{s.Get, s.Make} {
		if text := panicOf(func() { get(-1) }); !strings.Contains(text, "len out of range") {
			t.Errorf("a negative length panics with %q", text)
		}
	}

	var words Slices[uint64]
	words.Put(make([]uint64, 8<<20))
	words.Put(make([]uint64, 8<<20+1))
	wantCounts(t, words.Stats(), counts{Puts: 2, Rejected: 1, Idle: 1, IdleBytes: 64 << 20})
	words.Clear()

	var empty Slices[struct{}]
	b := empty.Make(math.MaxInt)
	if empty.Put(b); len(b) != math.MaxInt || len(empty.Get(3)) != 3 {
		t.Error("elements of no size do not work")
	}
	wantBalance(t, empty.Stats())
}

func dirty(b []byte) []byte {
	for i := range cap(b) {
		b[:cap(b)][i] = 0xff
	}
	return b
}

func isZero(b []byte) bool {
	return !slices.ContainsFunc(b[:cap(b)], func(c byte) bool { return c != 0 })
}

func TestMakeIsZeroThroughItsCapacity(t *testing.T) {
	proctest.SetProcs(t, 1)
	for _, s := range []*Slices[byte]{{}, {Wipe: true}} {
		for range 2 * hotPuts {
			b := s.Make(900)
			if len(b) != 900 || !isZero(b) {
				t.Fatal("Make gave old data")
			}
			s.Put(dirty(b)[:1])
		}
		if made := s.Stats().Made; made != 1 {
			t.Errorf("made %d", made)
		}
	}
}

func TestWipeZeroesKeptOrNot(t *testing.T) {
	s := &Slices[byte]{Wipe: true, MaxCap: 2000, Budget: NewBudget(1024)}
	for _, capacity := range []int{1100, 1024, 5000, 3} { // kept, dropped, too large, too small
		b := dirty(make([]byte, 1, capacity))
		if s.Put(b); !isZero(b) {
			t.Errorf("a slice of %d keeps its secret", capacity)
		}
	}
	wantCounts(t, s.Stats(), counts{Puts: 4, Dropped: 1, Rejected: 2, Idle: 1, IdleBytes: 1024})
}

func TestIdleSlicesKeepNothingAlive(t *testing.T) {
	type element struct {
		_ int
		p [1]*item
	}
	var s Slices[element]
	for range 2 * hotPuts {
		s.Put(s.Get(8))
	}
	b := s.Get(8)
	b[7].p[0] = newItem()
	w := weak.Make(b[7].p[0])
	s.Put(b[:0])
	eventually(t, "the element's value is collected", func() bool { return w.Value() == nil })
	runtime.KeepAlive(&s)
}

func TestWarmSlicesAndBuffersDoNotAllocate(t *testing.T) {
	proctest.SetProcs(t, 1)
	budget := NewBudget(1 << 30)
	for _, budget := range []*Budget{nil, budget} {
		s, buffers := &Slices[byte]{Budget: budget, IdleTimeout: driven}, &Buffers{Budget: budget, IdleTimeout: driven}
		n := testing.AllocsPerRun(19, func() { // many runs, to round away what other pools' timers allocate
			for i := range 500 {
				b, buf := s.Get(100<<(i%2*11)), buffers.Get()
				buf.Write(b[:100])
				s.Put(b)
				buffers.Put(buf)
			}
		})
		if n != 0 && !race.Enabled {
			t.Errorf("%v allocations", n)
		}
		wantCounts(t, s.Stats(), counts{Gets: 10000, Misses: 2, Made: 2, Puts: 10000, Idle: 2, IdleBytes: 128 + 224<<10})
		wantCounts(t, buffers.Stats(), counts{Gets: 10000, Misses: 1, Made: 1, Puts: 10000, Idle: 1, IdleBytes: 112})
	}
}

func TestSliceOfMatchesTheLanguage(t *testing.T) {
	array := make([]int16, 9)
	if b := value.SliceOf[int16](value.ArrayOf(array), 2, 9); &b[0] != &array[0] || len(b) != 2 || cap(b) != 9 {
		t.Errorf("length %d, capacity %d", len(b), cap(b))
	}
}

func TestSlicesOnBothSidesOfTheInlineClasses(t *testing.T) {
	proctest.SetProcs(t, 1)
	if last := classOf[byte](defaultMaxBytes); last != usualClasses-1 {
		t.Fatalf("the default MaxCap is in class %d of %d", last, usualClasses)
	}
	type element [1 << 20]byte
	s := &Slices[element]{MaxCap: 70}
	array := make([]element, s.MaxCap)
	for _, c := range []struct{ put, get, want int }{{64, 64, 64}, {69, 60, 64}, {70, 65, 70}} {
		b := array[:c.put:c.put]
		s.Put(b)
		if got := s.Get(c.get); &got[0] != &b[0] || cap(got) != c.want {
			t.Errorf("%+v: a capacity of %d, or another slice", c, cap(got))
		}
		s.Put(b)
		s.Clear()
	}
	wantCounts(t, s.Stats(), counts{Gets: 3, Puts: 6, Evicted: 3})
}
