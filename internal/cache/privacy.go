//go:build go1.26

package cache

import (
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/stack"
)

// A private stack saves a compare-and-swap in each Get and Put. But it hides its
// values, and a Get on another processor may make a new one in their place. So a
// stack must earn its privacy, by serving its own processor from its own values.
//
// The price of privacy is a number of hits. One slot hides no more than sync.Pool
// does, so its price is low. More slots matter only in a tight loop, which can pay a
// high price in a few milliseconds.
const (
	shallowPrice = stack.MaxSharedPuts
	deepPrice    = 1 << 17

	// deeperPrice is for each step deeper, since a new need may be a new kind of load.
	deeperPrice = 1 << 14

	// maxSavings is the most that a score can pass its price by.
	maxSavings = 1 << 13

	// foreignCharge is for a value that passes between processors, to both of them,
	// and for a Put that does not fit on a private stack. So a processor that only
	// Puts, or only Gets, never has one for long.
	foreignCharge = 64

	// Each miss while values were hidden adds harmPrice to the pool's deepPrice, up
	// to maxHarm times. That fades by an eighth in each period of ageing.
	harmPrice, maxHarm = 1 << 13, 1 << 10

	// A deep stack also needs a pace of one hit in slowestHit, taken over paceHits.
	// At a slower one, the nanoseconds that it saves are lost among other work.
	slowestHit, paceHits = 50 * time.Nanosecond, 1 << 13

	// PrivateBytes bounds what a private stack hides, where sizes are known. It may
	// always hold one value.
	PrivateBytes = 128 << 10
)

// Eager makes a deep stack as cheap as a shallow one, so that tests meet many.
var Eager atomic.Bool

// privacy records how far a cache has earned a private stack.
type privacy struct {
	score int64 // hits, less charges
	depth int   // values that the processor has shown a need for
	deep  bool  // the private stack was opened for more than one value
	fast  bool  // the last timing allows that
	timing
}

// A timing of the cache's pace begins each time that the price of a deep stack has been paid.
type timing struct {
	since time.Duration
	from  uint64 // the cache's hits at that time; 0 if no timing has begun
}

func (h *Header) price() int64 {
	if h.depth <= 1 || Eager.Load() {
		return shallowPrice
	}
	return deepPrice + harmPrice*h.group.Harm()
}

func (h *Header) earn(hits int64) { h.score = min(h.score+hits, h.price()+maxSavings) }

func (p *privacy) charge(values int) { p.score = max(p.score-foreignCharge*int64(values), 0) }

// ranEmpty is called when a private stack has no value for a Get, though the shelf has
// one. It is told how many Gets the stack served.
func (h *Header) ranEmpty(hits uint64) {
	if h.depth <= 1 {
		if h.charge(1); h.oneSlotPays() {
			return
		}
	}
	if hits >= uint64(h.depth+1)/2 && h.depth < stack.MaxSlots {
		h.depth = min(4*h.depth, stack.MaxSlots)
		h.score = min(h.score, max(h.price()-deeperPrice, 0))
	}
}

// ranFull is called when a private stack has no room for a Put. It is told how many
// values the stack held.
func (p *privacy) ranFull(held int) {
	if p.charge(1); held > 0 && !p.oneSlotPays() {
		p.depth = max(p.depth, 2)
	}
}

// oneSlotPays reports whether a second value is needed so seldom that one slot still
// earns its price. Any busy program needs one at times, as when a goroutine is preempted
// while it holds the first. A deeper stack would be shared, and so slower, until it had
// been earned.
func (p *privacy) oneSlotPays() bool { return p.score >= shallowPrice }

// earned reports whether the cache may have a private stack of its depth.
func (h *Header) earned() bool {
	switch hits := h.hits - h.from; {
	case h.score < h.price():
		h.fast, h.timing = false, timing{}
	case h.depth <= 1 || h.fast || Eager.Load():
		return true
	case h.from == 0:
		h.timing = timing{since: clock.Now(), from: h.hits}
	case hits >= paceHits:
		h.fast, h.timing = (clock.Now()-h.since)/time.Duration(hits) <= slowestHit, timing{}
	}
	return h.fast
}

// fade ends a period of ageing.
func (p *privacy) fade() { p.score, p.depth = p.score/2, max(p.depth/2, 1) }

// NoteHarm counts misses that happened while a stack hid values.
func (g *Group) NoteHarm(misses int) {
	if harm := g.harm.Load(); harm < maxHarm {
		g.harm.Store(min(harm+int64(misses), maxHarm)) // a racing count may be lost
	}
}

// Harm returns how many of those still count.
func (g *Group) Harm() int64 { return g.harm.Load() }

// FadeHarm ends a period of ageing.
func (g *Group) FadeHarm() { g.harm.Store(g.harm.Load() * 7 / 8) }

// Hides guesses, without the lock, whether the stack hides several values.
func (h *Header) Hides() bool { return h.stack.Peek().Has(stack.Hiding) && h.stack.Held() > 1 }

// planPrivate gives the shape of the private stack that the cache has earned, and reports
// whether it may have one.
func (c *Cache[T]) planPrivate(shape *stack.Shape) bool {
	g := c.group
	if !proc.CanEndGraces() || g.Clearing.Load() > 0 || slotSize[T]() == 0 {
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
