package measure

import (
	"io"
	"math"

	"golang.org/x/perf/benchfmt"
)

// WriteResults writes every sample in Go's benchmark format.
func WriteResults(w io.Writer, on Machine, experiments []*Experiment) error {
	out := benchfmt.NewWriter(w)
	config := []benchfmt.Config{
		{Key: "goos", Value: []byte(on.OS), File: true},
		{Key: "goarch", Value: []byte(on.Arch), File: true},
		{Key: "cpu", Value: []byte(on.CPU), File: true},
	}
	for _, e := range experiments {
		for trial, entrant := range e.Entrants() {
			name := benchfmt.Name(e.benchmarkName(trial, entrant.Impl))
			for _, s := range entrant.Samples {
				result := &benchfmt.Result{Config: config, Name: name, Iters: s.Ops, Values: s.benchValues()}
				if err := out.Write(result); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// round drops the digits that say nothing. Bytes are whole, as in go test, or
// the harness's own few would show as changes from zero.
func round(v float64, m Metric) float64 {
	if m == Bytes {
		return math.Round(v)
	}
	return math.Round(v*1000) / 1000
}

func (s Sample) benchValues() []benchfmt.Value {
	var values []benchfmt.Value
	for _, m := range allMetrics {
		if v, ok := s.Values[m]; ok {
			values = append(values, benchfmt.Value{Value: round(v, m), Unit: string(m)})
		}
	}
	return values
}
