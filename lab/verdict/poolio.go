package verdict

import (
	"fmt"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
)

// Replies and Gzip judge the experiments of those names, in which repool's entrant
// is package poolio.
var (
	Replies = Judge{
		Title:    "Where should output of unknown length go?",
		decide:   decideReplies,
		draw:     drawReplies,
		outcomes: withSpread("held", measure.Held),
	}
	Gzip = Judge{Title: "What does a new compressor for each message cost?", decide: decideGzip, draw: drawSingle}
)

func decideReplies(e *measure.Experiment) (verdict []string) {
	for _, t := range e.Groups[0].Trials {
		verdict = append(verdict, fmt.Sprintf("With %s replies open, poolio.Buffer is %s. The heap holds %s.",
			t.Label, repoolAgainstBoth(t, measure.Time), amounts(t, measure.Held)))
	}
	return verdict
}

func drawReplies(e *measure.Experiment) []report.Figure {
	return append(drawSingle(e), bars("replies-held", e.Groups[0], measure.Held, "heap held"))
}

func decideGzip(e *measure.Experiment) (verdict []string) {
	for _, t := range e.Groups[0].Trials {
		verdict = append(verdict, fmt.Sprintf("With a %s live heap, poolio/gzip is %s. A message allocates %s.",
			t.Label, repoolAgainstBoth(t, measure.Time), amounts(t, measure.Bytes)))
	}
	return verdict
}

// API judges the example of that name. It has a trial for each kind of live heap.
var API = serviceJudge("What does poolio do for a JSON API?", decideAPI, drawAPI)

func decideAPI(e *measure.Experiment) []string {
	var settings []setting
	var amountsIn []string
	for _, t := range e.Groups[0].Trials {
		settings = append(settings, setting{t, "with " + t.Label})
		amountsIn = append(amountsIn, fmt.Sprintf("With %s, a request takes %s. Peak RSS is %s.",
			t.Label, amounts(t, measure.CPU), amounts(t, measure.PeakRSS)))
	}
	return append(worthOfPooling(settings), amountsIn...)
}

func drawAPI(e *measure.Experiment) []report.Figure {
	return append(serviceFigures("api", e.Groups[0]), bars("api-peak-rss", e.Groups[0], measure.PeakRSS, "peak RSS"))
}
