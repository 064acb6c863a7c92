package chart

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Scatter is a chart of choices that trade one cost against another.
type Scatter struct {
	Title  string
	X, Y   Axis
	Series []Series
	Front  []Point // those that no other beats, which a line joins
	Rings  []Ring
}

// A Ring singles out a point, and names it.
type Ring struct {
	Point
	Label string
}

// SVG implements [Chart].
func (s Scatter) SVG() (string, error) {
	const height = 210
	p := newPlot()
	p.Add(&plotter.Grid{Horizontal: gridLine, Vertical: gridLine})
	front := slices.SortedFunc(slices.Values(s.Front), func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	p.Add(&plotter.Line{XYs: coordinates(front), LineStyle: draw.LineStyle{Color: ink, Width: 1}})
	for _, series := range s.Series {
		dots := dotsOf(series.Style)
		dots.XYs = coordinates(series.Points)
		p.Add(dots)
	}
	for _, r := range s.Rings {
		p.Add(r)
	}

	left, right := span(s.Series, Point.xSpan)
	bottom, top := span(s.Series, Point.ySpan)
	if err := errors.Join(s.X.apply(&p.X, left, right), s.Y.apply(&p.Y, bottom, top)); err != nil {
		return "", err
	}
	return frame(p, height, s.Title, s.Series, func(s Style, c *draw.Canvas) { dotsOf(s).Thumbnail(c) })
}

func dotsOf(s Style) *plotter.Scatter {
	_, dots := lineOf(s)
	dots.Radius = 3.5
	if dots.Shape == (draw.CrossGlyph{}) {
		dots.Shape = boldCross{}
	}
	return dots
}

// boldCross can be seen without a line through it, which the library's cannot.
type boldCross struct{}

func (boldCross) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	pen, r := draw.LineStyle{Color: style.Color, Width: 1.5}, 0.75*style.Radius
	c.StrokeLine2(pen, at.X-r, at.Y-r, at.X+r, at.Y+r)
	c.StrokeLine2(pen, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

func coordinates(points []Point) plotter.XYs {
	xys := make(plotter.XYs, len(points))
	for i, pt := range points {
		xys[i] = plotter.XY{X: pt.X, Y: pt.Y}
	}
	return xys
}

// Plot implements [plot.Plotter]. The label is on the side of the chart's middle.
func (r Ring) Plot(c draw.Canvas, p *plot.Plot) {
	const radius = 7
	toX, toY := p.Transforms(&c)
	at := vg.Point{X: toX(r.X), Y: toY(r.Y)}
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.RingGlyph{}}, at)

	label, offset := lettering(textSize), vg.Point{X: radius, Y: radius}
	if at.X > c.Center().X {
		label.XAlign, offset.X = draw.XRight, -radius
	}
	if at.Y > c.Center().Y {
		label.YAlign, offset.Y = draw.YTop, -radius
	}
	c.FillText(label, at.Add(offset), r.Label)
}
