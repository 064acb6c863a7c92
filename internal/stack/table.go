//go:build go1.26

package stack

import (
	"sync/atomic"
	"unsafe"
)

// A Table is every processor's stack, side by side. Finding one then takes no load
// that depends on the processor's number. Each such load costs a third of a Get
// and Put where loads may not overtake stores (SSBD, as in many clouds).
//
// When GOMAXPROCS outgrows the table, a longer one of closed stacks replaces it.
// Each Control moves over when it next opens its stack. So a copy of a Table is safe
// to use when it is out of date: its stacks end up closed.
type Table = table[generic]

type table[_ any] struct {
	// first is stored before n, and loaded after the atomic load of n. Tables
	// only grow, so whichever first is seen has at least n stacks.
	n     uintptr
	first unsafe.Pointer
}

// has reports whether processor id has a stack.
func (t *table[_]) has(id int) bool { return uintptr(id) < atomic.LoadUintptr(&t.n) }

// at returns the stack of a processor that the table has.
//
//go:norace
func (t *table[_]) at(id int) *Stack { return (*Stack)(unsafe.Add(t.first, id*CacheLine)) }

// Len returns the number of stacks.
func (t *table[_]) Len() int { return int(atomic.LoadUintptr(&t.n)) }

// CopyTo brings a copy of t up to date. Calls must not overlap, nor with those of Grow.
func (t *table[_]) CopyTo(dst *Table) {
	atomic.StorePointer(&dst.first, t.first)
	atomic.StoreUintptr(&dst.n, t.n)
}

// Grow gives the table n closed stacks. Calls must not overlap.
func (t *table[_]) Grow(n int) {
	stacks := make([]Stack, n)
	for i := range stacks {
		stacks[i].floor = noFloor
	}
	atomic.StorePointer(&t.first, unsafe.Pointer(&stacks[0]))
	atomic.StoreUintptr(&t.n, uintptr(n))
}
