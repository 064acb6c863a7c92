package gate

import (
	"errors"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/lab/stats"
)

// A Verdict is how a run compares with its baseline.
type Verdict struct {
	Tolerance float64
	Work      []Work

	Added, Removed []string // benchmarks that only one of the two has
}

// A Work is the bytes of one operation of a benchmark, or of the whole run.
type Work struct {
	Package string  `json:"package,omitempty"`
	Name    string  `json:"name,omitempty"` // empty for the whole run
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
	Fails   bool    `json:"fails"`
}

// Fails reports whether some work allocates more than the tolerance allows.
func (v *Verdict) Fails() bool {
	return slices.ContainsFunc(v.Work, func(w Work) bool { return w.Fails })
}

// The runtime allocates for itself too, such as for a new thread, and not the same in each run.
const (
	strayInBenchmark = 8 << 10
	strayInRun       = 128 << 10
)

// Compare holds a run to its baseline. The tolerance is a part of 1. The period is that of the run's profile.
func Compare(before, after *Record, tolerance float64, period int64) (*Verdict, error) {
	v := &Verdict{Tolerance: tolerance}
	add := func(w Work, noise float64) {
		w.Fails = w.After-w.Before > max(tolerance*w.Before, noise)
		v.Work = append(v.Work, w)
	}
	switch {
	case before.Benchmarks == nil && after.Benchmarks != nil:
		return nil, ErrNoBenchmarks
	case before.Benchmarks != nil:
		old, now := perOperation(before.Benchmarks), perOperation(after.Benchmarks)
		for _, b := range now {
			if at := slices.IndexFunc(old, b.isSame); at < 0 {
				v.Added = append(v.Added, b.Name)
			} else {
				add(Work{Package: b.Package, Name: b.Name, Before: stats.Median(old[at].bytes), After: stats.Median(b.bytes)}, max(strayInBenchmark/float64(b.Operations()), 1))
			}
		}
		for _, b := range old {
			if !slices.ContainsFunc(now, b.isSame) {
				v.Removed = append(v.Removed, b.Name)
			}
		}
		if v.Work == nil {
			return nil, errors.New("the baseline is of benchmarks, and none of them ran. Give the command that saved it, or save a new one")
		}
	case before.Measured > 0 && after.Measured > 0:
		add(Work{Before: float64(before.Measured), After: float64(after.Measured)}, strayInRun)
	default:
		add(Work{Before: float64(before.Bytes), After: float64(after.Bytes)}, samplingError(before.Bytes, after.Bytes, period))
	}
	return v, nil
}

// A series is the runs of one benchmark.
type series struct {
	probe.Benchmark           // the first
	bytes           []float64 // for each operation
}

func (s *series) isSame(other *series) bool {
	return s.Package == other.Package && s.Name == other.Name
}

func perOperation(runs []probe.Benchmark) (all []*series) {
	for _, b := range runs {
		s := &series{Benchmark: b}
		if at := slices.IndexFunc(all, s.isSame); at >= 0 {
			s = all[at]
		} else {
			all = append(all, s)
		}
		s.bytes = append(s.bytes, float64(b.Bytes)/float64(b.Operations()))
	}
	return all
}
