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
	if !g.Limited() {
		return true
	}
	if !g.Limits.KeepNothing() && h.credit.Cover(h.used(), g.AmountOf(n, bytes), stack.MaxSharedDepth) {
		return true
	}
	h.repay()
	return false
}

// repay returns the credit that the cache does not use.
func (h *Header) repay() { h.credit.Repay(h.used()) }

// RepayUnused is part of budget.Borrower. A cache that is itself dropping Puts keeps the slack:
// two busy processors would otherwise pass the room of one value back and forth.
func (h *Header) RepayUnused(b *budget.Budget, slack int64) {
	w, dropped := h.stack.Peek(), h.Dropped.Load()
	room := int64(w.Room())
	if b == h.group.Limits.Bytes {
		room = roomOf(w, h.group.Unit).Bytes
	}
	if h.askedAt.Swap(dropped) != dropped && w.Has(stack.NoOtherRoom) && room <= slack {
		return
	}
	h.lock()
	h.closeShared()
	h.repay()
	h.unlock()
}

func roomOf(w stack.Word, unit int64) budget.Amount {
	return budget.Amount{Values: int64(w.Room()), Bytes: w.ByteRoom() + int64(w.Room())*unit}
}

// NoteSearch notes a search for room. If a drop follows, it has failed.
func (h *Header) NoteSearch() { h.searchedAt.Store(h.Dropped.Load()) }

// Admit tells, without a lock, how the Put of a value goes on under a limit. The group's
// Unit is passed in, since each load on the way to it would show in a full pool's speed.
func (h *Header) Admit(size, unit int64) budget.Step {
	if w := h.stack.Peek(); w.Has(stack.NoOtherRoom) {
		return h.credit.Admit(size+unit, roomOf(w, unit), int64(h.Dropped.Load()-h.searchedAt.Load()))
	}
	return budget.Borrow
}
