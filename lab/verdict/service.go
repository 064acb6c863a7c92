package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// serviceJudge returns a judge of a service under a fixed load.
func serviceJudge(title string, decide func(*measure.Experiment) []string, draw func(*measure.Experiment) []report.Figure) Judge {
	return Judge{
		Title:  title,
		decide: decide,
		draw:   draw,
		outcomes: slices.Concat(
			withSpread("done/s", measure.Throughput),
			withSpread("P50", measure.P50),
			withSpread("P99", measure.P99),
			withSpread("CPU/op", measure.CPU),
			[]column{medianColumn("reuse", measure.Reuse)},
		),
		costs: slices.Concat(
			withSpread("allocated/s", measure.AllocRate),
			withSpread("GCs/s", measure.Collections),
			[]column{medianColumn("idle RSS", measure.IdleRSS)},
			withSpread("peak RSS", measure.PeakRSS),
			withSpread("long-run RSS", measure.LongRunRSS),
		),
	}
}

func withSpread(name string, m measure.Metric) []column {
	return []column{medianColumn(name, m), spreadColumn(m)}
}

// stakes are what a service's users and owners notice. Allocation is not among
// them: it matters only through these.
var stakes = []measure.Metric{measure.P99, measure.CPU, measure.LongRunRSS}

var costNames = map[measure.Metric]string{
	measure.AllocRate:  "allocation",
	measure.P99:        "P99",
	measure.CPU:        "processor time",
	measure.LongRunRSS: "memory",
}

// worth says what pooling did for the stakes of one trial.
func worth(t *measure.Trial) string {
	var wins, loses bool
	for _, m := range stakes {
		c := compare(t.Entrant(measure.Repool), t.Entrant(measure.None), m)
		wins, loses = wins || c.wins(), loses || c.loses()
	}
	switch {
	case wins && loses:
		return "is a trade"
	case wins:
		return "helps"
	case loses:
		return "does harm"
	}
	return "does not measurably help"
}

// A setting is a trial, and the words that place it: "on gin".
type setting struct {
	*measure.Trial
	where string
}

// worthOfPooling gives a headline for all the settings, and then the grounds in each.
func worthOfPooling(settings []setting) []string {
	var worths, grounds []string
	places := make(map[string][]string)
	for _, s := range settings {
		w := worth(s.Trial)
		if places[w] == nil {
			worths = append(worths, w)
		}
		places[w] = append(places[w], s.where)
		none, sync, repool := three(s.Trial)
		grounds = append(grounds, fmt.Sprintf("%s, repool against no pool: %s. Against sync.Pool: %s.",
			strings.ToUpper(s.where[:1])+s.where[1:], changes(repool, none), changes(repool, sync)))
	}
	for i, w := range worths {
		worths[i] = w + " " + list(places[w])
	}
	headline := fmt.Sprintf("By P99, processor time and memory (long-run RSS), pooling %s.", strings.Join(worths, "; it "))
	return append([]string{headline}, grounds...)
}

// changes writes how an entrant's costs differ from a rival's.
func changes(entrant, rival *measure.Entrant) string {
	var changed, same []string
	for _, m := range append([]measure.Metric{measure.AllocRate}, stakes...) {
		switch c := compare(entrant, rival, m); {
		case c.wins():
			changed = append(changed, fmt.Sprintf("%s down %s", costNames[m], unit.Share(1-1/c.gain)))
		case c.loses():
			changed = append(changed, fmt.Sprintf("%s up %s", costNames[m], unit.Share(1/c.gain-1)))
		default:
			same = append(same, costNames[m])
		}
	}
	if changed == nil {
		return "all within noise"
	}
	if same == nil {
		return strings.Join(changed, ", ")
	}
	return fmt.Sprintf("%s; %s within noise", strings.Join(changed, ", "), list(same))
}

// serviceFigures charts the costs of the trials of g.
func serviceFigures(prefix string, g *measure.Group) []report.Figure {
	return []report.Figure{
		bars(prefix+"-p99", g, measure.P99, "P99 latency"),
		bars(prefix+"-cpu", g, measure.CPU, "processor time per operation"),
		bars(prefix+"-allocation", g, measure.AllocRate, "allocated per second"),
		bars(prefix+"-rss", g, measure.LongRunRSS, "long-run RSS"),
	}
}
