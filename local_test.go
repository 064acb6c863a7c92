//go:build go1.26

package repool

import (
	"testing"

	"github.com/repool-go/repool/internal/proc/proctest"
)

func TestLocalCounts(t *testing.T) {
	proctest.SetProcs(t, 1)
	var keeps, resets, evicts int
	p := &Pool[*item]{
		New:   newItem,
		Keep:  func(v *item) bool { keeps++; return v.size < 10 },
		Reset: func(*item) { resets++ },
		Size:  itemSize,
		Evict: func(*item) { evicts++ },
	}
	l := p.Local()
	for range 100 {
		l.Put(l.Get())
	}
	wantCounts(t, p.Stats(), counts{Gets: 1, Misses: 1, Made: 1})

	l.Put(sized(10))
	wantCounts(t, p.Stats(), counts{Gets: 1, Misses: 1, Made: 1, Puts: 1, Rejected: 1})

	for _, v := range items(999) {
		l.Put(v)
	}
	if idle := p.Stats().Idle; idle < 1000-maxLocal || idle == 1000 {
		t.Errorf("%d of 1000 values were spilled", idle)
	}
	l.Flush()
	wantCounts(t, p.Stats(), counts{Gets: 1, Misses: 1, Made: 1, Puts: 1001, Rejected: 1, Idle: 1000, IdleBytes: 1000})
	if keeps != 1100 || resets != 1099 || evicts != 1 {
		t.Errorf("Keep, Reset and Evict ran %d, %d and %d times", keeps, resets, evicts)
	}

	repeat(1000, l.Get)
	wantCounts(t, p.Stats(), counts{Gets: 1001, Misses: 1, Made: 1, Puts: 1001, Rejected: 1})
}

func TestLocalSpillsWithinLimitsThoughEvictUsesIt(t *testing.T) {
	var l *Local[*item]
	seen := map[*item]int{}
	p := &Pool[*item]{MaxIdle: 5}
	p.Evict = func(v *item) {
		if seen[v]++; len(seen) < 20 {
			l.Put(newItem())
		}
	}
	l = p.Local()
	for _, v := range items(300) {
		l.Put(v)
	}
	l.Flush()
	wantCounts(t, p.Stats(), counts{Puts: 319, Dropped: 314, Idle: 5})
	if len(seen) != 314 {
		t.Errorf("Evict saw %d different values", len(seen))
	}
}

func TestLocalKeepsItsValueThoughASpillPanics(t *testing.T) {
	proctest.SetProcs(t, 1)
	const n = 3 * maxLocal
	evicts := 0
	p := &Pool[*item]{MaxIdle: 1, Evict: func(*item) { evicts++; panic("Evict") }}
	l := p.Local()
	for _, v := range items(n) {
		panicOf(func() { l.Put(v) })
	}
	for panicOf(l.Flush) != "" {
	}
	wantCounts(t, p.Stats(), counts{Puts: n, Dropped: n - 1, Idle: 1})
	if evicts != n-1 {
		t.Errorf("Evict ran %d times", evicts)
	}
}

// So it is with a package-level Local, and hooks that are set in init.
func TestLocalRunsHooksThatWereSetBeforeItsFirstUse(t *testing.T) {
	for _, getFirst := range []bool{false, true} {
		p, v, calls := &Pool[*item]{New: newItem}, newItem(), 0
		l := p.Local()
		p.Keep = func(*item) bool { calls++; return true }
		p.Reset = func(*item) { calls++ }
		if getFirst {
			v = l.Get()
		}
		if l.Put(v); calls != 2 {
			t.Errorf("with a Get first %v: %d of the 2 hooks ran", getFirst, calls)
		}
	}
}
