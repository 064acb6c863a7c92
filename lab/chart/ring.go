package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Ring singles out a point, and names it.
type Ring struct {
	Point
	Label string
}

const ringRadius = 7

// A ringAmong is a Ring with what its label must avoid.
type ringAmong struct {
	Ring
	line, dots []Point
}

// Plot implements [plot.Plotter].
func (r ringAmong) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	place := func(points ...Point) (all []vg.Point) {
		for _, pt := range points {
			all = append(all, vg.Point{X: toX(pt.X), Y: toY(pt.Y)})
		}
		return all
	}
	at := place(r.Point)[0]
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: ringRadius, Shape: draw.RingGlyph{}}, at)

	label := lettering(textSize)
	label.YAlign = draw.YCenter
	size := vg.Point{X: 1.15 * label.Width(r.Label), Y: textSize} // the reader's font may be wider
	box, gap := labelBox(at, size, c.Rectangle, place(r.line...), place(r.dots...))
	if gap.X != 0 || gap.Y != 0 {
		from := at.Add(gap.Scale(ringRadius / length(gap)))
		c.StrokeLines(draw.LineStyle{Color: ink, Width: 0.5, Dashes: []vg.Length{1, 1}}, []vg.Point{from, from.Add(gap)})
	}
	c.FillText(label, box.Min.Add(vg.Point{Y: size.Y / 2}), r.Label)
}

// labelBox returns the nearest place for the label of a ring that is within the
// frame, and clear of the line and the dots. The gap leads there from the ring.
func labelBox(ring, size vg.Point, frame vg.Rectangle, line, dots []vg.Point) (best vg.Rectangle, gap vg.Point) {
	const directions, steps, step, clearance = 16, 8, 8, 4
	leastHarm := math.MaxInt
	for i := range steps * directions {
		sin, cos := math.Sincos(math.Pi/4 + 2*math.Pi*float64(i)/directions)
		way, distance := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}, vg.Length(i/directions*step)
		// The box touches this point with the side or the corner that faces the ring.
		touch := ring.Add(way.Scale(ringRadius + 2 + distance))
		corner := touch.Add(vg.Point{X: (side(cos) - 1) * size.X / 2, Y: (side(sin) - 1) * size.Y / 2})
		box := vg.Rectangle{Min: corner, Max: corner.Add(size)}

		margin := vg.Point{X: clearance, Y: clearance}
		around := draw.Canvas{Rectangle: vg.Rectangle{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}}
		harm := 0
		for _, dot := range dots {
			if around.Contains(dot) {
				harm++
			}
		}
		within := draw.Canvas{Rectangle: frame}
		if !within.Contains(box.Min) || !within.Contains(box.Max) || crosses(line, around.Rectangle) {
			harm = len(dots) + 1
		}
		if harm < leastHarm {
			leastHarm, best, gap = harm, box, way.Scale(distance)
		}
	}
	return best, gap
}

// side says where a box lies along one axis: from -1, wholly before, to 1, wholly after.
func side(component float64) vg.Length { return vg.Length(max(min(2*component, 1), -1)) }

func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(float64(p.X), float64(p.Y))) }

func crosses(line []vg.Point, box vg.Rectangle) bool {
	inside := draw.Canvas{Rectangle: box}
	for i := 1; i < len(line); i++ {
		way := line[i].Sub(line[i-1])
		for along := vg.Length(0); along < length(way); along++ {
			if inside.Contains(line[i-1].Add(way.Scale(along / length(way)))) {
				return true
			}
		}
	}
	return false
}
