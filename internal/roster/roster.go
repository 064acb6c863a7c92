// Package roster is a list whose members carry their own links, so that joining
// and leaving take constant time, allocate nothing and leave nothing behind.
package roster

// A Roster lists members in the order in which they joined. The zero value is
// empty. It is not safe for concurrent use.
type Roster[T any] struct {
	first *Link[T] // of a ring
	len   int
}

// A Link is a member's place in one Roster.
type Link[T any] struct {
	prev, next *Link[T]
	member     *T
}

// Len returns the number of members.
func (r *Roster[T]) Len() int { return r.len }

// Add puts member last. Its link must not be in use.
func (r *Roster[T]) Add(l *Link[T], member *T) {
	if r.first == nil {
		*l = Link[T]{prev: l, next: l, member: member}
		r.first = l
	} else {
		*l = Link[T]{prev: r.first.prev, next: r.first, member: member}
		l.prev.next, l.next.prev = l, l
	}
	r.len++
}

// Remove takes l's member off the list, if it is on it.
func (r *Roster[T]) Remove(l *Link[T]) {
	if l.member == nil {
		return
	}
	l.prev.next, l.next.prev = l.next, l.prev
	if r.len--; r.len == 0 {
		r.first = nil
	} else if r.first == l {
		r.first = l.next
	}
	*l = Link[T]{}
}

// First returns the first member, or nil.
func (r *Roster[T]) First() *T {
	if r.first == nil {
		return nil
	}
	return r.first.member
}

// Rotate makes the first member the last.
func (r *Roster[T]) Rotate() {
	if r.first != nil {
		r.first = r.first.next
	}
}

// Members returns a copy of the list.
func (r *Roster[T]) Members() []*T {
	members := make([]*T, r.len)
	for i, l := 0, r.first; i < r.len; i, l = i+1, l.next {
		members[i] = l.member
	}
	return members
}
