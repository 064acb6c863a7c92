//go:build go1.26

package budget

// Credit is a cache's loans from its pool's Limits. The zero value covers any amount,
// and is never written. The cache's lock guards all methods but StaysFull.
type Credit struct {
	limits        *Limits
	values, bytes Loan
}

// Init attaches c to a pool's limits.
func (c *Credit) Init(limits *Limits, borrower Borrower) {
	c.limits = limits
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
	c.values.move(&to.values, a.Values)
	c.bytes.move(&to.bytes, a.Bytes)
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

const (
	// After a search for room has failed, the next few Puts do not search: at most
	// maxSkips of them, and at most one part in skipShare of the limit. Each search
	// would close the stacks of busy processors, for the room of a value or two.
	maxSkips, skipShare = 64, 64

	// When no other cache can have room, a search is only needed to keep the limit
	// marked as reached.
	maxSkipsAlone = 1024
)

// StaysFull reports whether a Put may be dropped with no search for room. The cache has
// only the given room, and has dropped so many Puts since its last search began.
func (c *Credit) StaysFull(need, room Amount, drops int64) bool {
	l, needed := &c.values, need.Values
	if !l.lacks(need.Values - room.Values) {
		if l, needed = &c.bytes, need.Bytes; !l.lacks(need.Bytes - room.Bytes) {
			return false
		}
	}
	if share := l.from.Limit() / skipShare; drops <= maxSkips && needed <= share && drops*needed <= share {
		return true
	}
	// A pool that has missed gains more from a search.
	return drops <= maxSkipsAlone && !c.limits.inBytes.missed.Load() && l.alone()
}

func (l *Loan) lacks(more int64) bool { return l.from != nil && more > max(l.from.Free(), 0) }
