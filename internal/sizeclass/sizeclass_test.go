//go:build go1.26

package sizeclass

import "testing"

func TestEverySizeGetsTheFirstClassThatHoldsIt(t *testing.T) {
	for class := 1; class <= Of(1<<30); class++ {
		low, high := Size(class-1)+1, Size(class)
		for _, size := range []int{low, low + (high-low)/2, high} {
			if got := Of(uint(size)); got != class {
				t.Errorf("Of(%d) = %d, want %d", size, got, class)
			}
		}
		if low >= 128 && float64(high) > 1.25*float64(low) {
			t.Errorf("a request of %d B gets %d B", low, high)
		}
		if high <= 4<<20 && allocated(high) != high {
			t.Errorf("the allocator rounds the class of %d B up to %d", high, allocated(high))
		}
	}
}

func TestPowersOfTwoAreClasses(t *testing.T) {
	for shift := 3; shift <= 30; shift++ {
		if got := Size(Of(1 << shift)); got != 1<<shift {
			t.Errorf("%d B is rounded to %d", 1<<shift, got)
		}
	}
}
