//go:build go1.26

package budget

import (
	"sync/atomic"

	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/list"
)

// When a Budget is full, a pool that misses takes the room of values that other pools have
// not needed. That is counted in rounds, not on a clock. A round passes when a pool has
// missed and then finds no room. So values yield only while another pool needs their
// room, and sooner if it needs that often.

// A Pool is what a Budget asks for room. The argument need is how much must become
// free. The calls of the Evict hook are returned, to be run later.
type Pool interface {
	// EndPrivacy has private stacks return their credit to b.
	EndPrivacy(b *Budget, need int64)

	// Yield evicts values that were not needed since the last Yield that found none, and
	// reports whether there were any.
	Yield(need int64) (calls hook.Pending, yielded bool)

	// Shrink evicts the oldest values, needed or not.
	Shrink() hook.Pending
}

// A Member is a pool's place in a Budget.
type Member struct {
	Pool      func() Pool  // must not keep the pool alive; nil once that is collected
	IdleBytes func() int64 // likewise

	missed atomic.Bool // since its last search for room

	link    list.Link[Member]
	askAt   uint64 // the round from which it may be asked for room
	rounds  uint64 // for which a value must go unneeded
	yielded bool   // since its last miss
}

const (
	// minRounds is what a member starts with. With one round, a pool would lose its
	// values in the middle of its own cycle.
	minRounds = 2

	// A pool that misses what it yielded was only pausing, and gets twice as long
	// the next time, up to this. Pools that take turns would otherwise each lose
	// their values just before they need them.
	maxRounds = 64

	// looksPerPut bounds the work of a Put that finds the Budget full.
	looksPerPut = 8
)

// NoteMiss notes that a Get found no value.
func (m *Member) NoteMiss() {
	if !m.missed.Load() {
		m.missed.Store(true)
	}
}

// Join adds a member.
func (b *Budget) Join(m *Member) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m.rounds = minRounds
	b.members.Add(&m.link, m)
}

// Members lists the members.
func (b *Budget) Members() []*Member {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.members.Members()
}

func (b *Budget) eachPool(f func(Pool)) {
	for _, m := range b.Members() {
		if p := m.Pool(); p != nil {
			f(p)
		}
	}
}

// askOthers has other members yield until need is free, and reports whether it is.
func (b *Budget) askOthers(taker *Member, need int64, pending *hook.Pending) bool {
	for range b.beginSearch(taker) {
		m := b.nextToAsk(taker)
		if m == nil {
			continue
		}
		calls, yielded := m.yield(need)
		pending.Add(calls...)
		enough := b.Free() >= need
		if b.asked(m, yielded, enough); enough {
			return true
		}
	}
	return false
}

// yield does not look up a pool that has nothing to give. That would keep it alive
// through a collection, and a full Budget asks during every one.
func (m *Member) yield(need int64) (calls hook.Pending, yielded bool) {
	if m.IdleBytes() > 0 {
		if p := m.Pool(); p != nil {
			return p.Yield(need)
		}
	}
	return nil, false
}

// beginSearch returns how many members taker may look at.
func (b *Budget) beginSearch(taker *Member) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if taker.missed.Swap(false) {
		b.round++
		if taker.yielded {
			taker.rounds, taker.yielded = min(2*taker.rounds, maxRounds), false
		}
	} else if !b.yielding {
		return 0
	}
	b.yielding = false
	return min(b.members.Len(), looksPerPut)
}

// nextToAsk returns the first member if it may be asked, and else makes it the last.
func (b *Budget) nextToAsk(taker *Member) *Member {
	b.mu.Lock()
	defer b.mu.Unlock()
	if m := b.members.First(); m != taker && b.round >= m.askAt { // there is one: the taker
		return m
	}
	b.members.Rotate()
	return nil
}

// asked notes a member's answer. One that had enough stays first.
func (b *Budget) asked(m *Member, yielded, enough bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m.yielded = m.yielded || yielded
	if b.yielding = enough; !enough {
		m.askAt = b.round + m.rounds
		b.members.Rotate()
	}
}
