package shelf

import "testing"

func TestAnEmptiedShelfGivesItsArrayBack(t *testing.T) {
	s := Shelf[int]{Sized: true}
	s.Push(100_000)
	s.Trim(10)
	s.PopOldest(99_990)
	if s.Trim(10); s.spent+cap(s.values) > 80 || s.Len() != 10 || len(s.sizes) != 10 {
		t.Errorf("%d values keep %d slots", s.Len(), s.spent+cap(s.values))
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
