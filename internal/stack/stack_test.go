//go:build go1.26

package stack

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/proc/proctest"
)

// A fixture is the stack of processor 0, which is the only one.
type fixture struct {
	Table
	Control
	slots []*int
}

func open(t *testing.T, shape Shape, values ...*int) *fixture {
	proctest.SetProcs(t, 1)
	f := new(fixture)
	f.Grow(1)
	f.Init(&f.Table, 0)
	var sizes []int
	if shape.Bytes > 0 {
		sizes = slices.Repeat([]int{10}, len(values))
	}
	f.slots = NewSlots[*int](&f.Control, shape.Values+1, shape.Bytes > 0)
	Load(&f.Control, f.slots, values, sizes, shape.Bytes)
	Open(&f.Control, &f.Table, 0, &shape, &f.slots[0])
	return f
}

func TestProcessorsShareNoCacheLine(t *testing.T) {
	for i := range 1000 {
		var table Table
		table.Grow(1 + i/4)
		if at := uintptr(unsafe.Pointer(table.at(0))); unsafe.Sizeof(Stack{}) != CacheLine || at%CacheLine != 0 {
			t.Errorf("stacks of %d B start at %#x", unsafe.Sizeof(Stack{}), at)
		}
	}
}

func TestBothModesKeepTheirBoundsAndCounts(t *testing.T) {
	for _, mode := range []Mode{Shared, Private} {
		first, second := new(int), new(int)
		f := open(t, Shape{Mode: mode, Values: 3, Bytes: 100}, first)
		for i, c := range []struct {
			size int
			fits bool
		}{{91, false}, {math.MaxInt, false}, {90, true}, {1, false}, {0, true}, {0, false}} {
			if PutSized(&f.Table, second, c.size) != c.fits {
				t.Errorf("mode %d: Put %d, of %d B, fits: %v", mode, i, c.size, !c.fits)
			}
		}
		if v, _ := Get[*int](&f.Table); v != second {
			t.Errorf("mode %d: Get gave another value", mode)
		}
		want := Change{Puts: 2, Hits: 1, Values: 1, Bytes: 90}
		if open, closed := f.Change(), f.Close(); open != want || closed != want {
			t.Errorf("mode %d: %+v, then %+v", mode, open, closed)
		}
		if _, ok := Get[*int](&f.Table); ok || PutSized(&f.Table, second, 0) || f.Held() != 0 {
			t.Errorf("mode %d: the closed stack is in service", mode)
		}
		values, sizes := make([]*int, 2), make([]int, 2)
		Unload(&f.Control, f.slots, values, sizes)
		if !slices.Equal(values, []*int{first, second}) || !slices.Equal(sizes, []int{10, 90}) || !slices.Equal(f.slots, make([]*int, 4)) {
			t.Errorf("mode %d: unloaded %v of %v B, and left %v", mode, values, sizes, f.slots)
		}
	}
}

// A thief that looked in between would otherwise miss the values.
func TestAStackThatIsBeingClosedLooksHasMore(t *testing.T) {
	f := open(t, Shape{Mode: Shared, Values: 3}, new(int))
	if f.Close(); !f.Peek().Has(HasMore) {
		t.Errorf("the word is %#x", f.Peek())
	}
}

func TestOperationsInFlightOnAnAbandonedStack(t *testing.T) {
	f := open(t, Shape{Mode: Private, Values: 3}, new(int), new(int))
	f.Revoke()
	if _, ok := Get[*int](&f.Table); ok || Put(&f.Table, new(int)) {
		t.Error("a revoked stack is in service")
	}
	if change, lost := f.Abandon(); change != (Change{Values: -2}) || lost != 2 {
		t.Errorf("%+v, and %d values are lost", change, lost)
	}
	// These saw the bounds before they were cleared.
	push(f.at(0), new(int))
	pop[*int](f.at(0))
	pop[*int](f.at(0))
	if puts, gets := f.Late(); puts != 1 || gets != 2 {
		t.Errorf("%d Puts and %d Gets were late", puts, gets)
	}
	if change := f.Close(); change != (Change{}) {
		t.Errorf("they are counted again: %+v", change)
	}
}

// A Put fills its slot before it commits, and must empty it again if the stack was
// closed in between. That takes luck, so a thief tries until it has had some.
func TestPutThatLosesItsStackLeavesNoCopy(t *testing.T) {
	proctest.NeedNative(t)
	if runtime.NumCPU() < 2 || testing.Short() {
		t.Skip("needs two real cores")
	}
	for _, bytes := range []int64{0, 100} {
		f := open(t, Shape{Mode: Shared, Values: 1, Bytes: bytes})
		runtime.GOMAXPROCS(2)
		f.Grow(2)
		f.Close()
		var stop atomic.Bool
		var thief sync.WaitGroup
		thief.Go(func() {
			for !stop.Load() {
				f.at(0).word.Store(0) // as Close does
				f.at(1).word.Store(0)
			}
		})
		v, deadline := new(int), time.Now().Add(time.Minute)
		for lost := 0; lost < 10 && !t.Failed(); {
			id := proc.Pin()
			Load(&f.Control, f.slots, nil, nil, bytes)
			Open(&f.Control, &f.Table, id, &Shape{Mode: Shared, Values: 1, Bytes: bytes}, &f.slots[0])
			top := f.at(id).top
			kept := bytes == 0 && Put(&f.Table, v) || bytes > 0 && PutSized(&f.Table, v, 1)
			begun := f.at(id).top != top
			f.at(id).word.Store(0)
			proc.Unpin(id)
			if begun && !kept {
				if lost++; f.slots[0] != nil {
					t.Error("a value was left in a vacant slot")
				}
			}
			if f.slots[0] = nil; time.Now().After(deadline) {
				t.Error("the thief never came between the two steps")
			}
		}
		stop.Store(true)
		thief.Wait()
	}
}
