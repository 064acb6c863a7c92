//go:build go1.26

package budget

import "github.com/repool-go/repool/internal/hook"

// An Amount is what some values take of each limit.
type Amount struct{ Values, Bytes int64 }

// Plus returns a + b.
func (a Amount) Plus(b Amount) Amount { return Amount{a.Values + b.Values, a.Bytes + b.Bytes} }

// Minus returns a - b.
func (a Amount) Minus(b Amount) Amount { return Amount{a.Values - b.Values, a.Bytes - b.Bytes} }

// Limits are the Budgets of one pool. A pool with none has nil for its Limits.
type Limits struct {
	Values, Bytes     *Budget // one may be nil
	inValues, inBytes Member
}

// NewLimits makes a pool the only member of a Budget of maxIdle values, unless that is 0,
// and a member of bytes, unless that is nil. The functions are those of a [Member].
func NewLimits(maxIdle int, bytes *Budget, pool func() Pool, idleBytes func() int64) *Limits {
	l := &Limits{Bytes: bytes, inValues: Member{Pool: pool}, inBytes: Member{Pool: pool, IdleBytes: idleBytes}}
	if maxIdle > 0 {
		l.Values = new(Budget)
		l.Values.SetLimit(int64(maxIdle))
		l.Values.Join(&l.inValues)
	}
	if bytes != nil {
		bytes.Join(&l.inBytes)
	}
	return l
}

// Leave takes a collected pool out of the Budget that it shares.
func (l *Limits) Leave() {
	if l != nil && l.Bytes != nil {
		l.Bytes.mu.Lock()
		defer l.Bytes.mu.Unlock()
		l.Bytes.members.Remove(&l.inBytes.link)
	}
}

// NoteMiss notes that a Get found no value.
func (l *Limits) NoteMiss() {
	if l != nil && l.Bytes != nil {
		l.inBytes.NoteMiss()
	}
}

// KeepNothing reports whether a Budget of zero rules out even values of no size.
func (l *Limits) KeepNothing() bool { return l != nil && l.Bytes != nil && l.Bytes.Limit() == 0 }

// FindRoom frees need under both limits, and reports whether it could.
func (l *Limits) FindRoom(need Amount, pending *hook.Pending) bool {
	if l.Values != nil && !l.Values.FindRoom(&l.inValues, need.Values, pending) {
		return false
	}
	return l.Bytes == nil || l.Bytes.FindRoom(&l.inBytes, need.Bytes, pending)
}
