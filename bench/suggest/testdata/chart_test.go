package chart_test

import (
	"io/ioutil"
	"math"
	"testing"

	"github.com/wcharczuk/go-chart/v2"
)

// A line chart of 200 points is drawn as a PNG.
func BenchmarkOrdinaryUse(b *testing.B) {
	var series chart.ContinuousSeries
	for x := 0.0; x < 200; x++ {
		series.XValues, series.YValues = append(series.XValues, x), append(series.YValues, math.Sin(x/10))
	}
	for i := 0; i < b.N; i++ {
		graph := chart.Chart{Width: 640, Height: 320, Series: []chart.Series{series}}
		if err := graph.Render(chart.PNG, ioutil.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
