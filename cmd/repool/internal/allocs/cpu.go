package allocs

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/google/pprof/profile"
)

// CPU is the time in a CPU profile, and the parts of it that memory costs.
type CPU struct{ Total, Collector, Allocator time.Duration }

// leastCPU is 30 samples. With fewer, a share could be wrong by a fifth of the whole.
const leastCPU = 300 * time.Millisecond

// IsKnown reports whether the profile is long enough to give shares.
func (c CPU) IsKnown() bool { return c.Total >= leastCPU }

// Share returns a time as a part of the whole.
func (c CPU) Share(part time.Duration) float64 { return float64(part) / float64(max(c.Total, 1)) }

// Memory returns the share that the collector and the allocator take together.
func (c CPU) Memory() float64 { return c.Share(c.Collector + c.Allocator) }

// A sample belongs to the first of these that has a function on its stack. An allocation
// may have to mark or to sweep first, and that is the collector's work.
var (
	collector = regexp.MustCompile(`^runtime\.(gcBgMarkWorker|gcAssistAlloc|gcStart|gcMarkDone|bgsweep|sweepone|bgscavenge|gcWriteBarrier|wbBufFlush|_?GC$)|^gcWriteBarrier`)
	allocator = regexp.MustCompile(`^runtime\.(mallocgc|newobject)`)
)

// ReadCPU returns the CPU profile in a file, or at a URL.
func ReadCPU(ctx context.Context, source string) (*profile.Profile, error) {
	return read(ctx, source, func(p *profile.Profile) error {
		if column(p, "cpu") < 0 {
			return errors.New("the profile is not of CPU time. Take it from /debug/pprof/profile, or with -cpuprofile")
		}
		return nil
	})
}

// Add counts a profile that ReadCPU has accepted.
func (c *CPU) Add(p *profile.Profile) {
	parts := map[*profile.Function]*time.Duration{}
	for _, f := range p.Function {
		if collector.MatchString(f.Name) {
			parts[f] = &c.Collector
		} else if allocator.MatchString(f.Name) {
			parts[f] = &c.Allocator
		}
	}
	nanoseconds := column(p, "cpu")
	for _, s := range p.Sample {
		var part *time.Duration
		for f := range Functions(s) {
			if parts[f] != nil && part != &c.Collector {
				part = parts[f]
			}
		}
		spent := time.Duration(max(s.Value[nanoseconds], 0))
		if c.Total += spent; part != nil {
			*part += spent
		}
	}
}
