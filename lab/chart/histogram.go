package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/repool-go/repool/lab/unit"
)

// A Histogram shows what share of some values falls in each doubling. A point's
// X is a value, and its Y how often that occurs.
type Histogram struct {
	Title  string
	Unit   unit.Unit
	Series Series
}

// SVG implements [Chart].
func (h Histogram) SVG() (string, error) {
	const (
		height          = 130
		fewestDoublings = 6 // or a lone bar would fill the chart
		mostTicks       = 6
		leastShare      = 1.5 // percent: a rare value must still be seen
	)
	var total float64
	counts := map[int]float64{} // by the power of two that is their bound
	first, last := math.MaxInt, 0
	for _, pt := range h.Series.Points {
		power := int(math.Ceil(math.Log2(max(pt.X, 1))))
		counts[power] += pt.Y
		total += pt.Y
		first, last = min(first, power), max(last, power)
	}

	p := newPlot()
	p.Add(&plotter.Grid{Horizontal: gridLine})
	if err := (Axis{Unit: unit.Percent, Ticks: []float64{0, 50, 100}}).apply(&p.Y, 0, 100*total/total); err != nil {
		return "", err
	}
	bars := &plotter.Histogram{FillColor: styles[h.Series.Style].color}
	for power := first; power <= last; power++ {
		if n := counts[power]; n > 0 {
			at := float64(power)
			bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: at - 0.42, Max: at + 0.42, Weight: max(100*n/total, leastShare)})
		}
	}
	p.Add(bars)

	first = max(first-max(fewestDoublings-(last-first), 0)/2, 0)
	last = max(last, first+fewestDoublings)
	var ticks plot.ConstantTicks
	for power := last; power >= first; power -= (last-first-1)/mostTicks + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(power), Label: h.Unit.Format(math.Exp2(float64(power)))})
	}
	p.X.Min, p.X.Max = float64(first)-0.6, float64(last)+0.6
	p.X.Tick.Marker, p.X.Label.Text = ticks, "up to"
	return frame(p, height, h.Title, []Series{h.Series}, swatch)
}

// swatch is the legend's key for a series of bars.
func swatch(s Style, c *draw.Canvas) {
	c.SetColor(styles[s].color)
	c.Fill(c.Path())
}
