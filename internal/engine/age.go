//go:build go1.26

package engine

import (
	"time"

	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/release"
	"github.com/repool-go/repool/internal/shelf"
)

const (
	defaultIdleTimeout = 5 * time.Second
	shortestPeriod     = time.Millisecond
)

// PeriodOf returns the period of ageing for an IdleTimeout, or 0 if values do not age.
func PeriodOf(idleTimeout time.Duration) time.Duration {
	switch {
	case idleTimeout < 0:
		return 0
	case idleTimeout == 0:
		idleTimeout = defaultIdleTimeout
	}
	return max(idleTimeout/shelf.Periods, shortestPeriod)
}

// Age is part of clock.Pool.
func (e *Engine[T]) Age() {
	if !e.sweeping.CompareAndSwap(false, true) {
		return
	}
	e.evict.Refresh()
	e.periods.Add(1)
	group, unused := e.Group(), true
	group.FadeHiddenMisses()
	for c := range e.Caches() {
		c.Awaited(shelf.Periods).Force()
		unused = c.Age(e.backlog.Add) && unused
	}
	if unused {
		group.Sleep()
	}
	e.endSweep()
}

// Shed is part of clock.Pool.
func (e *Engine[T]) Shed() {
	if !e.sweeping.CompareAndSwap(false, true) {
		return
	}
	e.evict.Refresh()
	for c := range e.Caches() {
		c.Shed(e.backlog.Add)
	}
	e.endSweep()
}

func (e *Engine[T]) endSweep() {
	e.noteUnsizedGarbage()
	if e.backlog.Empty() { // as it mostly is, and Drain's arguments are allocated
		e.sweeping.Store(false)
		return
	}
	e.backlog.Drain(e.discard, func() { e.sweeping.Store(false) })
}

// noteUnsizedGarbage tells package release when a burst seems to have ended, in a pool
// that cannot count bytes. The sign is the number of values evicted since the last
// call. It must be above the number reused, and twice the number left.
func (e *Engine[T]) noteUnsizedGarbage() {
	if e.config.Sized || e.config.Unit > 0 || !release.Enabled() {
		return
	}
	var c cache.Counts
	e.Group().AddTo(&c)
	gone, hits := c.Rejected+c.Dropped+c.Evicted, c.Gets-c.Misses
	gone, hits = gone-e.notedGone.Swap(gone), hits-e.notedHits.Swap(hits)
	if gone > max(hits, 2*uint64(c.Idle)) {
		release.LetGoUnsized()
	}
}
