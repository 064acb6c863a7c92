//go:build go1.26

package cache

import (
	"unsafe"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/stack"
)

// unlimited serves every cache with no limit.
var unlimited budget.Credit

// newCredit returns the credit of h, on cache lines of its own.
func newCredit(h *Header) *budget.Credit {
	if !h.group.Limited() {
		return &unlimited
	}
	padded := new(struct {
		budget.Credit
		_ [stack.CacheLine - unsafe.Sizeof(unlimited)%stack.CacheLine]byte
	})
	padded.Init(h.group.Limits, h)
	return &padded.Credit
}

// used returns the credit that the cache needs. A private stack needs all that it
// could come to hold. A shared stack must be closed first.
func (h *Header) used() budget.Amount {
	idle := h.group.AmountOf(h.idle, h.idleBytes)
	if !h.isPrivate() {
		return idle
	}
	return idle.Minus(h.group.AmountOf(h.stack.Loaded())).Plus(h.credit.Reserved())
}

// borrow gets the credit for n more values. While there is plenty, it takes enough
// for a stack of such values. If it fails, the cache is left with none unused.
func (h *Header) borrow(n int, bytes int64) bool {
	g := h.group
	if !g.Limited() || !g.Limits.KeepNothing() && h.credit.Cover(h.used(), g.AmountOf(n, bytes), stack.MaxSharedDepth) {
		return true
	}
	h.repay()
	return false
}

// repay returns the credit that the cache does not use.
func (h *Header) repay() { h.credit.Repay(h.used()) }

// RepayUnused is part of budget.Borrower.
func (h *Header) RepayUnused() {
	h.lock()
	h.closeShared()
	h.repay()
	h.unlock()
}

// NoteSearch notes a search for room. If a drop follows, it has failed.
func (h *Header) NoteSearch() { h.searchedAt.Store(h.Dropped.Load()) }

// Full reports, without a lock, whether a value may be dropped with no search for room.
// The group must be Limited.
func (h *Header) Full(size int) bool {
	g := h.group
	need := g.AmountOf(1, int64(size))
	if b := g.Limits.Bytes; b != nil && need.Bytes > b.Limit() {
		return true
	}
	w, drops := h.stack.Peek(), int64(h.Dropped.Load()-h.searchedAt.Load())
	return w.Has(stack.NoOtherRoom) && drops > 0 && h.credit.StaysFull(need, g.AmountOf(w.Room(), w.ByteRoom()), drops)
}
