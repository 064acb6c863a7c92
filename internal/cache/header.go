//go:build go1.26

package cache

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/release"
	"github.com/repool-go/repool/internal/stack"
)

// A Header is the part of a cache that holds no values: its lock, its counts and
// its credit. Budgets and Groups point only to Headers, and so keep nothing of the
// user's alive.
//
// Its size is a multiple of a cache line, so the allocator gives it whole lines.
type Header struct {
	_ [(stack.CacheLine - unsafe.Sizeof(header{})%stack.CacheLine) % stack.CacheLine]byte
	header
}

type header struct {
	id    int // the processor's
	group *Group
	next  *Header // in the group

	mu      sync.Mutex // guards these, and the Cache
	stack   stack.Control
	balance // as of the stack's opening
	credit  *budget.Credit
	privacy

	// These are counted without the lock. They come last, since a miss writes them, and
	// reads the first fields of every other Header.
	Misses, Made, Rejected, Dropped atomic.Uint64
	askedAt                         atomic.Uint64 // Dropped, at the last RepayUnused
	searchedAt                      atomic.Uint64 // Dropped, at the last search for room
	afterTheft                      missesAfterTheft
}

// A balance is what has entered and left a cache.
type balance struct {
	kept, hits, steals, evicted uint64

	idle      int
	idleBytes int64  // 0 unless the group is Sized
	stolen    uint64 // idle values that came from another cache: the next hits are steals
}

// ID returns the number of the cache's processor.
func (h *Header) ID() int { return h.id }

// CountMisses counts values that a Get looked for in vain.
func (h *Header) CountMisses(n int) {
	h.Misses.Add(uint64(n))
	h.afterTheft.noteMiss()
}

func (b *balance) apply(c stack.Change) {
	b.kept += c.Puts
	b.idle += c.Values
	b.idleBytes += c.Bytes
	b.countHits(c.Hits)
}

// countLost counts Puts whose values were let go at once.
func (b *balance) countLost(puts uint64) {
	b.kept += puts
	b.evicted += puts
}

func (b *balance) countHits(n uint64) {
	steals := min(n, b.stolen)
	b.hits += n
	b.steals += steals
	b.stolen -= steals
}

// countEvicted counts n idle values as let go, and repays their credit.
func (h *Header) countEvicted(n int, bytes int64) {
	h.evicted += uint64(n)
	h.idle -= n
	h.idleBytes -= bytes
	if !h.inService() { // else Stats may have counted steals against it already
		h.stolen = min(h.stolen, uint64(h.idle))
	}
	h.repay()
	release.LetGo(bytes + int64(n)*h.group.Unit)
}

// inService reports whether Gets and Puts may be using the stack.
func (h *Header) inService() bool { return h.stack.Mode() == stack.Shared || h.isPrivate() }

// isPrivate reports whether only the cache's processor can reach the stack's values.
func (h *Header) isPrivate() bool {
	return h.stack.Mode() == stack.Private || h.stack.Mode() == stack.Revoked
}

// close closes the stack. The caller must have the right to: see stack.Control.Close.
func (h *Header) close() {
	if puts, gets := h.stack.Late(); puts+gets > 0 {
		h.countLost(puts)
		h.Misses.Add(gets)
	}
	change := h.stack.Close()
	h.apply(change)
	h.credit.SetReserved(budget.Amount{})
	h.earn(int64(change.Hits))
}

// closeShared closes the stack if any processor may.
func (h *Header) closeShared() {
	if h.stack.Mode() == stack.Shared {
		h.close()
	}
}

// lockTries take a microsecond or two, which is longer than the lock is usually held.
const lockTries = 1000

// lock spins before it waits. A Mutex does not if other goroutines are ready to run. To
// wait costs several times as much, and can double the goroutine's stack.
func (h *Header) lock() {
	for range lockTries {
		if h.mu.TryLock() {
			return
		}
	}
	h.mu.Lock()
}

// unlock tells those who do not take the lock what they need to know, and
// releases it.
func (h *Header) unlock() {
	if h.stack.Mode() != stack.Shared { // a shared stack got its hints as it was opened
		h.stack.SetHints(h.hints())
	}
	if h.group.Limited() {
		h.credit.Declare(h.used(), h.stack.Mode() == stack.Shared)
	}
	if (h.idle > 0 || h.inService()) && !h.group.Clock.Awake() {
		h.group.Clock.Wake()
	}
	h.mu.Unlock()
}

func (h *Header) hints() (hints stack.Hints) {
	offShelf := 0
	if h.isPrivate() {
		offShelf, _ = h.stack.Loaded()
		if h.deep {
			hints |= stack.Hiding
		}
	} else if h.group.Limited() && !h.credit.Exceeds(h.used()) {
		hints |= stack.NoOtherRoom
	}
	if h.idle > offShelf {
		hints |= stack.HasMore
	}
	return hints
}

// addTo adds every count but Made to c.
func (h *Header) addTo(c *Counts) {
	h.lock()
	b := h.balance
	b.apply(h.stack.Change())
	latePuts, lateGets := h.stack.Late()
	b.countLost(latePuts)
	misses := h.Misses.Load() + lateGets
	h.mu.Unlock()
	rejected, dropped := h.Rejected.Load(), h.Dropped.Load()

	c.Gets += b.hits + misses
	c.Steals += b.steals
	c.Misses += misses
	c.Puts += b.kept + rejected + dropped
	c.Rejected += rejected
	c.Dropped += dropped
	c.Evicted += b.evicted
	c.Idle += b.idle
	c.IdleBytes += b.idleBytes + int64(b.idle)*h.group.Unit
	if c.IdlePerP != nil && b.idle > 0 {
		// The processor may be one that GOMAXPROCS has since taken away.
		c.IdlePerP = append(c.IdlePerP, make([]int, max(h.id+1-len(c.IdlePerP), 0))...)
		c.IdlePerP[h.id] += b.idle
	}
}
