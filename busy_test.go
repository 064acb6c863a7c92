//go:build go1.26

package repool

import (
	"bytes"
	"testing"
	"unsafe"

	"github.com/repool-go/repool/internal/fillmark"
	"github.com/repool-go/repool/internal/observe"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/stack"
)

// Each policy has a few lines of its own for an open stack. They must turn away
// all that its slow path would treat with more care.

func heatSlices(s *Slices[byte], n int) {
	for range 2 * hotPuts {
		s.Put(s.Get(n))
	}
}

func TestBusySlicesNeverStretchAnArray(t *testing.T) {
	proctest.SetProcs(t, 1)
	s := &Slices[byte]{IdleTimeout: driven}
	heatSlices(s, 1024)
	s.Get(1024)
	short := make([]byte, 1000)
	s.Put(short)
	if b := s.Get(1024); unsafe.SliceData(b) == unsafe.SliceData(short) {
		t.Errorf("an array of %d B came back with a capacity of %d", cap(short), cap(b))
	}
}

func TestBusySlicesStillWipe(t *testing.T) {
	proctest.SetProcs(t, 1)
	s := &Slices[byte]{Wipe: true, IdleTimeout: driven}
	heatSlices(s, 64)
	secret := s.Get(64)
	secret[0] = 1
	if s.Put(secret); s.Get(64)[0] != 0 {
		t.Error("a secret was kept")
	}
}

func TestSlicesAboveTheUsualClasses(t *testing.T) {
	proctest.SetProcs(t, 1)
	s := &Slices[byte]{MaxCap: 96 << 20, IdleTimeout: driven}
	defer s.Clear()
	for _, n := range []int{64 << 20, 80 << 20, 96 << 20} {
		b := s.Get(n)
		s.Put(b)
		if again := s.Get(n); cap(b) != n || !observe.On() && &again[0] != &b[0] {
			t.Errorf("a slice of %d B had a capacity of %d, or was not reused", n, cap(b))
		}
	}
}

func TestBusyBuffersLetALargeOneGo(t *testing.T) {
	proctest.SetProcs(t, 1)
	b := &Buffers{IdleTimeout: driven}
	for range 2 * hotPuts {
		b.Put(b.Get())
	}
	b.Get()
	b.Put(bytes.NewBuffer(make([]byte, 2*fillmark.AlwaysKept))) // small enough for a private stack
	for range fillmark.MaxSmall + 1 {
		b.Put(b.Get())
	}
	if size := b.Get().Cap(); size > fillmark.AlwaysKept {
		t.Errorf("a buffer of %d B outlasted %d empty requests", size, fillmark.MaxSmall)
	}
}

func TestStacksFollowTheGrowthOfTheirTable(t *testing.T) {
	proctest.SetProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	heat(p)
	p.started().CacheOf(7)
	p.Put(p.Get())
	if _, ok := stack.Get[*item](&p.stacks); !ok {
		t.Error("the new table leads to a closed stack")
	}
	wantCounts(t, p.Stats(), counts{Gets: 2*hotPuts + 2, Misses: 1, Made: 1, Puts: 2*hotPuts + 1})
}
