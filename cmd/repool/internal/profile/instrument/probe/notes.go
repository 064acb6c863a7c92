package probe

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// These are habits that are often bugs, and cannot always be told from correct code.
// They are looked for in the mode "check", and judged when the profile is saved.

// tails counts the slices that were Put without the head of their array.
type tails struct {
	puts   atomic.Int64
	mostly atomic.Int64 // of those, shorter than the head, and of another array than the one before
	whole  atomic.Int64 // Puts of a slice that was no tail
	last   atomic.Uintptr
	found  flag
	put    stack // of the first
}

// leastHead is more than the allocator's header, and than most alignment.
const leastHead = 64

// noteTail looks at a value that is a slice, or holds one that is its own.
func (r *row) noteTail(c *contents, value any, put *stack) {
	s, base := c.typ, dataWord(value)
	if c.inner != nil {
		s, base = c.inner, c.at
	}
	for _, ref := range s.refs {
		onlyASlice := s.size == unsafe.Sizeof(sliceHeader{})
		if ref.kind != reflect.Slice || !onlyASlice && !ref.made.Load() {
			continue
		}
		array, _, capacity := ref.slice(base)
		head, rest := heapRoom(uintptr(array))
		t := &r.tails
		// The allocator rounds a size up by an eighth at most.
		if head < leastHead || capacity == 0 || rest-capacity > (head+rest)/8 {
			t.whole.Add(1)
			continue
		}
		if t.found.set() {
			t.put = *put
		}
		if start := uintptr(array) - head; t.last.Swap(start) != start && head >= capacity {
			t.mostly.Add(1)
		}
		t.puts.Add(1)
	}
}

// tailsAreCertain reports whether the pool gets nothing but tails, of arrays that it
// did not lend. A pool that carves pieces off its own arrays is no such case.
func (r *row) tailsAreCertain() bool {
	return r.tails.mostly.Load() >= 2 && r.tails.whole.Load() == 0 && r.gets.Load() < r.puts.Load()
}

// fieldUse follows the plain fields of a row's values from each Get to its Put.
type fieldUse struct {
	spinLock
	shape  *shape
	fields [maxFields]struct {
		setByNew   bool
		staysClear int64 // uses that found it zero, and left it so
		staysSet   int64 // uses that found it set, and left it as it was
		reset      int64 // uses that found it set, and changed it
	}
	lent [64]struct {
		at   uintptr
		sums [maxFields]uint32
	}
	put stack // the first that left a field set
}

// sums returns a number for each field of a value, which is 0 if the field is zero.
func (s *shape) sums(base unsafe.Pointer) (sums [maxFields]uint32) {
	for i, f := range s.fields {
		at := unsafe.Add(base, f.offset)
		for _, b := range unsafe.Slice((*byte)(at), f.size) {
			if b != 0 {
				sums[i] = uint32(memhash(at, 0, f.size)) | 1
			}
		}
	}
	return sums
}

// got notes a value as its user gets it.
func (u *fieldUse) got(c *contents, isNew bool) {
	if u == nil || c.inner == nil || len(c.inner.fields) == 0 {
		return
	}
	u.lock()
	defer u.unlock()
	if u.shape == nil {
		u.shape = c.inner
	}
	if u.shape == c.inner {
		lent := &u.lent[scatter(uintptr(c.at), len(u.lent))]
		lent.at, lent.sums = uintptr(c.at), c.inner.sums(c.at)
		for i, sum := range lent.sums {
			u.fields[i].setByNew = u.fields[i].setByNew || isNew && sum != 0
		}
	}
}

// returned notes the same value at its Put.
func (u *fieldUse) returned(c *contents, put *stack) {
	if u == nil || c.inner == nil {
		return
	}
	u.lock()
	defer u.unlock()
	lent := &u.lent[scatter(uintptr(c.at), len(u.lent))]
	if u.shape != c.inner || lent.at != uintptr(c.at) {
		return
	}
	lent.at = 0
	for i, after := range c.inner.sums(c.at) {
		switch f, before := &u.fields[i], lent.sums[i]; {
		case before == 0 && after == 0:
			f.staysClear++
		case before == after:
			f.staysSet++
		case before != 0:
			f.reset++
		case u.put[0] == 0:
			u.put = *put
		}
	}
}

// unreset returns a field that one user set and no later one changed, and how often it
// was handed on. A user that writes the same again looks like that too, so one of two
// more signs is needed: no other field is ever handed on; or several users left this
// one clear, and none since it was set.
func (u *fieldUse) unreset() (name string, times int64) {
	if u == nil {
		return "", 0
	}
	u.lock()
	defer u.unlock()
	if u.shape == nil {
		return "", 0
	}
	var handedOn, neighbours int
	for _, f := range u.fields[:len(u.shape.fields)] {
		if !f.setByNew {
			neighbours++
			if f.staysSet+f.reset > 0 {
				handedOn++
			}
		}
	}
	for i, f := range u.fields[:len(u.shape.fields)] {
		alone, sticky := handedOn == 1 && neighbours > 2, f.staysClear >= 4 && f.staysSet >= 16
		if !f.setByNew && f.reset == 0 && f.staysSet > 0 && (alone || sticky) {
			return u.shape.fields[i].name, f.staysSet
		}
	}
	return "", 0
}
