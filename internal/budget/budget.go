//go:build go1.26

// Package budget enforces the limits of pools. A [Budget] is one limit: of bytes, which
// pools may share, or of values, which is one pool's MaxIdle.
//
// A limit is lent to caches as credit. A cache never holds more than it has borrowed, and
// keeps the credit that a Get frees. So a pool that is below its limit does not touch the
// Budget at all. When the credit runs out, what is unused is taken back. So a search for
// room fails only when the limit is really reached, or other Puts are taking the last of it.
//
// A pool sees its Budgets as [Limits], and a cache sees its loans as [Credit].
package budget

import (
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool/internal/hook"
	"github.com/repool-go/repool/internal/list"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/stack"
)

// A Budget is a limit, and the pools that draw on it. The zero value is a limit of 0.
type Budget struct {
	limit    atomic.Int64 // written under mu
	free     atomic.Int64 // the limit, less all loans; negative only after the limit is lowered
	reserved atomic.Int64 // lent for private stacks, and so not easily taken back

	_ [stack.CacheLine]byte // each dropped Put reads the fields above, and each search writes the rest

	reached atomic.Int64 // when a Put last found no room, by clock.Now; 0 if never
	listed  atomic.Int32 // the length of unused

	mu       sync.Mutex        // guards the rest, and the members' own fields
	unused   list.List[Loan]   // the loans that may have unused credit
	members  list.List[Member] // the first is the next to be asked for room
	round    uint64
	yielding bool // the last search found room
}

// Limit returns the limit.
func (b *Budget) Limit() int64 { return b.limit.Load() }

// Free returns how much is not lent.
func (b *Budget) Free() int64 { return b.free.Load() }

// Used returns the members' idle bytes.
func (b *Budget) Used() (bytes int64) {
	for _, m := range b.Members() {
		bytes += m.IdleBytes()
	}
	return min(bytes, b.Limit())
}

// SetLimit changes the limit, and evicts values until the rest fit in it.
func (b *Budget) SetLimit(limit int64) {
	b.mu.Lock()
	b.free.Add(limit - b.limit.Swap(limit))
	b.mu.Unlock()
	if !b.reclaim(0, 0) { // empty room goes before any value does
		b.endPrivacy(0)
	}
	var pending hook.Pending
	// No credit is lent while the Budget is overdrawn, so this ends. It takes more
	// than one pass only if a thief moves values to a cache that this pass has left.
	for done := limit > 0 && b.reclaim(0, 0); !done; done = b.reclaim(0, 0) {
		b.eachPool(func(p Pool) { pending.Add(p.Shrink()...) })
	}
	pending.Run()
}

// reclaim takes back unused credit until need is free, and reports whether it is.
// The caller must hold no borrower's lock.
func (b *Budget) reclaim(need, slack int64) bool {
	// Busy borrowers come straight back, so ask only as many as there are now.
	for n := b.listed.Load(); n > 0 && b.Free() < need; n-- {
		b.mu.Lock()
		l := b.unused.First()
		b.unused.Rotate()
		b.mu.Unlock()
		if l == nil {
			break
		}
		l.borrower.RepayUnused(b, slack)
	}
	return b.Free() >= need
}

// endPrivacy takes back the credit of private stacks, until need is free.
func (b *Budget) endPrivacy(need int64) {
	if b.reserved.Load() > 0 {
		b.eachPool(func(p Pool) { p.EndPrivacy(b, need) })
		proc.Poll()
	}
}

// FindRoom frees need for taker, and reports whether it could. It takes the unused credit
// of shared stacks, then that of private ones, and then the room of values that other
// pools have not needed.
func (b *Budget) FindRoom(taker *Member, need int64, pending *hook.Pending) bool {
	if need > b.Limit() || b.Limit() == 0 {
		return false
	}
	if b.reclaim(need, b.slack()) {
		return true
	}
	b.markReached()
	b.endPrivacy(need)
	return b.Free() >= need || b.askOthers(taker, need, pending)
}
