//go:build go1.26

package shelf

import (
	"slices"
	"testing"
)

func TestAnEmptiedShelfGivesItsArrayBack(t *testing.T) {
	s := Shelf[int]{Sized: true}
	s.Push(100_000)
	s.Trim(10)
	s.PopOldest(99_990)
	if s.Trim(10); cap(s.array) > 80 || s.Len() != 10 || len(s.sizes) != 10 {
		t.Errorf("%d values keep %d slots", s.Len(), cap(s.array))
	}
}

func TestAShelfInUseKeepsItsArray(t *testing.T) {
	var s Shelf[int]
	s.Push(1000)
	s.Pop(1000)
	if s.Trim(10); cap(s.values) < 1000 {
		t.Errorf("%d slots are left", cap(s.values))
	}
}

func TestEvictedSlotsAreUsedAgain(t *testing.T) {
	for _, c := range [][2]int{{0, 0}, {1, 0}, {2, 16}, {7, 3}, {100, 0}, {100, 16}, {100, 200}} {
		held, reserved := c[0], c[1]
		s := Shelf[int]{Sized: true}
		newest := 0
		push := func() {
			newest++
			values, sizes := s.Push(1)
			values[0], sizes[0] = newest, newest
		}
		for range held {
			push()
		}
		allocations := testing.AllocsPerRun(1, func() {
			for range 1000 {
				s.Reserve(reserved)
				push()
				values, sizes := s.PopOldest(1)
				if want := newest - held; values[0] != want || sizes[0] != want {
					t.Fatalf("holding %d: the oldest is %d of size %d, not %d", held, values[0], sizes[0], want)
				}
				clear(values)
			}
		})
		if allocations > 0 {
			t.Errorf("holding %d: %v allocations", held, allocations)
		}
		inArray := slices.DeleteFunc(slices.Clone(s.array[:cap(s.array)]), func(v int) bool { return v == 0 })
		if !slices.Equal(inArray, s.Values()) {
			t.Errorf("the array has %v, and the shelf %v", inArray, s.Values())
		}
	}
}
