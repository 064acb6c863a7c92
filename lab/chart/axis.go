package chart

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot"

	"github.com/repool-go/repool/lab/unit"
)

// An Axis says how to lay out and label values. A linear axis starts at zero.
type Axis struct {
	Label string
	Unit  unit.Unit
	Log   bool
	Ticks []float64 // ascending, and covering the data; nil: round numbers
}

// apply sets dst up for data between lo and hi.
func (a Axis) apply(dst *plot.Axis, lo, hi float64) error {
	at := a.Ticks
	switch {
	case lo > hi:
		return errors.New("no points")
	case math.IsNaN(hi-lo) || math.IsInf(hi-lo, 0):
		return errors.New("a value is not a finite number")
	case a.Log && lo <= 0:
		return fmt.Errorf("%v cannot lie on a logarithmic axis", lo)
	case at == nil && a.Log:
		at = decades(lo, hi)
	case at == nil:
		at = roundSteps(hi, a.Unit.Scale(hi))
	}

	ticks := make(plot.ConstantTicks, len(at))
	for i, v := range at {
		ticks[i] = plot.Tick{Value: v, Label: a.Unit.Format(v)}
	}
	dst.Label.Text = a.Label
	dst.Min, dst.Max = min(lo, at[0]), max(hi, at[len(at)-1])
	if a.Log {
		dst.Scale = plot.LogScale{}
	}
	// Where labels would collide, the later one stays.
	const leastGap = 0.1 // of the axis
	for i := range len(at) - 1 {
		if dst.Norm(at[i+1])-dst.Norm(at[i]) < leastGap {
			ticks[i].Label = ""
		}
	}
	dst.Tick.Marker = ticks
	return nil
}

// decades returns the powers of ten that enclose lo and hi.
func decades(lo, hi float64) []float64 {
	first := int(math.Floor(math.Log10(lo)))
	last := max(first+1, int(math.Ceil(math.Log10(hi))))
	var at []float64
	for e := first; e <= last; e++ {
		at = append(at, math.Pow10(e))
	}
	return at
}

// roundSteps returns a few values from zero up to hi that are round in units
// of scale, so that an axis of bytes counts in MiB and not in millions.
func roundSteps(hi, scale float64) []float64 {
	const mostSteps = 5
	if hi <= 0 {
		return []float64{0, 1}
	}
	decade := scale * math.Pow10(int(math.Floor(math.Log10(hi/scale/mostSteps))))
	var step float64
	for _, factor := range []float64{1, 2, 5, 10} {
		if step = factor * decade; hi/step <= mostSteps {
			break
		}
	}
	at := make([]float64, int(hi/step)+1)
	for i := range at {
		at[i] = float64(i) * step
	}
	return at
}
