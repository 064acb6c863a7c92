//go:build go1.26

package cache

import (
	"sync/atomic"

	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/stack"
)

// A private stack saves a compare-and-swap in each Get and Put. But it hides its
// values, and a Get on another processor may make a new one in their place. So a
// stack must earn its privacy, by serving its own processor from its own values.
const (
	// shallowHits earn a stack of one value, which hides no more than sync.Pool does. With
	// no private stack, a Get and Put is 1.04 times as fast as sync.Pool's, and not 1.25.
	shallowHits = stack.MaxSharedPuts

	// spareHits is the most that a score can pass its goal by.
	spareHits = 1 << 13

	// foreignCharge is for a value that passes between processors, to both of them, and
	// for a Put that does not fit on a private stack. So a processor that only Puts, or
	// only Gets, never has one for long. Without it, producer to consumer is 6 times slower.
	foreignCharge = 64

	// Each miss while values were hidden adds a sixteenth to the pool's deepHits, up to
	// this many times. Without that, 8 processors made up to 1.4 times as many values.
	maxHiddenMisses = 1 << 10

	// PrivateBytes bounds what a private stack hides, where sizes are known. It may
	// always hold one value.
	PrivateBytes = 128 << 10
)

// deepHits earn a stack of several values. That matters only in a tight loop, which has them
// in a few milliseconds. With shallowHits in their place, 8 processors made up to 1.6 times as many values.
var deepHits atomic.Int64

func init() { deepHits.Store(1 << 17) }

// privacy records how far a cache has earned a private stack.
type privacy struct {
	score int64 // hits, less charges
	depth int   // values that the processor has shown a need for
	deep  bool  // the private stack was opened for more than one value
}

// goal returns the score that earns a private stack of the cache's depth.
func (h *Header) goal() int64 {
	if h.depth <= 1 {
		return shallowHits
	}
	return deepHits.Load() * (16 + h.group.hiddenMisses.Load()) / 16
}

func (h *Header) earn(hits int64) { h.score = min(h.score+hits, h.goal()+spareHits) }

func (h *Header) earned() bool { return h.score >= h.goal() }

func (p *privacy) charge(values int) { p.score = max(p.score-foreignCharge*int64(values), 0) }

// ranEmpty is called when a private stack has no value for a Get, though the shelf has
// one. It is told how many Gets the stack served.
func (p *privacy) ranEmpty(hits uint64) {
	if hits >= uint64(p.depth+1)/2 {
		p.depth = min(4*p.depth, stack.MaxSlots)
	}
}

// ranFull is called when a private stack has no room for a Put. It is told how many
// values the stack held.
func (p *privacy) ranFull(held int) {
	if p.charge(1); held > 0 {
		p.depth = max(p.depth, 2)
	}
}

// fade ends a period of ageing.
func (p *privacy) fade() { p.score, p.depth = p.score/2, max(p.depth/2, 1) }

// CountHiddenMisses counts misses that happened while a stack hid values. A racing count may be lost.
func (g *Group) CountHiddenMisses(n int) {
	g.hiddenMisses.Store(min(g.hiddenMisses.Load()+int64(n), maxHiddenMisses))
}

// FadeHiddenMisses ends a period of ageing.
func (g *Group) FadeHiddenMisses() { g.hiddenMisses.Store(g.hiddenMisses.Load() * 7 / 8) }

// Hides guesses, without the lock, whether the stack hides several values.
func (h *Header) Hides() bool { return h.stack.Peek().Has(stack.Hiding) && h.stack.Held() > 1 }

// planPrivate gives the shape of the private stack that the cache has earned, and reports
// whether it may have one.
func (c *Cache[T]) planPrivate(shape *stack.Shape) bool {
	g := c.group
	if !proc.CanForceBarriers() || g.Clearing.Load() > 0 || slotSize[T]() == 0 {
		return false
	}
	// A limit must be able to take its credit back at once, by abandoning the stack.
	if g.Limited() && c.owner.MustSeeEvicted() {
		return false
	}
	most := c.credit.Reservable()
	values, reservable := min(int64(min(c.depth, len(c.slots)-1)), most.Values), most.Bytes
	var bytes, newest int64
	switch {
	case g.Unit > 0:
		values = min(values, max(PrivateBytes/g.Unit, 1), reservable/g.Unit)
	case g.Sized:
		// Many stacks may share a Budget, so each asks for about what it will use.
		_, newest = c.shelf.NewestWithin(min(c.shelf.Len(), 1), stack.MaxBytes)
		bytes = min(max(2*newest*values, reservable/16), PrivateBytes)
		bytes = min(max(bytes, newest), reservable)
		if bytes > PrivateBytes { // or smaller values could fill the room of this large one
			values = min(values, 1)
		}
	}
	*shape = stack.Shape{Mode: stack.Private, Values: int(values), Bytes: bytes}
	return values > 0 && bytes >= newest
}
