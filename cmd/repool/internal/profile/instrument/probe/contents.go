package probe

import (
	"reflect"
	"unsafe"
)

// contents are the memory of a value that nobody may write while it is idle.
type contents struct {
	at    unsafe.Pointer // nil if the value has no identity
	typ   *shape         // of the value: a struct and its first field have one address
	size  uintptr        // of the plain bytes at at, if there is no inner
	inner *shape         // what a pointer points to
	owned uint64         // a bit for each of inner's refs whose target is the value's too
}

// maxSummed bounds the time that a Put takes.
const maxSummed = 256 << 10

func contentsOf(value any) contents {
	s, word := shapeOfValue(value), dataWord(value)
	if s == nil || word == nil {
		return contents{}
	}
	switch s.kind {
	case reflect.Chan:
		return contents{at: word, typ: s}
	case reflect.Map:
		return contents{at: word, typ: s, size: unsafe.Sizeof(mapHeader{}.used)}
	case reflect.Slice:
		if header := (*sliceHeader)(word); len(s.refs) > 0 && header.cap*s.refs[0].elemSize > 0 {
			return contents{at: header.array, typ: s, size: extent(s.refs[0].slice(word))}
		}
	case reflect.Pointer:
		if inner := shapeOf(s.typ.Elem()); inner != nil && inner.size > 0 {
			if roomAt(word) < inner.size {
				inner = nil
			}
			return contents{at: word, typ: s, inner: inner}
		}
	}
	return contents{}
}

// extent is how much of an array is a slice's. Pieces of one array may be pooled
// side by side, with no limit on their capacities.
func extent(_ unsafe.Pointer, length, capacity uintptr) uintptr {
	if length > 0 {
		return length
	}
	return capacity
}

// learnOwnership notes the fields that New fills. The others may be left pointing
// to a user's memory, which is free to change.
func learnOwnership(value any) {
	if c := contentsOf(value); c.inner != nil {
		for _, r := range c.inner.refs {
			if roomAt(r.target(c.at)) > 0 {
				r.made.Store(true)
			}
		}
	}
}

// claimArrays decides which of the value's fields lead to memory of its own.
func (c *contents) claimArrays() {
	if c.inner == nil {
		return
	}
	for i, r := range c.inner.refs {
		var own bool
		switch r.kind {
		case reflect.Pointer:
			own = r.buffer && r.made.Load()
		case reflect.Slice:
			array, length, _ := r.slice(c.at)
			before, _ := heapRoom(uintptr(array))
			resetForReuse := length == 0 && before == 0
			own = r.buffer || r.made.Load() || resetForReuse || c.inner.kind == reflect.Slice
		}
		if own {
			c.owned |= 1 << i
		}
	}
}

// sum allocates nothing, and may run with the world stopped.
func (c *contents) sum() (sum uintptr) {
	add := func(at unsafe.Pointer, size uintptr) { sum = memhash(at, sum, min(size, maxSummed)) }
	if c.inner == nil {
		add(c.at, c.size)
		return sum
	}
	for _, p := range c.inner.plain {
		add(unsafe.Add(c.at, p.offset), p.size)
	}
	for i, r := range c.inner.refs {
		switch target := r.target(c.at); {
		case c.owned&(1<<i) == 0:
		case r.kind == reflect.Slice:
			add(target, extent(r.slice(c.at)))
		case roomAt(target) >= r.elemSize: // a bytes.Buffer begins with its slice
			array, _, capacity := sliceAt(target, 1)
			add(target, r.elemSize)
			add(array, capacity)
		}
	}
	return sum
}
