//go:build go1.26

package budget

import "sync/atomic"

// Credit is a cache's loans from its pool's Limits. The zero value covers any amount,
// and is never written. The cache's lock guards all methods but Admit.
type Credit struct {
	values, bytes Loan
	missed        *atomic.Bool // of the pool's Member
}

// Init attaches c to a pool's limits.
func (c *Credit) Init(limits *Limits, borrower Borrower) {
	c.missed = &limits.inBytes.missed
	c.values.Init(limits.Values, borrower)
	c.bytes.Init(limits.Bytes, borrower)
}

// Spare returns the credit that is not used.
func (c *Credit) Spare(used Amount) Amount {
	return Amount{c.values.spare(used.Values), c.bytes.spare(used.Bytes)}
}

// Exceeds reports whether there is more credit than that, under any limit.
func (c *Credit) Exceeds(a Amount) bool {
	return c.values.credit > a.Values || c.bytes.credit > a.Bytes
}

// Cover is [Loan.Cover] for both loans.
func (c *Credit) Cover(used, need Amount, again int64) bool {
	return c.values.Cover(used.Values, need.Values, again) && c.bytes.Cover(used.Bytes, need.Bytes, again)
}

// Repay returns the credit that is not used.
func (c *Credit) Repay(used Amount) {
	c.values.Repay(used.Values)
	c.bytes.Repay(used.Bytes)
}

// Move passes credit to another cache of the same pool.
func (c *Credit) Move(to *Credit, a Amount) {
	if c.values.from != nil {
		c.values.credit, to.values.credit = c.values.credit-a.Values, to.values.credit+a.Values
	}
	if c.bytes.from != nil {
		c.bytes.credit, to.bytes.credit = c.bytes.credit-a.Bytes, to.bytes.credit+a.Bytes
	}
}

// Reservable returns the most room that a private stack may have.
func (c *Credit) Reservable() Amount { return Amount{c.values.reservable(), c.bytes.reservable()} }

// Reserved returns the room that is set aside for a private stack.
func (c *Credit) Reserved() Amount { return Amount{c.values.reserved, c.bytes.reserved} }

// SetReserved changes that room, which the credit must cover.
func (c *Credit) SetReserved(room Amount) {
	c.values.setReserved(room.Values)
	c.bytes.setReserved(room.Bytes)
}

// Declare tells each Budget whether it could get any credit back. On a shared stack, a
// Get can free some at any time.
func (c *Credit) Declare(used Amount, shared bool) {
	c.values.setUnused(shared || c.values.credit > used.Values)
	c.bytes.setUnused(shared || c.bytes.credit > used.Bytes)
}

// A Step is what a Put does next.
type Step uint8

const (
	Borrow Step = iota // there may be credit
	Search             // there is none
	Drop               // there is none, and a search has just failed
)

const (
	// After a search for room has failed, the next few Puts do not search: at most maxSkips
	// of them, and at most one part in slackShare of the limit. With a search for each, a
	// full pool is three times slower on two processors.
	maxSkips, slackShare = 64, 64

	// When no other cache can have room, a search is only needed to keep the limit marked
	// as reached. That makes a full Budget 5% faster on one processor.
	maxSkipsAlone = 1024
)

// Admit returns the Step for a value of that size. The cache has only the given room, and
// has dropped so many values since its last search began.
func (c *Credit) Admit(size int64, room Amount, drops int64) Step {
	l, need := &c.values, int64(1)
	if !l.lacks(1 - room.Values) {
		if l, need = &c.bytes, size; !l.lacks(size - room.Bytes) {
			return Borrow
		}
	}
	if drops <= 0 {
		return Search
	}
	if slack := l.from.slack(); drops <= maxSkips && need <= slack && drops*need <= slack {
		return Drop
	}
	if drops <= maxSkipsAlone && !c.missed.Load() && l.alone() { // a pool that has missed gains more from a search
		return Drop
	}
	return Search
}

func (b *Budget) slack() int64 { return b.Limit() / slackShare }

func (l *Loan) lacks(more int64) bool { return l.from != nil && more > max(l.from.Free(), 0) }
