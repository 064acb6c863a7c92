//go:build go1.26

package budget

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/list"
)

// A Loan is what one cache has borrowed from one Budget. The cache's lock guards it.
// With no Budget, it covers any amount.
//
// The cache knows how much of the credit it uses, and passes that in.
type Loan struct {
	from     *Budget
	borrower Borrower
	credit   int64
	reserved int64

	listed atomic.Bool
	link   list.Link[Loan] // guarded by the Budget's lock
}

// A Borrower is the owner of a Loan.
type Borrower interface {
	// RepayUnused takes the borrower's lock, and repays what it can. It need not, if
	// that is no more than the slack under b.
	RepayUnused(b *Budget, slack int64)
}

// Init makes l a loan from b, which may be nil.
func (l *Loan) Init(b *Budget, borrower Borrower) { l.from, l.borrower = b, borrower }

func (l *Loan) spare(used int64) int64 {
	if l.from == nil {
		return math.MaxInt64
	}
	return l.credit - used
}

// Cover borrows until need is spare, and reports whether it is. If it has to borrow,
// and there is plenty, it also takes need up to so many times again.
func (l *Loan) Cover(used, need, again int64) bool {
	lack := need - l.spare(used)
	for lack > 0 {
		free := l.from.Free()
		if free < lack {
			return false
		}
		step := max(need, 1)
		lent := lack + min((free-lack)/8/step, again)*step
		if l.from.free.CompareAndSwap(free, free-lent) {
			l.credit += lent
			break
		}
	}
	return true
}

// Repay returns the credit that is not used.
func (l *Loan) Repay(used int64) {
	if spare := l.credit - used; l.from != nil && spare > 0 {
		l.credit = used
		l.from.free.Add(spare)
	}
}

const (
	// Private stacks may reserve a quarter of a limit, and each a sixteenth. So
	// under a limit of fewer than 16 values, none is ever hidden.
	allStacksShare, oneStackShare = 4, 16

	// Nothing can be reserved for this long after a limit was reached.
	nearFor = 5 * time.Second
)

func (b *Budget) markReached() { b.reached.Store(int64(clock.Now()) | 1) }

func (l *Loan) reservable() int64 {
	b := l.from
	if b == nil {
		return math.MaxInt64
	}
	if reached := b.reached.Load(); reached != 0 && clock.Now()-time.Duration(reached) < nearFor {
		return -1
	}
	return min(b.Limit()/oneStackShare, b.Limit()/allStacksShare-b.reserved.Load())
}

// setReserved changes what is set aside for a private stack. Racing calls may together
// pass the share for private stacks, but never the limit.
func (l *Loan) setReserved(room int64) {
	if l.from != nil && room != l.reserved {
		l.from.reserved.Add(room - l.reserved)
		l.reserved = room
	}
}

// setUnused tells the Budget whether it could get anything back from this loan.
func (l *Loan) setUnused(unused bool) {
	b := l.from
	if b == nil || unused == l.listed.Load() {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if unused {
		b.unused.Add(&l.link, l)
	} else {
		b.unused.Remove(&l.link)
	}
	l.listed.Store(unused)
	b.listed.Store(int32(b.unused.Len()))
}

// alone guesses, without the lock, whether no other loan has unused credit.
func (l *Loan) alone() bool {
	others := l.from.listed.Load()
	if l.listed.Load() {
		others--
	}
	return others <= 0 && l.from.reserved.Load() == 0
}
