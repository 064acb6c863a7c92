//go:build go1.26

// Package quota enforces a limit by lending it out as credit.
//
// A cache never holds more than it has borrowed, and keeps the credit that a Get
// frees. So a pool that is below its limit does not touch the quota at all. When
// the credit runs out, what is unused is taken back. So a search for room fails
// only when the limit is really reached, or other Puts are taking the last of it.
package quota

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/list"
)

// A Quota is a number of values or of bytes. The zero value is a limit of 0.
type Quota struct {
	limit    atomic.Int64 // written under mu
	free     atomic.Int64 // the limit, less all loans; negative only after the limit is lowered
	reserved atomic.Int64 // lent for private stacks, and so not easily taken back
	reached  atomic.Int64 // when a Put last found no room, by clock.Now; 0 if never

	mu     sync.Mutex
	unused list.List[Loan] // the loans that may have unused credit
	listed atomic.Int32    // their number
}

const (
	// Private stacks may reserve a quarter of a limit, and each a sixteenth. So
	// under a limit of fewer than 16 values, none is ever hidden.
	allStacksShare, oneStackShare = 4, 16

	// nearFor is how long a limit counts as near, once it has been reached.
	nearFor = 5 * time.Second
)

// Limit returns the limit.
func (q *Quota) Limit() int64 { return q.limit.Load() }

// SetLimit changes the limit. Free may then be negative.
func (q *Quota) SetLimit(limit int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.free.Add(limit - q.limit.Swap(limit))
}

// Free returns how much is not lent.
func (q *Quota) Free() int64 { return q.free.Load() }

// Reserved reports whether any private stack has credit.
func (q *Quota) Reserved() bool { return q.reserved.Load() > 0 }

// MarkReached notes that a Put found no room. For a while, nothing can be reserved.
func (q *Quota) MarkReached() { q.reached.Store(int64(clock.Now()) | 1) }

// ForgetReached undoes MarkReached, for tests that cannot wait.
func (q *Quota) ForgetReached() { q.reached.Store(0) }

func (q *Quota) near() bool {
	reached := q.reached.Load()
	return reached != 0 && clock.Now()-time.Duration(reached) < nearFor
}

// lend returns at least need, or else nothing. While there is plenty, it adds whole
// steps, up to the given number.
func (q *Quota) lend(need, step, steps int64) int64 {
	for {
		free := q.free.Load()
		if free < need {
			return 0
		}
		n := need + min((free-need)/8/step, steps)*step
		if q.free.CompareAndSwap(free, free-n) {
			return n
		}
	}
}

// Reclaim takes back unused credit until need is free, and reports whether it is.
// The caller must hold no borrower's lock.
func (q *Quota) Reclaim(need int64) bool {
	// Busy borrowers come straight back, so ask only as many as there are now.
	for n := q.listed.Load(); n > 0 && q.Free() < need; n-- {
		q.mu.Lock()
		l := q.unused.First()
		q.mu.Unlock()
		if l == nil {
			break
		}
		l.borrower.RepayUnused()
	}
	return q.Free() >= need
}
