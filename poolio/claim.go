//go:build go1.26

package poolio

import "unsafe"

// A claim is a Buffer's right to a queue. The zero value has no queue.
//
// Two things keep a copy from using it. A copy in another place has the wrong
// address. A copy that is later put back in the same place has an old ticket, if
// the queue has been released in between.
type claim struct {
	_      noCopy
	self   *claim
	q      *queue
	ticket uint64 // q's, when it was acquired
}

// A queue's ticket rises by two at each release. It is one higher while a block is
// lent to a Reader or Writer, so that they cannot release that block.
const (
	lent       = 1
	nextTicket = 2
)

// valid reports whether c has a queue, and may change it.
func (c *claim) valid() bool { return c.self == c && c.ticket == c.q.ticket }

// view returns the queue to look at, or nil if there is none.
func (c *claim) view() *queue {
	if c.q != nil && (c.self != c || c.ticket != c.q.ticket&^lent) {
		panic("poolio: a Buffer was copied by value")
	}
	return c.q
}

// edit returns the queue to change, or nil if there is none.
func (c *claim) edit() *queue {
	if c.view() != nil && c.q.ticket != c.ticket {
		panic("poolio: a Buffer was changed during its own ReadFrom or WriteTo")
	}
	return c.q
}

// hold begins a claim to q.
func (c *claim) hold(q *queue) {
	c.q, c.ticket = q, q.ticket

	// This is c.self = c, hidden from the compiler, which would otherwise move
	// every Buffer to the heap. It is sound because a pointer to itself keeps
	// nothing else alive, and the runtime updates it when it moves a stack.
	self := (*uintptr)(unsafe.Pointer(&c.self))
	*self = uintptr(unsafe.Pointer(c))
}

// drop ends the claim, and returns its queue.
func (c *claim) drop() *queue {
	q := c.q
	q.ticket = c.ticket + nextTicket
	c.self, c.q = nil, nil
	return q
}

// release ends a claim that has a queue, and gives back the queue and every block.
func (c *claim) release() {
	c.edit()
	c.drop().release()
}

// lend returns the queue of a valid claim, and refuses other changes until endLoan.
func (c *claim) lend() *queue {
	c.q.ticket += lent
	return c.q
}

func (c *claim) endLoan() {
	q := c.q
	if q.len() == 0 {
		c.drop().release()
		return
	}
	if q.ticket -= lent; len(q.tail) == 0 { // ReadFrom took a block, and got nothing for it
		q.truncate(q.len())
	}
}

// noCopy has go vet report copies.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
