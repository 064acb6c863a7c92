package chart

import (
	"cmp"
	"errors"
	"slices"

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

// SVG implements [Chart].
func (s Scatter) SVG() (string, error) {
	const height = 210
	p := newPlot()
	p.Add(&plotter.Grid{Horizontal: gridLine, Vertical: gridLine})
	front := slices.SortedFunc(slices.Values(s.Front), func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	p.Add(&plotter.Line{XYs: coordinates(front), LineStyle: draw.LineStyle{Color: ink, Width: 1}})
	var all []Point
	for _, series := range s.Series {
		all = append(all, series.Points...)
		dots := dotsOf(series.Style)
		dots.XYs = coordinates(series.Points)
		p.Add(dots)
	}
	for _, r := range s.Rings {
		p.Add(ringAmong{r, front, all})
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
