//go:build go1.26

package quota

import (
	"math"
	"sync/atomic"

	"github.com/repool-go/repool/internal/list"
)

// A Loan is what one cache has borrowed from one Quota. The cache's lock guards it.
// With no Quota, it covers any amount.
//
// The cache knows how much of the credit it uses, and passes that in.
type Loan struct {
	quota    *Quota
	borrower Borrower
	credit   int64
	reserved int64

	listed atomic.Bool
	link   list.Link[Loan] // guarded by the quota's lock
}

// A Borrower is the owner of a Loan.
type Borrower interface {
	// RepayUnused takes the borrower's lock, and repays what it can.
	RepayUnused()
}

// Init makes l a loan from q, which may be nil.
func (l *Loan) Init(q *Quota, b Borrower) { l.quota, l.borrower = q, b }

// Spare returns the credit that is not used.
func (l *Loan) Spare(used int64) int64 {
	if l.quota == nil {
		return math.MaxInt64
	}
	return l.credit - used
}

// Cover borrows until need is spare, and reports whether it is. If it has to
// borrow, it also asks for a multiple of need as a reserve.
func (l *Loan) Cover(used, need, again int64) bool {
	spare := l.Spare(used)
	if spare >= need {
		return true
	}
	lent := l.quota.lend(need-spare, max(need, 1), again)
	l.credit += lent
	return lent > 0
}

// Repay returns the credit that is not used.
func (l *Loan) Repay(used int64) {
	if spare := l.credit - used; l.quota != nil && spare > 0 {
		l.credit = used
		l.quota.free.Add(spare)
	}
}

// Move passes credit to another loan from the same Quota.
func (l *Loan) Move(to *Loan, credit int64) {
	if l.quota != nil {
		l.credit -= credit
		to.credit += credit
	}
}

// Reservable returns the most that a private stack could ask Reserve for.
func (l *Loan) Reservable() int64 {
	switch q := l.quota; {
	case q == nil:
		return math.MaxInt64
	case q.near():
		return -1
	default:
		return min(q.Limit()/oneStackShare, q.Limit()/allStacksShare-q.reserved.Load())
	}
}

// Reserve sets aside room for a private stack, on top of what is used, and reports
// whether it could. Racing calls may together pass the share for private stacks,
// but never the limit.
func (l *Loan) Reserve(used, room int64) bool {
	if l.quota == nil {
		return true
	}
	if !l.Cover(used, room, 0) {
		return false
	}
	l.reserved = room
	l.quota.reserved.Add(room)
	return true
}

// Reserved returns the room that is set aside.
func (l *Loan) Reserved() int64 { return l.reserved }

// Unreserve undoes Reserve. The credit stays.
func (l *Loan) Unreserve() {
	if l.reserved > 0 {
		l.quota.reserved.Add(-l.reserved)
		l.reserved = 0
	}
}

// SetUnused tells the Quota whether Reclaim could get anything from this loan.
func (l *Loan) SetUnused(unused bool) {
	q := l.quota
	if q == nil || unused == l.listed.Load() {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if unused {
		q.unused.Add(&l.link, l)
	} else {
		q.unused.Remove(&l.link)
	}
	l.listed.Store(unused)
	q.listed.Store(int32(q.unused.Len()))
}

// Alone guesses, without the lock, whether no other loan has unused credit.
func (l *Loan) Alone() bool {
	others := l.quota.listed.Load()
	if l.listed.Load() {
		others--
	}
	return others <= 0 && !l.quota.Reserved()
}
