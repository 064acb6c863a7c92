package repool

import "github.com/repool-go/repool/internal/proc"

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

// with returns s with the counts of pools added.
func (s Stats) with(pools ...*books) Stats {
	s.IdlePerP = make([]int, proc.Count())
	for _, b := range pools {
		b.addTo(&s)
	}
	// Caches are read one after another, so a value on the move can be seen twice.
	if s.MaxIdle > 0 {
		s.Idle = min(s.Idle, s.MaxIdle)
	}
	if s.Budget != nil {
		s.IdleBytes = min(s.IdleBytes, s.Budget.Limit())
	}
	return s
}
