package present

import (
	"math"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

func histogram(w *workload.Workload) chart.Chart {
	series := chart.Series{Name: "share of requests", Style: chart.Blue}
	for _, b := range w.Bins {
		series.Points = append(series.Points, point(float64(b.Size), float64(b.Count)))
	}
	return chart.Histogram{Title: "Size of the requests", Unit: unit.Bytes, Series: series}
}

func candidateFigures(prefix string, a *advise.Advice) []report.Figure {
	return []report.Figure{{Name: prefix + "candidates", Chart: tradeOff(a)}, {Name: prefix + "limits", Chart: hitsByLimit(a)}}
}

var styles = map[replay.Kind]chart.Style{
	replay.NoPool: chart.Grey, replay.SyncPool: chart.Orange,
	replay.Slices: chart.Blue, replay.Pool: chart.Blue, replay.Buffers: chart.Purple, replay.Blocks: chart.Green,
}

func tradeOff(a *advise.Advice) chart.Chart {
	s := chart.Scatter{Title: "Candidates: no other beats those on the line"}
	lo, hi := math.Inf(1), 0.0
	for i, o := range a.Options {
		if i == 0 || o.Kind != a.Options[i-1].Kind {
			s.Series = append(s.Series, chart.Series{Name: string(o.Kind), Style: styles[o.Kind]})
		}
		at := point(max(o.Held, 1), o.Allocated)
		lo, hi = min(lo, at.X), max(hi, at.X)
		last := &s.Series[len(s.Series)-1]
		last.Points = append(last.Points, at)
		if o.Unbeaten {
			s.Front = append(s.Front, at)
		}
		if o.Candidate == a.Choice.Candidate {
			s.Rings = []chart.Ring{{Point: at, Label: "chosen"}}
		}
	}
	s.X = doublings("memory held", unit.Bytes, lo, hi)
	s.Y = chart.Axis{Label: "allocated a request", Unit: unit.Bytes}
	return s
}

func hitsByLimit(a *advise.Advice) chart.Chart {
	y := chart.Axis{Unit: unit.Percent, Ticks: []float64{0, 25, 50, 75, 100}}
	return byLimit(a, "Hit rate by limit", y, func(o advise.Option) float64 { return 100 * o.HitRate })
}

func allocationByLimit(a *advise.Advice) chart.Chart {
	y := chart.Axis{Label: "allocated a request", Unit: unit.Bytes}
	return byLimit(a, "Allocation by limit", y, func(o advise.Option) float64 { return o.Allocated })
}

func byLimit(a *advise.Advice, title string, y chart.Axis, of func(advise.Option) float64) chart.Chart {
	l := chart.Lines{Title: title, Y: y}
	lo, hi := math.Inf(1), 0.0
	for _, kind := range a.LimitedKinds() {
		series := chart.Series{Name: string(kind), Style: styles[kind]}
		limited, _ := a.Curve(kind)
		for _, o := range limited {
			at := point(float64(o.Limit()), of(o))
			lo, hi = min(lo, at.X), max(hi, at.X)
			series.Points = append(series.Points, at)
		}
		l.Series = append(l.Series, series)
	}
	if l.X = doublings("Budget", unit.Bytes, lo, hi); a.Choice.Opaque {
		l.X = doublings("MaxIdle", unit.Count, lo, hi)
	}
	if a.Knee != nil {
		l.Title += ", and the knee of " + string(a.Knee.Kind)
		l.Marks = []chart.Mark{{X: float64(a.Knee.Limit()), Label: "knee"}}
	}
	return l
}

// doublings returns a logarithmic axis with a few ticks at powers of two.
func doublings(label string, u unit.Unit, lo, hi float64) chart.Axis {
	const mostSteps = 5
	first := math.Floor(math.Log2(lo))
	span := max(math.Ceil(math.Log2(hi))-first, 1)
	step := math.Ceil(span / mostSteps)
	axis := chart.Axis{Label: label, Unit: u, Log: true}
	for power := 0.0; power < span+step; power += step {
		axis.Ticks = append(axis.Ticks, math.Exp2(first+power))
	}
	return axis
}

func point(x, y float64) chart.Point { return chart.Point{X: x, Y: y, Lo: y, Hi: y} }
