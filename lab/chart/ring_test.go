package chart

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func TestTheLineNeverCrossesARingsLabel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	frame := draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: 340, Y: 180}}}
	for range 200 {
		// A front falls from left to right, and often ends on the frame.
		line := []vg.Point{{Y: 180}}
		for range 5 {
			last := line[len(line)-1]
			line = append(line, vg.Point{X: min(last.X+vg.Length(random.IntN(140)), 340), Y: max(last.Y-vg.Length(random.IntN(100)), 0)})
		}
		ring := line[random.IntN(len(line))]
		box, _ := labelBox(ring, vg.Point{X: 36, Y: 11}, frame.Rectangle, line, line)
		label := draw.Canvas{Rectangle: box}
		for i := range 1000 * (len(line) - 1) {
			from, to := line[i/1000], line[i/1000+1]
			if label.Contains(from.Add(to.Sub(from).Scale(vg.Length(i%1000) / 1000))) {
				t.Fatalf("%v crosses the label of %v at %v", line, ring, box)
			}
		}
		if !frame.Contains(box.Min) || !frame.Contains(box.Max) {
			t.Fatalf("the label of %v is outside the frame, at %v", ring, box)
		}
	}
}
