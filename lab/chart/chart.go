// Package chart draws line charts, bar charts, scatter plots and histograms as SVG.
//
// A chart has no background, and its colours are mid-tones that read on white
// and on black. Its text is in currentColor, so a page that inlines the chart
// can raise the contrast with one CSS rule.
package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Chart draws itself as an svg element, fit for a file or for an HTML page.
type Chart interface {
	SVG() (string, error)
}

// A Series is the points that share one entry of the legend.
type Series struct {
	Name   string
	Style  Style
	Points []Point
}

// A Point is a measurement Y, which is known to lie between Lo and Hi, at X.
type Point struct {
	X, Y, Lo, Hi float64
}

// A Style tells a series from the others by colour and, for readers who do not
// see the colours, by shape and dash.
type Style int

const (
	Grey Style = iota
	Orange
	Blue
	Purple
	Green
)

var styles = [...]struct {
	color  color.NRGBA
	shape  draw.GlyphDrawer
	dashes []vg.Length
}{
	Grey:   {color.NRGBA{0x8b, 0x94, 0x9e, 0xff}, draw.BoxGlyph{}, []vg.Length{5, 3}},
	Orange: {color.NRGBA{0xe0, 0x7b, 0x1a, 0xff}, draw.PyramidGlyph{}, nil},
	Blue:   {color.NRGBA{0x2f, 0x81, 0xf7, 0xff}, draw.CircleGlyph{}, nil},
	Purple: {color.NRGBA{0xc0, 0x5c, 0xc8, 0xff}, draw.CrossGlyph{}, []vg.Length{2, 3}},
	Green:  {color.NRGBA{0x2d, 0xa4, 0x4e, 0xff}, diamondGlyph{}, []vg.Length{8, 3}},
}

// A diamondGlyph is filled. gonum has only three filled shapes.
type diamondGlyph struct{}

func (diamondGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.25 * style.Radius
	c.FillPolygon(style.Color, []vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}})
}

// span returns the least and the greatest of what f gives for the points.
func span(series []Series, f func(Point) (lo, hi float64)) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, s := range series {
		for _, p := range s.Points {
			l, h := f(p)
			lo, hi = min(lo, l), max(hi, h)
		}
	}
	return lo, hi
}

func (p Point) xSpan() (lo, hi float64) { return p.X, p.X }
func (p Point) ySpan() (lo, hi float64) { return min(p.Lo, p.Y), max(p.Hi, p.Y) }
