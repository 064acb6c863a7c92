//go:build go1.26

// Package budget shares a number of idle bytes among pools. When it is full, a pool
// that misses takes the room of values that other pools have not needed.
//
// "Not needed" is counted in rounds, not on a clock. A round passes when a pool has
// missed and then finds no room. So values yield only while another pool needs their
// room, and sooner if it needs that often.
package budget

import (
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/list"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/quota"
)

// A Budget is a quota of bytes, and the pools that draw on it.
type Budget struct {
	quota quota.Quota

	mu       sync.Mutex        // guards the rest, and the members' own fields
	members  list.List[Member] // the first is the next to be asked for room
	round    uint64
	yielding bool // the last search found room
}

// A Pool is what a Budget asks for room. The argument need is how many bytes must
// become free. The calls of the Evict hook are returned, to be run later.
type Pool interface {
	// EndPrivacy has private stacks return their credit.
	EndPrivacy(q *quota.Quota, need int64)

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

	link     list.Link[Member]
	askAt    uint64 // the round from which it may be asked for room
	patience uint64 // how many rounds a value must go unneeded
	yielded  bool   // since its last miss
}

const (
	// minPatience is a member's patience at first. With one round, a pool would
	// lose its values in the middle of its own cycle.
	minPatience = 2

	// A pool that misses what it yielded was only pausing, and gets twice as long
	// the next time, up to this. Pools that take turns would otherwise each lose
	// their values just before they need them.
	maxPatience = 64

	// looksPerPut bounds the work of a Put that finds the Budget full.
	looksPerPut = 8
)

// NoteMiss notes that a Get found no value.
func (m *Member) NoteMiss() {
	if !m.missed.Load() {
		m.missed.Store(true)
	}
}

// Missed reports whether the next FindRoom would begin a round.
func (m *Member) Missed() bool { return m.missed.Load() }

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

// Quota returns the Budget's bytes.
func (b *Budget) Quota() *quota.Quota { return &b.quota }

// Join adds a member.
func (b *Budget) Join(m *Member) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m.patience = minPatience
	b.members.Add(&m.link, m)
}

// Leave removes a member.
func (b *Budget) Leave(m *Member) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.members.Remove(&m.link)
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

// Used returns the members' idle bytes.
func (b *Budget) Used() (bytes int64) {
	for _, m := range b.Members() {
		bytes += m.IdleBytes()
	}
	return min(bytes, b.quota.Limit())
}

// SetLimit changes the limit, and evicts values until the rest fit in it.
func (b *Budget) SetLimit(bytes int64) {
	b.quota.SetLimit(bytes)
	if !b.quota.Reclaim(0) && b.quota.Reserved() { // empty room goes before any value does
		b.eachPool(func(p Pool) { p.EndPrivacy(&b.quota, 0) })
		proc.Poll()
	}
	var pending hook.Pending
	// No credit is lent while the quota is overdrawn, so this ends. It takes more
	// than one pass only if a thief moves values to a cache that this pass has left.
	for done := bytes > 0 && b.quota.Reclaim(0); !done; done = b.quota.Reclaim(0) {
		b.eachPool(func(p Pool) { pending.Add(p.Shrink()...) })
	}
	pending.Run()
}

// FindRoom frees need bytes for taker, and reports whether it could. It takes the
// unused credit of shared stacks, then that of private ones, and then the room of
// values that were not needed.
func (b *Budget) FindRoom(taker *Member, need int64, pending *hook.Pending) bool {
	q := &b.quota
	if need > q.Limit() || q.Limit() == 0 {
		return false
	}
	if q.Reclaim(need) {
		return true
	}
	if q.MarkReached(); q.Reserved() {
		b.eachPool(func(p Pool) { p.EndPrivacy(q, need) })
		if proc.Poll(); q.Free() >= need {
			return true
		}
	}
	for range b.beginSearch(taker) {
		m := b.nextToAsk(taker)
		if m == nil {
			continue
		}
		calls, yielded := m.yield(need)
		pending.Add(calls...)
		enough := q.Free() >= need
		if b.asked(m, yielded, enough); enough {
			return true
		}
	}
	return false
}

// beginSearch returns how many members taker may look at.
func (b *Budget) beginSearch(taker *Member) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if taker.missed.Swap(false) {
		b.round++
		if taker.yielded {
			taker.patience, taker.yielded = min(2*taker.patience, maxPatience), false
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
		m.askAt = b.round + m.patience
		b.members.Rotate()
	}
}
