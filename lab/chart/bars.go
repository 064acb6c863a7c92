package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars is a chart of horizontal bars in labelled groups. A point's X is the
// index of its group. Each bar carries its value, and a whisker for its spread.
type Bars struct {
	Title  string
	By     string // what tells the groups apart
	Groups []string
	Value  Axis
	Series []Series
}

const (
	barPitch   = 17
	barWidth   = 11.0
	axisHeight = 36
)

// SVG implements [Chart].
func (b Bars) SVG() (string, error) {
	p := newPlot()
	p.Add(&plotter.Grid{Vertical: gridLine})

	// Rows count down from zero, and an empty one follows each group.
	var row float64
	var names plot.ConstantTicks
	for group, name := range b.Groups {
		first := row
		for _, s := range b.Series {
			for _, pt := range s.Points {
				if int(pt.X) == group {
					p.Add(bar{row, pt, s.Style, b.Value.Unit.Format(pt.Y)})
					row--
				}
			}
		}
		name = fitted(name)
		names = append(names, plot.Tick{Value: (first + row + 1) / 2, Label: name})
		p.Y.Padding = max(p.Y.Padding, lettering(textSize).Width(name)/7) // the reader's font may be wider
		row--
	}
	p.Y.Min, p.Y.Max = row+1.25, 0.75
	p.Y.Tick.Marker, p.Y.Label.Text = names, b.By

	lo, hi := span(b.Series, Point.ySpan)
	if err := b.Value.apply(&p.X, lo, hi); err != nil {
		return "", err
	}
	height := vg.Length(p.Y.Max-p.Y.Min)*barPitch + axisHeight
	return frame(p, height, b.Title, b.Series, swatch)
}

// fitted shortens a group's name at its start, so that the bars keep most of the chart.
func fitted(name string) string {
	const most = 0.36 * width
	shown := name
	for rest := []rune(name); lettering(textSize).Width(shown) > most; shown = "…" + string(rest) {
		rest = rest[1:]
	}
	return shown
}

// A bar is a [plot.Plotter] for one row.
type bar struct {
	row float64
	Point
	style Style
	label string
}

const labelGap, whiskerGap = 4, 1.5

func (b bar) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	y := toY(b.row)
	lo, hi := b.ySpan()
	c.StrokeLine2(draw.LineStyle{Color: styles[b.style].color, Width: barWidth}, c.Min.X, y, toX(b.Y), y)
	// The whisker lies under the bar, so the label can stand at the value that it names.
	under := y - barWidth/2 - whiskerGap
	c.StrokeLine2(draw.LineStyle{Color: ink, Width: 1}, toX(lo), under, toX(hi), under)

	label := lettering(textSize - 1)
	label.YAlign = draw.YCenter
	c.FillText(label, vg.Point{X: toX(b.Y) + labelGap, Y: y + 1}, b.label)
}

// GlyphBoxes makes the plot leave room for the label.
func (b bar) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	room := vg.Point{X: labelGap + lettering(textSize).Width(b.label)}
	return []plot.GlyphBox{{X: p.X.Norm(b.Y), Y: p.Y.Norm(b.row), Rectangle: vg.Rectangle{Max: room}}}
}
