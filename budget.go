//go:build go1.26

package repool

import "github.com/repool-go/repool/internal/budget"

// A Budget bounds the idle bytes of all the pools that share it. It is safe for
// concurrent use.
//
// When it is full, a pool that misses takes the room of values that other pools have
// not needed. If there are none, its Put is dropped.
type Budget budget.Budget

// NewBudget returns a Budget with a limit in bytes. A limit of 0 keeps nothing. It
// panics if bytes is negative.
func NewBudget(bytes int64) *Budget {
	b := new(Budget)
	b.SetLimit(bytes)
	return b
}

// Limit returns the most bytes that may be idle.
func (b *Budget) Limit() int64 { return b.inner().Limit() }

// SetLimit changes the limit. If too many bytes are then idle, it evicts values before
// it returns. It panics if bytes is negative.
func (b *Budget) SetLimit(bytes int64) {
	if bytes < 0 {
		panic("repool: negative Budget limit")
	}
	b.inner().SetLimit(bytes)
}

// Used returns the idle bytes of the Budget's pools. It is exact while nobody uses
// them, and is never above the limit.
func (b *Budget) Used() int64 { return b.inner().Used() }

func (b *Budget) inner() *budget.Budget { return (*budget.Budget)(b) }
