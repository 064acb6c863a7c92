package chart

import (
	"slices"
	"testing"

	"github.com/repool-go/repool/lab/unit"
)

func TestScatter(t *testing.T) {
	bytes := Axis{Unit: unit.Bytes}
	s := Scatter{
		X: bytes, Y: bytes,
		Series: []Series{{Name: "crosses", Style: Purple, Points: []Point{at(1, 400), at(20, 0)}}},
		Front:  []Point{at(20, 0), at(1, 400)},
		Rings:  []Ring{{at(20, 0), "<chosen>"}},
	}
	got := texts(t, s)
	for _, want := range []string{"crosses", "<chosen>", "20 B", "400 B"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
	if _, err := (Scatter{X: bytes, Y: bytes}).SVG(); err == nil {
		t.Error("a chart of nothing was drawn")
	}
}
