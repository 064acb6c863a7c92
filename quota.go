package repool

import (
	"sync"
	"sync/atomic"

	"github.com/repool-go/repool/internal/roster"
)

// A quota enforces a limit by lending it to caches as credit. A cache never
// holds more than it has borrowed, and keeps the credit that a Get frees, so a
// pool below its limit does not touch the quota at all.
//
// Stacks under a quota are never private. Unused credit can therefore be called
// in at any time, and a Put is dropped only when the limit is really reached, or
// when other Puts are taking the last of the room.
type quota struct {
	free atomic.Int64 // the limit, less all loans; negative only after a limit is lowered

	mu      sync.Mutex            // taken after a ledger's, never before
	debtors roster.Roster[ledger] // those that may have credit to spare
}

// A pool may have a quota of each kind.
const (
	valueQuota = iota // MaxIdle
	byteQuota         // Budget
	quotaKinds
)

// An amount is so much of each kind of quota.
type amount [quotaKinds]int64

// A loan is what one cache has borrowed from one quota.
type loan struct {
	credit   int64
	declared bool                // it is among the debtors
	link     roster.Link[ledger] // guarded by the quota's lock
}

// lend returns at least need, or else nothing. While there is plenty it lends
// enough for a full stack of such values.
func (q *quota) lend(need int64) int64 {
	for {
		free := q.free.Load()
		if free < need {
			return 0
		}
		n := need + min((free-need)/8, min(need, maxByteRoom)*maxDepth)
		if q.free.CompareAndSwap(free, free-n) {
			return n
		}
	}
}

// callIn takes back unused credit until need is free, and reports whether it is.
func (q *quota) callIn(need int64) bool {
	// Busy debtors come straight back: ask only as many as there are now.
	_, n := q.firstDebtor()
	for ; n > 0 && q.free.Load() < need; n-- {
		l, _ := q.firstDebtor()
		if l == nil {
			break
		}
		l.mu.Lock()
		l.seal()
		l.repay()
		l.unlock()
	}
	return q.free.Load() >= need
}

func (q *quota) firstDebtor() (first *ledger, of int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.debtors.First(), q.debtors.Len()
}

func (l *ledger) used() amount { return amount{int64(l.idle), l.idleBytes} }

// spareCredit returns how much more of a kind the sealed cache may hold, up to most.
func (l *ledger) spareCredit(kind int, most int64) int64 {
	if l.books.quotas[kind] == nil {
		return most
	}
	return min(most, l.loans[kind].credit-l.used()[kind])
}

// borrow gets the sealed cache credit for one more value of the given size. If
// it cannot, the cache is left with no credit to spare.
func (l *ledger) borrow(size int) bool {
	if l.books.keepsNothing() {
		return false
	}
	for kind, need := range (amount{1, int64(size)}) {
		if short := need - l.spareCredit(kind, need); short > 0 {
			lent := l.books.quotas[kind].lend(short)
			if lent == 0 {
				l.repay()
				return false
			}
			l.loans[kind].credit += lent
		}
	}
	return true
}

// repay returns the credit that the sealed cache is not using.
func (l *ledger) repay() {
	for kind, q := range l.books.quotas {
		if spare := l.loans[kind].credit - l.used()[kind]; q != nil && spare > 0 {
			l.loans[kind].credit -= spare
			q.free.Add(spare)
		}
	}
}

// declareCredit keeps the cache among a quota's debtors for as long as it has
// credit to spare, or an open stack, on which a Get can free some at any time.
func (l *ledger) declareCredit() {
	for kind, q := range l.books.quotas {
		loan := &l.loans[kind]
		spare := l.state != sealed || loan.credit > l.used()[kind]
		if q == nil || spare == loan.declared {
			continue
		}
		loan.declared = spare
		q.mu.Lock()
		if spare {
			q.debtors.Add(&loan.link, l)
		} else {
			q.debtors.Remove(&loan.link)
		}
		q.mu.Unlock()
	}
}
