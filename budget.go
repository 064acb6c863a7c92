package repool

import (
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool/internal/roster"
)

// A Budget bounds the idle bytes of all the pools that share it. It is safe for
// concurrent use.
//
// When it is full, a pool that is missing takes the room from pools that nobody
// is asking for values. If there are none, its Put is dropped.
type Budget struct {
	limit atomic.Int64 // written under mu
	quota quota

	mu       sync.Mutex           // taken before a ledger's
	members  roster.Roster[books] // the first is the next to be asked for room
	round    uint64               // how often a pool has missed and then found no room
	yielding bool                 // the last search found an idle pool
}

// demand is what a Budget remembers of a member, to tell when it is idle.
type demand struct {
	gets     uint64 // when it last looked
	round    uint64 // in which that number was new
	yielded  bool   // it has given up bytes since then
	patience uint64 // how many rounds without a Get make it idle
}

const (
	// idleRounds is how many rounds without a Get make a pool idle at first. With one, a
	// pool would lose its values in the middle of its own cycle.
	idleRounds = 2

	// A pool that comes back for what it yielded was only pausing, and gets twice
	// as long the next time, up to this. Pools that take turns would otherwise
	// each lose their values just before they need them.
	maxIdleRounds = 64

	// looksPerPut bounds the work of a Put that finds the Budget full.
	looksPerPut = 8
)

// idle notes a member's Gets in this round, and reports whether they have stopped.
func (d *demand) idle(gets, round uint64) bool {
	if gets != d.gets {
		if d.yielded {
			d.patience = min(2*d.patience, maxIdleRounds)
		}
		d.gets, d.round, d.yielded = gets, round, false
	}
	return round-d.round >= d.patience
}

// NewBudget returns a Budget of so many bytes. One of 0 keeps nothing. It panics
// if bytes is negative.
func NewBudget(bytes int64) *Budget {
	b := new(Budget)
	b.SetLimit(bytes)
	return b
}

// Limit returns the most bytes that may be idle.
func (b *Budget) Limit() int64 { return b.limit.Load() }

// SetLimit changes the limit. A lower one evicts values until it holds, before
// SetLimit returns. It panics if bytes is negative.
func (b *Budget) SetLimit(bytes int64) {
	if bytes < 0 {
		panic("repool: negative Budget limit")
	}
	b.mu.Lock()
	b.quota.free.Add(bytes - b.limit.Swap(bytes))
	b.mu.Unlock()

	var due hooks
	// No credit is lent while the quota is overdrawn, so this ends. It takes
	// more than one pass only if a thief carries values behind it.
	for done := bytes > 0 && b.quota.callIn(0); !done; done = b.quota.callIn(0) {
		visit(b.allMembers(), func(e resident) { due.add(e.shed(0)) })
	}
	due.run()
}

// Used returns the idle bytes of the Budget's pools. It is exact at rest, and
// never above the limit.
func (b *Budget) Used() int64 {
	var s Stats
	for _, m := range b.allMembers() {
		m.addTo(&s)
	}
	return min(s.IdleBytes, b.Limit())
}

func (b *Budget) join(m *books) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m.demand = demand{round: b.round, patience: idleRounds}
	b.members.Add(&m.inBudget, m)
}

func (b *Budget) leave(m *books) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.members.Remove(&m.inBudget)
}

func (b *Budget) allMembers() []*books {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.members.Members()
}

// findRoom frees need bytes for taker: from unused credit, then from idle pools,
// whose hooks it adds to due.
func (b *Budget) findRoom(taker *books, need int64, due *hooks) bool {
	if need > b.Limit() {
		return false
	}
	if b.quota.callIn(need) {
		return true
	}
	for range looksPerPut {
		idle := b.idleMember(taker)
		if idle == nil {
			break
		}
		visit([]*books{idle}, func(e resident) { due.add(e.shed(need)) })
		if b.quota.free.Load() >= need {
			return true
		}
	}
	return false
}

// idleMember looks for another pool that holds bytes and has no demand for them.
// Time is counted in rounds, not on a clock: it passes only while some pool is
// suffering, and as fast as it suffers.
func (b *Budget) idleMember(taker *books) *books {
	b.mu.Lock()
	defer b.mu.Unlock()
	if taker.missed.Swap(false) {
		b.round++
	} else if !b.yielding {
		return nil
	}
	b.yielding = false
	for range min(b.members.Len(), looksPerPut) {
		if m := b.members.First(); m != taker {
			var s Stats
			m.addTo(&s)
			if m.demand.idle(s.Gets, b.round) && s.IdleBytes > 0 {
				b.yielding, m.demand.yielded = true, true
				return m
			}
		}
		b.members.Rotate()
	}
	return nil
}
