//go:build go1.26

package cache

import (
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/quota"
	"github.com/repool-go/repool/internal/stack"
)

// A cache may have a loan of each kind.
const (
	inValues = iota // from MaxIdle
	inBytes         // from the Budget
	kinds
)

// credit is the part of a Header that only a limit needs.
type credit struct {
	loans      [kinds]quota.Loan
	searchedAt atomic.Uint64 // Dropped, at the last search for room; needs no lock
}

// unlimited serves every cache with no limit. Loans with no Quota are never written.
var unlimited credit

// newCredit returns the credit of h, on cache lines of its own.
func newCredit(h *Header) *credit {
	if !h.group.Limited() {
		return &unlimited
	}
	padded := new(struct {
		credit
		_ [stack.CacheLine - unsafe.Sizeof(credit{})%stack.CacheLine]byte
	})
	for kind, q := range h.group.quotas() {
		padded.loans[kind].Init(q, h)
	}
	return &padded.credit
}

// An amount has a number for each kind of credit.
type amount [kinds]int64

func (g *Group) quotas() [kinds]*quota.Quota { return [kinds]*quota.Quota{g.MaxIdle, g.Budget} }

// amountOf returns the credit for n values, whose sizes add up to bytes.
func (g *Group) amountOf(n int, bytes int64) amount {
	return amount{int64(n), bytes + int64(n)*g.Unit}
}

// used returns the credit that the cache needs. A private stack needs all that it
// could come to hold. A shared stack must be closed first.
func (h *Header) used() amount {
	if !h.isPrivate() {
		return h.group.amountOf(h.idle, h.idleBytes)
	}
	values, bytes := h.stack.Loaded()
	used := h.group.amountOf(h.idle-values, h.idleBytes-bytes)
	for kind := range used {
		used[kind] += h.loans[kind].Reserved()
	}
	return used
}

// spare returns how many more values, and bytes of sized ones, the credit covers.
func (h *Header) spare() (values, bytes int64) {
	used := h.used()
	values, bytes = h.loans[inValues].Spare(used[inValues]), h.loans[inBytes].Spare(used[inBytes])
	if g := h.group; g.Unit > 0 && g.Budget != nil {
		values = min(values, bytes/g.Unit)
	}
	return values, bytes
}

// spareWithin reports whether the cache has no more unused credit than that.
func (h *Header) spareWithin(most amount) bool {
	used := h.used()
	for kind, q := range h.group.quotas() {
		if q != nil && h.loans[kind].Spare(used[kind]) > most[kind] {
			return false
		}
	}
	return true
}

// borrow gets the credit for n more values. While there is plenty, it takes enough
// for a stack of such values. If it fails, the cache is left with none unused.
func (h *Header) borrow(n int, bytes int64) bool {
	if !h.group.Limited() {
		return true
	}
	used := h.used()
	for kind, need := range h.group.amountOf(n, bytes) {
		if h.group.keepsNothing() || !h.loans[kind].Cover(used[kind], need, stack.MaxSharedDepth) {
			h.repay()
			return false
		}
	}
	return true
}

// reserve gets the credit for a private stack with the given room, and repays the
// rest. The stack will be loaded with values that are idle already.
func (h *Header) reserve(room, load amount) bool {
	used := h.used()
	for kind := range used {
		if !h.loans[kind].Reserve(used[kind]-load[kind], room[kind]) {
			h.unreserve()
			return false
		}
	}
	return true
}

func (h *Header) unreserve() {
	for kind := range h.loans {
		h.loans[kind].Unreserve()
	}
}

// repay returns the credit that the cache does not use.
func (h *Header) repay() {
	if h.group.Limited() {
		for kind, used := range h.used() {
			h.loans[kind].Repay(used)
		}
	}
}

// RepayUnused is called by a Quota that wants its unused credit back.
func (h *Header) RepayUnused() {
	h.lock()
	h.closeShared()
	h.repay()
	h.unlock()
}

// declareCredit lets a Quota know whether it could get any credit back. On a shared
// stack, a Get can free some at any time.
func (h *Header) declareCredit() {
	for kind, used := range h.used() {
		h.loans[kind].SetUnused(h.stack.Mode() == stack.Shared || h.loans[kind].Spare(used) > 0)
	}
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

// NoteSearch notes a search for room. If a drop follows, it has failed.
func (h *Header) NoteSearch() { h.searchedAt.Store(h.Dropped.Load()) }

// Full reports, without a lock, whether a value may be dropped with no search for
// room. A pool that has missed gains more from a search.
func (h *Header) Full(size int, missed bool) bool {
	g := h.group
	need := g.amountOf(1, int64(size))
	if g.Budget != nil && need[inBytes] > g.Budget.Limit() {
		return true
	}
	w := h.stack.Peek()
	skips := h.Dropped.Load() - h.searchedAt.Load()
	if !w.Has(stack.NoOtherRoom) || skips == 0 || skips > maxSkipsAlone {
		return false
	}
	have := g.amountOf(w.Room(), w.ByteRoom())
	for kind, q := range g.quotas() {
		if lack := need[kind] - have[kind]; q != nil && lack > max(q.Free(), 0) {
			share := q.Limit() / skipShare
			few := skips <= maxSkips && need[kind] <= share && int64(skips)*need[kind] <= share
			return few || !missed && h.loans[kind].Alone()
		}
	}
	return false
}
