//go:build go1.26

package cache

import (
	"sync/atomic"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/clock"
)

// A Group is what the caches of one pool have in common. It holds no values.
type Group struct {
	Sized  bool           // each value comes with its size
	Unit   int64          // if not: the size of every value, or 0 if that is unknown
	Limits *budget.Limits // nil if there are none
	Clock  clock.Member

	// Clearing counts the Clears under way. During one, no stack turns private and
	// no value changes cache.
	Clearing atomic.Int32

	newest atomic.Pointer[Header] // of a list that only grows

	hiddenMisses atomic.Int64 // recent ones, while a stack hid values
}

// Limited reports whether the pool has a limit.
func (g *Group) Limited() bool { return g.Limits != nil }

// AmountOf returns the credit for n values, whose sizes add up to bytes.
func (g *Group) AmountOf(n int, bytes int64) budget.Amount {
	return budget.Amount{Values: int64(n), Bytes: bytes + int64(n)*g.Unit}
}

func (g *Group) add(h *Header) {
	h.next = g.newest.Load()
	g.newest.Store(h)
}

func (g *Group) all(yield func(*Header) bool) {
	for h := g.newest.Load(); h != nil && yield(h); {
		h = h.next
	}
}

// Counts are what package repool gives as Stats.
type Counts struct {
	Gets, Steals, Misses, Made       uint64
	Puts, Rejected, Dropped, Evicted uint64

	Idle      int
	IdleBytes int64
	IdlePerP  []int // left alone if nil
}

// AddTo adds the counts of all caches to c.
func (g *Group) AddTo(c *Counts) {
	// Made must not exceed Misses, and a value's miss may be in any cache, even one
	// that is added meanwhile. So all of Made is read first.
	for h := range g.all {
		c.Made += h.Made.Load()
	}
	for h := range g.all {
		h.addTo(c)
	}
}

// WriteOff counts what a collected pool still held as evicted, and repays its credit.
func (g *Group) WriteOff() {
	for h := range g.all {
		h.lock()
		h.close()
		h.countEvicted(h.idle, h.idleBytes)
		h.unlock()
	}
}

// Sleep ends the pool's ageing, unless a Put has come in since its caches were
// found unused.
func (g *Group) Sleep() {
	g.Clock.Sleep()
	for h := range g.all {
		h.lock()
		h.unlock() // wakes the pool if the cache is in use
	}
}
