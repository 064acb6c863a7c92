//go:build go1.26

package release

import (
	"slices"
	"testing"
)

const mib = 1 << 20

// looksUntilCollection returns after how many looks d collects, or -1 if it does not.
// The garbage is let go before the first. step changes the heap between looks.
func looksUntilCollection(d *decider, g garbage, h heap, step func(*heap)) int {
	for looks := range 2 * maxDelay {
		switch d.decide(g, h) {
		case collect:
			return looks
		case stop:
			return -1
		}
		g = garbage{}
		step(&h)
	}
	return -1
}

func quiet(*heap) {}

// allocating returns the step of a program that allocates so much a second.
func allocating(bytes uint64) func(*heap) {
	return func(h *heap) {
		h.allocated += bytes
		if h.objects += bytes; h.objects >= h.goal {
			h.collections, h.objects = h.collections+1, h.goal/2
		}
	}
}

func TestWhenToCollect(t *testing.T) {
	burst := heap{objects: 512 * mib, goal: 1024 * mib}
	for name, c := range map[string]struct {
		garbage
		heap
		step func(*heap)
		want int
	}{
		"a quiet program":            {garbage{bytes: 500 * mib}, burst, quiet, quietLooks},
		"a trickle":                  {garbage{bytes: 500 * mib}, burst, allocating(mib), quietLooks},
		"values of unknown size":     {garbage{unsized: true}, burst, quiet, quietLooks},
		"a busy program":             {garbage{bytes: 500 * mib}, burst, allocating(20 * mib), -1},
		"a collection follows":       {garbage{bytes: 500 * mib}, burst, func(h *heap) { h.collections++ }, -1},
		"a collection came first":    {garbage{bytes: 500 * mib}, heap{objects: 40 * mib}, quiet, -1},
		"a small part of the heap":   {garbage{bytes: 100 * mib}, burst, quiet, -1},
		"a small heap":               {garbage{bytes: 4 * mib}, heap{objects: 5 * mib}, quiet, -1},
		"a small heap, unknown size": {garbage{unsized: true}, heap{objects: 10 * mib}, quiet, -1},
	} {
		if got := looksUntilCollection(new(decider), c.garbage, c.heap, c.step); got != c.want {
			t.Errorf("%s: a collection after %d looks, want %d", name, got, c.want)
		}
	}
}

func TestSmallAmountsAddUp(t *testing.T) {
	d, h := new(decider), heap{objects: 512 * mib}
	for _, want := range []int{-1, -1, quietLooks} {
		if got := looksUntilCollection(d, garbage{bytes: 50 * mib}, h, quiet); got != want {
			t.Fatalf("a collection after %d looks, want %d", got, want)
		}
	}
}

func TestFruitlessCollectionsGetRarer(t *testing.T) {
	d, h := new(decider), heap{objects: 512 * mib}
	try := func(g garbage, left uint64) int {
		looks := looksUntilCollection(d, g, h, quiet)
		h.collections++
		d.collected(heap{objects: left})
		return looks
	}
	unsized := garbage{unsized: true}
	got := []int{try(unsized, h.objects), try(unsized, h.objects), try(unsized, h.objects), try(garbage{bytes: 500 * mib}, mib), try(unsized, mib)}
	if want := []int{2, 4, 8, 2, 2}; !slices.Equal(got, want) {
		t.Errorf("collections after %v looks, want %v", got, want)
	}
}
