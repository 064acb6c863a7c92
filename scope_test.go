//go:build go1.26

package repool

import (
	"slices"
	"testing"

	"github.com/repool-go/repool/internal/race"
)

func TestScopeGivesAllBackInReverse(t *testing.T) {
	var order []int
	numbers := Pool[*int]{Reset: func(n *int) { order = append(order, *n) }}
	var blocks Slices[int]
	var scope Scope
	for range 2 {
		order = nil
		for i := range 5 {
			numbers.PutAtEnd(&scope, &i)
			b := blocks.MakeIn(&scope, 100)
			if cap(b) != 100 || slices.Max(b) != 0 {
				t.Fatalf("MakeIn gave %v with capacity %d", b, cap(b))
			}
			b[99], *blocks.NewIn(&scope) = 1, 1
		}
		if order != nil {
			t.Fatal("a value went back before Release")
		}
		scope.Release()
		scope.Release()
		if !slices.Equal(order, []int{4, 3, 2, 1, 0}) {
			t.Errorf("they went back in the order %v", order)
		}
	}
	if s := blocks.Stats(); s.Gets != 20 || s.Puts != 20 {
		t.Errorf("%d Gets and %d Puts, want 20 of each", s.Gets, s.Puts)
	}
}

func TestNilScopePoolsNothing(t *testing.T) {
	var numbers Pool[*int]
	var blocks Slices[int]
	numbers.PutAtEnd(nil, blocks.NewIn(nil))
	if len(blocks.MakeIn(nil, 9)) != 9 || blocks.Stats().Gets+numbers.Stats().Puts != 0 {
		t.Error("a pool was used")
	}
}

func TestScopeLendsBuffers(t *testing.T) {
	var buffers Buffers
	var scope Scope
	for _, in := range []*Scope{&scope, &scope, nil} {
		buf := buffers.GetIn(in, 300)
		if buf.Len() != 0 || buf.Cap() < 300 {
			t.Errorf("GetIn gave %q with capacity %d", buf, buf.Cap())
		}
		buf.WriteString("used")
		scope.Release()
	}
	if s := buffers.Stats(); s.Gets != 2 || s.Puts != 2 {
		t.Errorf("%d Gets and %d Puts, want 2 of each", s.Gets, s.Puts)
	}
}

func TestWarmScopeAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	var blocks Slices[byte]
	if n := testing.AllocsPerRun(100, func() {
		var scope Scope
		defer scope.Release()
		blocks.MakeIn(&scope, 4000)[0] = 1
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAppendPutsOutgrownArraysBack(t *testing.T) {
	var pool Slices[int]
	for range 2 {
		var got, want []int
		for i := range 3000 {
			got, want = pool.Append(got, i), append(want, i)
			if i%1000 == 0 { // the values may be in the array that is outgrown
				got, want = pool.Append(got, got...), append(want, want...)
			}
		}
		if !slices.Equal(got, want) || slices.Max(append(got[len(got):cap(got)], 0)) != 0 {
			t.Fatal("Append differs from append")
		}
	}
	if s := pool.Stats(); s.Misses > s.Gets/2+1 && !race.Enabled {
		t.Errorf("%d of %d Gets missed", s.Misses, s.Gets)
	}
}
