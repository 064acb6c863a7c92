package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/unit"
)

var units = map[measure.Metric]unit.Unit{
	measure.Time:        unit.Nanoseconds,
	measure.Bytes:       unit.Bytes,
	measure.Allocs:      unit.Count,
	measure.Collections: unit.Count,
	measure.GCShare:     unit.Percent,
	measure.GCPause:     unit.Nanoseconds,
	measure.Reuse:       unit.Percent,
	measure.Held:        unit.Bytes,
	measure.P50:         unit.Nanoseconds,
	measure.P90:         unit.Nanoseconds,
	measure.P99:         unit.Nanoseconds,
	measure.Throughput:  unit.Count,
	measure.CPU:         unit.Nanoseconds,
	measure.AllocRate:   unit.Bytes,
	measure.PeakRSS:     unit.Bytes,
	measure.LongRunRSS:  unit.Bytes,
	measure.IdleRSS:     unit.Bytes,
}

// amount writes e's median of m: "1.5 KiB".
func amount(e *measure.Entrant, m measure.Metric) string {
	return units[m].Format(median(e, m))
}

// amounts writes the median of m for each entrant of t.
func amounts(t *measure.Trial, m measure.Metric) string {
	var parts []string
	for _, e := range t.Entrants {
		parts = append(parts, amount(e, m)+" with "+implNames[e.Impl])
	}
	return list(parts)
}

// String is a comparison of times in a word or two.
func (c comparison) String() string {
	switch {
	case c.wins():
		return unit.Times.Format(c.gain) + " faster"
	case c.loses():
		return unit.Times.Format(1/c.gain) + " slower"
	}
	return "within noise"
}

// than completes "It is ..." with a comparison of times.
func (c comparison) than(rival string) string {
	if c.noise {
		return "within noise of " + rival
	}
	return c.String() + " than " + rival
}

// repoolAgainstBoth completes "repool is ..." for one trial.
func repoolAgainstBoth(t *measure.Trial, m measure.Metric) string {
	none, sync, repool := three(t)
	withNone, withSync := compare(repool, none, m), compare(repool, sync, m)
	if withNone.noise && withSync.noise {
		return "within noise of both no pool and sync.Pool"
	}
	return withNone.than("no pool") + " and " + withSync.than("sync.Pool")
}

// repoolAgainst completes "repool is ..." for many trials.
func repoolAgainst(rival measure.Impl, trials []*measure.Trial) string {
	var wins, losses []float64
	for _, t := range trials {
		switch c := compare(t.Entrant(measure.Repool), t.Entrant(rival), measure.Time); {
		case c.wins():
			wins = append(wins, c.gain)
		case c.loses():
			losses = append(losses, 1/c.gain)
		}
	}

	var parts []string
	add := func(count int, outcome, preposition string) {
		switch {
		case count == len(trials):
			parts = append(parts, fmt.Sprintf("%s %s %s", outcome, preposition, implNames[rival]))
		case count > 0 && parts == nil:
			parts = append(parts, fmt.Sprintf("%s %s %s in %d of %d trials", outcome, preposition, implNames[rival], count, len(trials)))
		case count > 0:
			parts = append(parts, fmt.Sprintf("%s in %d", outcome, count))
		}
	}
	add(len(wins), factors(wins)+" faster", "than")
	add(len(losses), factors(losses)+" slower", "than")
	add(len(trials)-len(wins)-len(losses), "within noise", "of")
	return list(parts)
}

// factors writes the range of some ratios: "1.2× to 3×".
func factors(ratios []float64) string {
	if len(ratios) == 0 {
		return ""
	}
	lo, hi := unit.Times.Format(slices.Min(ratios)), unit.Times.Format(slices.Max(ratios))
	if lo == hi {
		return lo
	}
	return lo + " to " + hi
}

// list writes "a, b and c".
func list(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + last(parts)
}
