package repool

import (
	"sync"
	"time"

	"github.com/repool-go/repool/internal/roster"
)

const (
	defaultIdleTimeout = 5 * time.Second
	shortestPeriod     = time.Millisecond
)

// clock knows the pools that are awake: those that may hold values. When there
// are none, it has no timer running and does not watch the collector.
var clock struct {
	mu       sync.Mutex // taken after a ledger's, never before
	cohorts  map[time.Duration]*cohort
	watching bool // afterCollection is due
}

// A cohort is the waking pools of one period. They share a timer.
type cohort struct {
	period  time.Duration // 0: they do not age
	members roster.Roster[books]
	timer   *time.Timer
}

func periodOf(idleTimeout time.Duration) time.Duration {
	switch {
	case idleTimeout < 0:
		return 0
	case idleTimeout == 0:
		idleTimeout = defaultIdleTimeout
	}
	return max(idleTimeout/periodsPerTimeout, shortestPeriod)
}

// wake starts the pool's ageing.
func (b *books) wake() {
	clock.mu.Lock()
	defer clock.mu.Unlock()
	if b.awake.Swap(true) {
		return
	}
	c := clock.cohorts[b.period]
	if c == nil {
		if clock.cohorts == nil {
			clock.cohorts = make(map[time.Duration]*cohort)
		}
		c = &cohort{period: b.period}
		clock.cohorts[b.period] = c
	}
	c.members.Add(&b.inCohort, b)
	if c.timer == nil && !inBubble() {
		c.start() // otherwise afterCollection does
	}
	watchCollector()
}

// sleep ends the pool's ageing.
func (b *books) sleep() {
	clock.mu.Lock()
	defer clock.mu.Unlock()
	if !b.awake.Swap(false) {
		return
	}
	c := clock.cohorts[b.period]
	c.members.Remove(&b.inCohort)
	if c.members.Len() == 0 {
		delete(clock.cohorts, b.period)
		if c.timer != nil {
			c.timer.Stop()
		}
	}
}

// inBubble reports whether the caller runs under testing/synctest, where a timer
// would take the fake clock. Only there does time.Now lack a monotonic reading.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal ignores the very reading that is looked for
}

// start sets the cohort's timer. The caller holds clock.mu, outside any bubble.
func (c *cohort) start() {
	if c.period > 0 {
		c.timer = time.AfterFunc(c.period, c.tick)
	}
}

// tick ends a period. The next begins only afterwards, so none is ever short.
func (c *cohort) tick() {
	clock.mu.Lock()
	members := c.members.Members()
	clock.mu.Unlock()

	visit(members, resident.age)

	clock.mu.Lock()
	defer clock.mu.Unlock()
	if c.members.Len() > 0 {
		c.timer.Reset(c.period)
	}
}

// wakingPools lists the pools that may hold values.
func wakingPools() (all []*books) {
	clock.mu.Lock()
	defer clock.mu.Unlock()
	for _, c := range clock.cohorts {
		all = append(all, c.members.Members()...)
	}
	return all
}
