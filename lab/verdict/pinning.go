package verdict

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/lab/chart"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/stats"
	"github.com/repool-go/repool/lab/unit"
)

// Pinning judges the experiment of that name.
var Pinning = Judge{
	Title:    "What does a burst leave behind?",
	decide:   decidePinning,
	draw:     drawPinning,
	outcomes: []column{medianColumn("held at the end", measure.Held), spreadColumn(measure.Held)},
}

func decidePinning(e *measure.Experiment) []string {
	plain, capped := e.Groups[0].Trials[0], e.Groups[0].Trials[1]
	_, sync, repool := three(plain)
	cappedSync := capped.Entrant(measure.Sync)
	return []string{
		fmt.Sprintf("%d collections after a burst of large buffers, sync.Pool holds %s and repool %s.",
			len(sync.Samples[0].Timeline)-1, amount(sync, measure.Held), amount(repool, measure.Held)),
		fmt.Sprintf("Capped at %s, sync.Pool holds %s, and allocates %s for each large request.",
			capped.Label, amount(cappedSync, measure.Held), amount(cappedSync, measure.Bytes)),
		fmt.Sprintf("With no cap, a large request allocates %s, counting the first wave.", amounts(plain, measure.Bytes)),
	}
}

func drawPinning(e *measure.Experiment) []report.Figure {
	g := e.Groups[0]
	plain, capped := g.Trials[0], g.Trials[1]
	var series []chart.Series
	for _, entrant := range plain.Entrants {
		s := emptySeries(entrant.Impl)
		s.Points = heapOverTime(entrant)
		series = append(series, s)
	}
	series = slices.Insert(series, len(series)-1, chart.Series{
		Name:   "sync.Pool, capped",
		Style:  chart.Purple,
		Points: heapOverTime(capped.Entrant(measure.Sync)),
	})
	return []report.Figure{
		{Name: "pinning-heap", Chart: chart.Lines{
			Title:  g.Title,
			X:      chart.Axis{Label: "time since the burst ended", Unit: unit.Nanoseconds},
			Y:      chart.Axis{Label: "heap held", Unit: unit.Bytes},
			Series: series,
		}},
		bars("pinning-bytes", g, measure.Bytes, "allocated per large request"),
	}
}

// heapOverTime sums up the samples' timelines, moment by moment.
func heapOverTime(e *measure.Entrant) []chart.Point {
	var points []chart.Point
	for i := range e.Samples[0].Timeline {
		var times, heaps []float64
		for _, s := range e.Samples {
			times = append(times, float64(s.Timeline[i].At))
			heaps = append(heaps, float64(s.Timeline[i].Heap))
		}
		points = append(points, point(stats.EstimateOf(times).Median, heaps))
	}
	return points
}
