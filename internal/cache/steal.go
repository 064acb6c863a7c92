//go:build go1.26

package cache

import (
	"sync/atomic"

	"github.com/repool-go/repool/internal/shelf"
	"github.com/repool-go/repool/internal/stack"
)

// MayHaveValues guesses, without the lock, whether another processor would find a value
// that it may take.
func (h *Header) MayHaveValues() bool {
	w := h.stack.Peek()
	return w.Has(stack.HasMore) || w.Held() > 1 || w.Held() == 1 && !w.Has(stack.KeepsLast)
}

// Where many values never come back, every processor runs out. To steal another's last
// value then only passes the miss on, and drags the value from core to core. That made
// some of zap's logging a quarter slower. So a cache keeps its last value after this many
// misses that followed its theft. The count halves in each period of ageing.
const missesToKeepLast = 8

// missesAfterTheft counts the misses that followed the theft of a cache's last value.
type missesAfterTheft struct {
	robbed atomic.Bool // since the last miss
	count  atomic.Int32
}

func (m *missesAfterTheft) noteMiss() {
	if m.robbed.Load() && m.robbed.Swap(false) {
		m.count.Store(min(m.count.Load()+1, 2*missesToKeepLast)) // a racing count may be lost
	}
}

func (m *missesAfterTheft) fade() { m.count.Store(m.count.Load() / 2) }

// keepsLast is false under a limit, whose few values must reach every processor.
func (h *Header) keepsLast() bool {
	return h.afterTheft.count.Load() >= missesToKeepLast && !h.group.Limited()
}

// StealFrom is Take from another processor's cache. It also brings some values
// over to the shelf, for the next Gets. It holds both locks, so that no value is ever
// between caches.
func (c *Cache[T]) StealFrom(victim *Cache[T], o *Order[T]) {
	first, second := victim, c
	if first.id > second.id {
		first, second = second, first
	}
	first.lock()
	second.lock()

	// A busy victim keeps its stack open while its shelf has plenty. Under a limit it
	// does not, since the credit that a steal frees must reach the stack.
	if victim.recent() < o.Lacks()+minBatch || c.group.Limited() {
		victim.unloadShared()
	}
	got := victim.moveOut(o)
	victim.hits += uint64(got)
	victim.steals += uint64(got)
	if got > 0 && victim.idle == 0 {
		victim.afterTheft.robbed.Store(true)
	}

	// A part stays, for the victim and for other thieves.
	extra := min(victim.recent()*3/4, c.nextBatch())
	if extra > 0 && (c.group.Clearing.Load() > 0 || !c.unloadHere()) {
		extra = 0
	}
	victim.charge(got + extra)
	c.charge(got + extra)
	if extra > 0 {
		victim.moveTo(c, extra)
	}
	c.unlock() // first, so that the values show here before the victim can run out
	victim.unlock()
}

const minBatch = 32

// nextBatch returns how many extra values a thief may take. The number doubles while
// the thief uses only stolen values. It starts again when the thief has used its own.
// Otherwise two processors with just enough values would pass them back and forth for
// ever, and batches of mixed lengths took 1.6 times as long.
func (c *Cache[T]) nextBatch() int {
	if c.hits-c.hitsAtSteal > uint64(2*(c.batch+minBatch)) {
		c.batch = 0
	} else {
		c.batch = min(2*c.batch+1, MaxSlots[T]())
	}
	c.hitsAtSteal = c.hits
	return c.batch
}

// moveTo moves n recent values to another shelf, with the credit that covers them.
func (c *Cache[T]) moveTo(to *Cache[T], n int) {
	values, sizes := c.shelf.Pop(n)
	newValues, newSizes := to.shelf.Push(n)
	copy(newValues, values)
	copy(newSizes, sizes)
	clear(values)

	bytes := shelf.Total(sizes)
	c.idle, to.idle = c.idle-n, to.idle+n
	c.idleBytes, to.idleBytes = c.idleBytes-bytes, to.idleBytes+bytes
	to.stolen = min(to.stolen+uint64(n), uint64(to.idle))
	c.credit.Move(to.credit, c.group.AmountOf(n, bytes))
}
