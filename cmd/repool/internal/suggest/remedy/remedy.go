// Package remedy decides which ways to cut a program's cost are tried, for how many runs, and
// which of them is recommended. It runs nothing itself.
package remedy

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/stats"
)

// A Change is of the program's code.
type Change string

const (
	Patch Change = "the patch"
	Build Change = "repool go"
)

// A Remedy is a change, a setting of the collector, or both.
type Remedy struct {
	Change  Change
	Setting Setting

	// For each round that it took part in: the program as it is, and with the remedy.
	Before, After []probe.Usage
	Fault         string // why it was given up
}

// Name returns a few words, as in "the patch and GOGC=400".
func (r *Remedy) Name() string {
	parts := []string{string(r.Change), strings.Join(r.Setting.Env(), " ")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " and ")
}

// IsChange reports whether r is a change alone.
func (r *Remedy) IsChange() bool { return r.Setting == Setting{} }

func (r *Remedy) isSetting() bool { return r.Change == "" }

// A Cost is one of the things that a run is measured by.
type Cost func(probe.Usage) int64

func CPU(u probe.Usage) int64         { return u.CPU }
func Bytes(u probe.Usage) int64       { return u.Bytes }
func Collections(u probe.Usage) int64 { return u.Collections }
func PeakRSS(u probe.Usage) int64     { return u.PeakRSS }
func LiveHeap(u probe.Usage) int64    { return u.LiveHeap }

// Median returns that of one cost over some runs.
func Median(runs []probe.Usage, of Cost) float64 { return stats.Median(trial.Values(runs, of)) }

// Effect returns what r does to a cost.
func (r *Remedy) Effect(on Cost) stats.Change { return trial.Change(r.Before, r.After, on) }

func (r *Remedy) lowers(cost Cost) bool {
	e := r.Effect(cost)
	return !e.Noise && e.After.Median < e.Before.Median
}

// CPURatio returns r's CPU time as a part of the plain program's in the same rounds. So it
// compares with that of a remedy from other rounds, although the machine's speed drifts.
func (r *Remedy) CPURatio() float64 {
	e := r.Effect(CPU)
	return e.After.Median / max(e.Before.Median, 1)
}

// Gains reports whether any cost falls by more than noise.
func (r *Remedy) Gains() bool {
	return slices.ContainsFunc([]Cost{CPU, Bytes, Collections, PeakRSS}, r.lowers)
}

// A few milliseconds say more about a program's start than about its work.
const leastTime = float64(20 * time.Millisecond)

// Harm returns the cost that makes a change a loss, or "". That is more CPU time, or a clearly
// higher peak with no CPU time saved. The library itself takes about half a MiB.
func (r *Remedy) Harm() string {
	cpu, peak := r.Effect(CPU), r.Effect(PeakRSS)
	switch {
	case !cpu.Noise && cpu.After.Median-cpu.Before.Median > leastTime:
		return "CPU time"
	case !peak.Noise && !r.lowers(CPU) && peak.After.Median-peak.Before.Median > max(2<<20, peak.Before.Median/10):
		return "peak RSS"
	}
	return ""
}

// isClear reports whether more runs would hardly change what is said of r.
func (r *Remedy) isClear() bool {
	if len(r.After) < fewestRuns {
		return false
	}
	isSame := true
	for i, after := range r.After {
		before := float64(r.Before[i].CPU)
		isSame = isSame && math.Abs(float64(after.CPU)-before) <= max(leastTime, stats.LeastChange*before)
	}
	return isSame || !r.Effect(CPU).Noise
}
