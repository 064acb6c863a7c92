package record

import (
	"io"

	"github.com/google/pprof/profile"
)

// WriteMisses writes a profile of misses by call stack, for go tool pprof. The
// leaf of each stack is the pool, so misses add up by pool as well as by caller.
func (p *Profile) WriteMisses(w io.Writer) error {
	// A mapping that has its symbols keeps pprof from looking for the binary.
	program := &profile.Mapping{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	out := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "misses", Unit: "count"}, {Type: "miss_space", Unit: "bytes"}},
		DefaultSampleType: "misses",
		Mapping:           []*profile.Mapping{program},
	}
	locations := map[Frame]*profile.Location{}
	locate := func(f Frame) *profile.Location {
		if locations[f] == nil {
			id := uint64(len(locations) + 1)
			function := &profile.Function{ID: id, Name: f.Function, Filename: f.File}
			locations[f] = &profile.Location{ID: id, Mapping: program, Line: []profile.Line{{Function: function, Line: f.Line}}}
			out.Function, out.Location = append(out.Function, function), append(out.Location, locations[f])
		}
		return locations[f]
	}

	for _, pool := range p.Pools {
		sample := func(misses int64, stack Stack) {
			s := &profile.Sample{
				Value:    []int64{misses, int64(min(float64(misses)*pool.ValueBytes(), MaxCount))},
				Label:    map[string][]string{"pool": {pool.Name}},
				Location: []*profile.Location{locate(Frame{Function: "pool " + pool.Name})},
			}
			for _, f := range stack {
				s.Location = append(s.Location, locate(f))
			}
			out.Sample = append(out.Sample, s)
		}
		untraced := pool.Misses
		for _, s := range pool.MissStacks {
			sample(s.Misses, s.Stack)
			untraced -= s.Misses
		}
		if untraced > 0 {
			sample(untraced, Stack{{Function: "(no stack)"}})
		}
	}
	return out.Compact().Write(w)
}
