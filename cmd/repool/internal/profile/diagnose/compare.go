package diagnose

import (
	"golang.org/x/perf/benchmath"

	"github.com/repool-go/repool/cmd/repool/internal/profile/record"
	"github.com/repool-go/repool/internal/lab/unit"
)

// An Effect is what pooling does to one cost.
type Effect struct {
	Cost    string
	Unit    unit.Unit
	On, Off float64 // medians
	Noise   bool    // the rounds do not tell them apart
}

// Effects reads a comparison.
func Effects(c *record.Comparison) []Effect {
	effect := func(cost string, u unit.Unit, of func(record.Usage) int64) Effect {
		const confidence = 0.95
		sample := func(rounds []record.Usage) *benchmath.Sample {
			values := make([]float64, len(rounds))
			for i, usage := range rounds {
				values[i] = float64(of(usage))
			}
			return benchmath.NewSample(values, &benchmath.DefaultThresholds)
		}
		on, off, test := sample(c.On), sample(c.Off), benchmath.AssumeNothing
		e := Effect{Cost: cost, Unit: u, On: test.Summary(on, confidence).Center, Off: test.Summary(off, confidence).Center}
		e.Noise = e.On == e.Off || test.Compare(on, off).P > 1-confidence
		return e
	}
	return []Effect{
		effect("time", unit.Nanoseconds, func(u record.Usage) int64 { return u.Nanoseconds }),
		effect("bytes allocated", unit.Bytes, func(u record.Usage) int64 { return u.Bytes }),
		effect("allocations", unit.Count, func(u record.Usage) int64 { return u.Allocations }),
		effect("collections", unit.Count, func(u record.Usage) int64 { return u.Collections }),
	}
}
