//go:build go1.26

// Package list is a linked list whose members carry their own links, so that joining
// and leaving take constant time, allocate nothing and leave nothing behind.
package list

// A List holds members in the order in which they joined. The zero value is
// empty. It is not safe for concurrent use.
type List[T any] struct {
	first *Link[T] // of a ring
	len   int
}

// A Link is a member's place in one List.
type Link[T any] struct {
	prev, next *Link[T]
	member     *T
}

// Len returns the number of members.
func (ls *List[T]) Len() int { return ls.len }

// Add puts member last. Its link must not be in use.
func (ls *List[T]) Add(l *Link[T], member *T) {
	if ls.first == nil {
		*l = Link[T]{prev: l, next: l, member: member}
		ls.first = l
	} else {
		*l = Link[T]{prev: ls.first.prev, next: ls.first, member: member}
		l.prev.next, l.next.prev = l, l
	}
	ls.len++
}

// Remove takes l's member off the list, if it is on it.
func (ls *List[T]) Remove(l *Link[T]) {
	if l.member == nil {
		return
	}
	l.prev.next, l.next.prev = l.next, l.prev
	if ls.len--; ls.len == 0 {
		ls.first = nil
	} else if ls.first == l {
		ls.first = l.next
	}
	*l = Link[T]{}
}

// First returns the first member, or nil.
func (ls *List[T]) First() *T {
	if ls.first == nil {
		return nil
	}
	return ls.first.member
}

// Rotate makes the first member the last.
func (ls *List[T]) Rotate() {
	if ls.first != nil {
		ls.first = ls.first.next
	}
}

// Members returns a copy of the list.
func (ls *List[T]) Members() []*T {
	members := make([]*T, ls.len)
	for i, l := 0, ls.first; i < ls.len; i, l = i+1, l.next {
		members[i] = l.member
	}
	return members
}
