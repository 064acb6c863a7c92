package present

import (
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/cmd/repool/internal/tune/workload"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

func adviceOn(a *advise.Advice) report.Section {
	headline, reasons := adviceText(a)
	return report.Section{
		Name:    "advice",
		Title:   "What to use",
		Method:  loadOf(a),
		Verdict: slices.Concat([]string{headline}, reasons, a.Caveats),
		Code:    a.Code(),
	}
}

func loadOf(a *advise.Advice) string {
	text := fmt.Sprintf("For %s requests a second that each keep a value for %s", advise.Rate(a.Load.Rate), unit.Nanoseconds.Format(1e9*a.Load.Latency))
	if a.Memory > 0 {
		text += ", within " + unit.Size(a.Memory)
		if a.Change != nil {
			text += " (its share of the memory)"
		}
	}
	switch a.Source {
	case advise.Assumed:
		return text + ". That load is assumed: give yours with --rate and --latency, and get a forecast too."
	case advise.Profiled:
		return text + ". That load matches the profile's Gets and its peak in use."
	}
	return text + "."
}

func evidenceFor(a *advise.Advice) []report.Section {
	all := []report.Section{distribution(a.Workload), candidates(a)}
	if a.Forecast != nil {
		all = append(all, forecastOf(a))
	}
	return all
}

func distribution(w *workload.Workload) report.Section {
	s := report.Section{
		Name:    "sizes",
		Title:   "What requests ask for",
		Method:  "Every request was counted. P95 is the least size that 95% of them do not exceed.",
		Figures: []report.Figure{{Name: "sizes", Chart: histogram(w)}},
		Tables:  []report.Table{sizeTable(w)},
		Verdict: []string{fmt.Sprintf("Half of the requests are %s or less, and 99%% are %s or less. The mean is %s.",
			unit.Size(w.Percentile(50)), unit.Size(w.Percentile(99)), unit.Size(w.Mean))},
	}
	if w.Rounded {
		s.Method += fmt.Sprintf(" There are over %s different sizes, so percentiles may be up to %.3f%% too high.", unit.Number(workload.MaxDistinct), 100*workload.MaxError)
	}
	return s
}

func sizeTable(w *workload.Workload) report.Table {
	return report.Table{
		Title:   "Sizes",
		Folds:   true,
		Columns: report.Columns(">count", ">min", ">P50", ">P95", ">P99", ">max"),
		Blocks: [][]report.Row{{report.Cells(report.Plain, unit.Number(w.Count),
			unit.Size(w.Min), unit.Size(w.Percentile(50)), unit.Size(w.Percentile(95)), unit.Size(w.Percentile(99)), unit.Size(w.Max))}},
	}
}

func candidates(a *advise.Advice) report.Section {
	s := report.Section{
		Name:    "candidates",
		Title:   "What each setting would do",
		Method:  methodOf(a),
		Figures: append(candidateFigures("", a), report.Figure{Name: "limits-allocated", Chart: allocationByLimit(a)}),
		Tables:  []report.Table{candidateTable(a)},
	}
	unbeaten := 0
	for _, o := range a.Options {
		if o.Unbeaten {
			unbeaten++
		}
	}
	s.Verdict = []string{
		limitOf(a), kneeOf(a),
		fmt.Sprintf("Of the %d candidates, %d are unbeaten: no other is clearly better in allocation or memory, and as good in the other.", len(a.Options), unbeaten),
	}
	return s
}

func methodOf(a *advise.Advice) string {
	w := a.Workload
	text := fmt.Sprintf("%s requests were replayed after a warm-up, arriving at random: ", unit.Number(a.Replayed))
	switch {
	case w.Unordered:
		text += "the sizes by their counts, in a random order."
	case w.Count > int64(len(w.Sample)):
		text += "a sample from all parts of the file, in its order, with its rare sizes."
	case a.Replayed > len(w.Sample):
		text += fmt.Sprintf("the file, %s times over.", unit.Number(a.Replayed/len(w.Sample)))
	default:
		text += "the whole file."
	}
	if a.Scale > 1 {
		text += fmt.Sprintf(" The replay is %s times smaller than the load, and its memory is scaled up.", unit.Number(a.Scale))
	}
	return text + fmt.Sprintf(" Buffers are written %s at a time. Slices and no pool know the length first. "+
		"Regrowths and allocated are for each request. Held is the mean of the memory in use or idle, and peak is its maximum.", unit.Size(replay.WriteSize))
}

// limitOf is what the summary says of the candidates. The knee is no advice, so it is not there.
func limitOf(a *advise.Advice) string {
	switch c := a.Choice; {
	case c.Kind == replay.NoPool:
		return "No pool is advised, so there is no limit to set."
	case c.Limit() > 0 || c.MaxCap > 0:
		return "The advice has a limit: " + advise.Name(c.Candidate) + "."
	case a.Source == advise.Assumed:
		return "No limit is advised, since the right one depends on your load."
	}
	return "No limit is needed. To get one, give --memory."
}

func kneeOf(a *advise.Advice) string {
	const knee = "The knee is the lowest limit that loses almost no hits and almost no bytes. "
	k := a.Knee
	if k == nil {
		return knee + "None of the limits that were tried is that good."
	}
	_, unlimited := a.Curve(k.Kind)
	return knee + fmt.Sprintf("Here it is %s: %s of Gets hit, and a request allocates %s. With no limit, that is %s and %s.",
		advise.Name(k.Candidate), unit.Share(k.HitRate), unit.Size(k.Allocated), unit.Share(unlimited.HitRate), unit.Size(unlimited.Allocated))
}

func candidateTable(a *advise.Advice) report.Table {
	var blocks [][]report.Row
	for i, o := range a.Options {
		if i == 0 || o.Kind != a.Options[i-1].Kind {
			blocks = append(blocks, nil)
		}
		tone, mark := report.Faint, ""
		switch {
		case o.Candidate == a.Choice.Candidate:
			tone, mark = report.Good, "chosen"
		case o.Unbeaten:
			tone, mark = report.Plain, "unbeaten"
		}
		last := &blocks[len(blocks)-1]
		*last = append(*last, report.Cells(tone, advise.Name(o.Candidate), mark,
			unit.Share(o.HitRate), unit.Number(o.Regrowths), unit.Size(o.Allocated), unit.Size(o.Held), unit.Size(o.Peak)))
	}
	return report.Table{
		Title:   "Candidates",
		Columns: report.Columns("candidate", "", ">hit rate", ">regrowths", ">allocated", ">held", ">peak"),
		Blocks:  blocks,
		Folds:   true,
	}
}

func forecastOf(a *advise.Advice) report.Section {
	f := a.Forecast
	return report.Section{
		Name:  "forecast",
		Title: "How much memory the load adds",
		Method: "Peak resident memory above that of the idle program, with the advice taken, GOGC=100 and a net/http connection for each request in progress. " +
			"The high end is for the bursts of requests that come independently of each other.",
		Verdict: []string{
			fmt.Sprintf("The load adds %s to %s at its peak: about %s if requests come at an even pace.", unit.Size(f.Low), unit.Size(f.High), unit.Size(f.Steady)),
			fmt.Sprintf("Values in use at once: %s on average, and %s in a burst.", advise.Rate(a.Load.InUse()), unit.Number(a.Load.PeakInUse())),
			fmt.Sprintf("Set GOMEMLIMIT=%s, which covers that peak and the idle runtime. Add twice the size of the program's other live memory.", memoryLimit(f)),
		},
	}
}

// memoryLimit writes the limit as the runtime reads it.
func memoryLimit(f *advise.Forecast) string { return fmt.Sprint(f.MemoryLimit>>20, "MiB") }
