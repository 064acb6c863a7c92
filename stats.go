//go:build go1.26

package repool

import (
	"cmp"
	"slices"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/engine"
	"github.com/repool-go/repool/internal/proc"
)

// Stats is a snapshot of a pool's counts, which are always kept.
//
// It is exact while nobody uses the pool, and then
//
//	Puts - Rejected - Dropped - Evicted - (Gets - Misses) == Idle
//
// Under load it is approximate, but within the limits, and no counter ever falls.
type Stats struct {
	Name string

	Gets   uint64 // values asked for
	Steals uint64 // of those, found in another processor's cache
	Misses uint64 // of those, not found idle
	Made   uint64 // misses that made a value: not TryGet's, nor with a nil New

	Puts     uint64 // values offered
	Rejected uint64 // of those, turned away for what they are: by Keep, or by size
	Dropped  uint64 // of those, turned away for want of room: by MaxIdle or the Budget
	Evicted  uint64 // kept, then let go: by age, pressure or Clear, or with a collected pool

	Idle      int
	IdleBytes int64 // 0 for a Pool without Size
	IdlePerP  []int // Idle, by processor: a diagnostic

	MaxIdle int     // 0 if there is no limit
	Budget  *Budget // nil if there is none, or if pools of this name differ
}

// HitRate returns the share of Gets that found an idle value, from 0 to 1. It is
// 0 before the first Get.
func (s Stats) HitRate() float64 {
	if s.Gets == 0 {
		return 0
	}
	return float64(s.Gets-s.Misses) / float64(s.Gets)
}

// All returns the Stats of every named pool that has been used, sorted by name.
//
// Pools of one name are summed. Their MaxIdle is the sum of their limits, or 0 if
// one has none. The counts of a collected pool stay in the sum, so a name is
// never forgotten: use few.
func All() []Stats {
	names := engine.Names()
	all := make([]Stats, len(names))
	for i, n := range names {
		all[i] = Stats{Name: n.Name, MaxIdle: n.MaxIdle, Budget: (*Budget)(n.Budget)}.sum(n.Collected, n.Live)
	}
	slices.SortFunc(all, func(a, b Stats) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// of returns s with the counts of engines.
func (s Stats) of(engines ...*cache.Group) Stats { return s.sum(cache.Counts{}, engines) }

func (s Stats) sum(c cache.Counts, engines []*cache.Group) Stats {
	c.IdlePerP = make([]int, proc.Count())
	for _, g := range engines {
		g.AddTo(&c)
	}
	s.Gets, s.Steals, s.Misses, s.Made = c.Gets, c.Steals, c.Misses, c.Made
	s.Puts, s.Rejected, s.Dropped, s.Evicted = c.Puts, c.Rejected, c.Dropped, c.Evicted
	s.Idle, s.IdleBytes, s.IdlePerP = c.Idle, c.IdleBytes, c.IdlePerP

	// Caches are read one after another, so a value on the move can be seen twice.
	if s.MaxIdle > 0 {
		s.Idle = min(s.Idle, s.MaxIdle)
	}
	if s.Budget != nil {
		s.IdleBytes = min(s.IdleBytes, s.Budget.Limit())
	}
	return s
}
