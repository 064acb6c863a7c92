package chart

import (
	"errors"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lines is a line chart. Each line lies in a band that shows its spread.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
	Marks  []Mark
}

// A Mark is a labelled vertical line.
type Mark struct {
	X     float64
	Label string
}

// SVG implements [Chart].
func (l Lines) SVG() (string, error) {
	const height, mostDots = 210, 10
	p := newPlot()
	p.Add(&plotter.Grid{Horizontal: gridLine, Vertical: gridLine})
	for _, m := range l.Marks {
		p.Add(m)
	}
	for _, s := range l.Series {
		p.Add(band(s))
	}
	for _, s := range l.Series {
		line, dots := lineOf(s.Style)
		for _, pt := range s.Points {
			line.XYs = append(line.XYs, plotter.XY{X: pt.X, Y: pt.Y})
		}
		for i := 0; i < len(line.XYs); i += 1 + len(line.XYs)/mostDots {
			dots.XYs = append(dots.XYs, line.XYs[i])
		}
		p.Add(line, dots)
	}

	left, right := span(l.Series, Point.xSpan)
	bottom, top := span(l.Series, Point.ySpan)
	if !l.Y.Log && l.Y.Ticks == nil {
		top *= 1.1 // keep the highest line clear of the legend
	}
	if err := errors.Join(l.X.apply(&p.X, left, right), l.Y.apply(&p.Y, bottom, top)); err != nil {
		return "", err
	}
	return frame(p, height, l.Title, l.Series, func(s Style, c *draw.Canvas) {
		line, dots := lineOf(s)
		line.Thumbnail(c)
		dots.Thumbnail(c)
	})
}

func lineOf(s Style) (*plotter.Line, *plotter.Scatter) {
	look := styles[s]
	return &plotter.Line{LineStyle: draw.LineStyle{Color: look.color, Width: 1.5, Dashes: look.dashes}},
		&plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: look.color, Radius: 2.5, Shape: look.shape}}
}

// band returns the outline that runs out along the lows of s and back along
// its highs.
func band(s Series) *plotter.Polygon {
	outline := make(plotter.XYs, 2*len(s.Points))
	for i, pt := range s.Points {
		lo, hi := pt.ySpan()
		outline[i] = plotter.XY{X: pt.X, Y: lo}
		outline[len(outline)-1-i] = plotter.XY{X: pt.X, Y: hi}
	}
	tint := styles[s.Style].color
	tint.A = 0x38
	return &plotter.Polygon{XYs: []plotter.XYs{outline}, Color: tint}
}

// Plot implements [plot.Plotter]. The label is half way up, on the side that
// has more room.
func (m Mark) Plot(c draw.Canvas, p *plot.Plot) {
	toX, _ := p.Transforms(&c)
	x := toX(m.X)
	c.StrokeLine2(draw.LineStyle{Color: ink, Width: 1, Dashes: []vg.Length{2, 2}}, x, c.Min.Y, x, c.Max.Y)

	label, gap := lettering(textSize), vg.Length(4)
	if x > c.Center().X {
		label.XAlign, gap = draw.XRight, -gap
	}
	c.FillText(label, vg.Point{X: x + gap, Y: c.Center().Y}, m.Label)
}
