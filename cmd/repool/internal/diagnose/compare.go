package diagnose

import (
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/unit"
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
		change := trial.Change(c.Off, c.On, of)
		return Effect{Cost: cost, Unit: u, On: change.After.Median, Off: change.Before.Median, Noise: change.Noise}
	}
	return []Effect{
		effect("time", unit.Nanoseconds, func(u record.Usage) int64 { return u.Nanoseconds }),
		effect("bytes allocated", unit.Bytes, func(u record.Usage) int64 { return u.Bytes }),
		effect("allocations", unit.Count, func(u record.Usage) int64 { return u.Allocations }),
		effect("collections", unit.Count, func(u record.Usage) int64 { return u.Collections }),
	}
}
