package probe

import (
	"reflect"
	"unsafe"
)

// contents are the memory of a value that nobody may touch while it is idle.
type contents struct {
	at    unsafe.Pointer // nil if the value has no identity
	typ   *shape         // of the value: a struct and its first field have one address
	size  uintptr        // of the plain bytes at at, if there is no inner
	inner *shape         // what a pointer points to

	// A bit for each of inner's refs whose target is the value's too.
	owned [2]uint64
}

// How sure it is that memory behind a field is the value's own. A write to what
// probably is has been a fault in every case that we know. A read needs more, since
// callers go on reading the input that they have lent.
const (
	probablyOwned = iota
	surelyOwned
)

const tinyBlock = 16

// maxWatched is how much of each array is watched. It bounds the time that a Put takes.
const maxWatched = 1 << 20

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
	c := contentsOf(value)
	if c.inner == nil {
		return
	}
	for _, r := range c.inner.refs {
		if roomAt(r.target(c.at)) == 0 {
			continue
		}
		r.made.Store(true)
		if r.kind == reflect.Slice {
			_, length, capacity := r.slice(c.at)
			r.madeEmpty.Store(length == 0)
			r.madeCapacity.Store(capacity)
		}
	}
}

// claimArrays decides which of the value's fields lead to memory of its own.
func (c *contents) claimArrays() {
	if c.inner == nil {
		return
	}
	for i, r := range c.inner.refs {
		var probably, surely bool
		switch r.kind {
		case reflect.Pointer:
			surely = r.buffer && r.made.Load()
		case reflect.Slice:
			array, length, capacity := r.slice(c.at)
			// The allocator puts a header before some arrays, and packs tiny ones together.
			before, after := heapRoom(uintptr(array))
			whole := before == 0 || before == wordSize && !r.plainElems || before+after == tinyBlock
			asMade := r.made.Load() && (capacity == r.madeCapacity.Load() || r.madeEmpty.Load() && capacity > r.madeCapacity.Load())
			surely = r.buffer || c.inner.kind == reflect.Slice || whole && (length == 0 || asMade)
			probably = r.made.Load()
		}
		if probably || surely {
			c.owned[probablyOwned] |= 1 << i
		}
		if surely {
			c.owned[surelyOwned] |= 1 << i
		}
	}
}

// A region is a run of memory. The runtime has a copy of this type.
type region struct {
	at    unsafe.Pointer
	size  uintptr
	bytes bool // it is an array of them
}

const maxRegions = 32

// regions appends the value's memory to all, as far as that has room. It allocates
// nothing, and may run with the world stopped.
func (c *contents) regions(all []region, owned int) []region {
	add := func(at unsafe.Pointer, size uintptr, bytes bool) {
		if n := len(all); size > 0 && n < cap(all) {
			all = all[:n+1]
			all[n] = region{at, min(size, maxWatched), bytes}
		}
	}
	if c.inner == nil {
		add(c.at, c.size, c.typ.kind == reflect.Slice && c.typ.refs[0].byteElems)
		return all
	}
	for _, p := range c.inner.plain {
		add(unsafe.Add(c.at, p.offset), p.size, p.bytes)
	}
	for i, r := range c.inner.refs {
		switch target := r.target(c.at); {
		case c.owned[owned]&(1<<i) == 0:
		case r.kind == reflect.Slice:
			add(target, extent(r.slice(c.at)), r.byteElems)
		case roomAt(target) >= r.elemSize: // a bytes.Buffer begins with its slice
			array, _, capacity := sliceAt(target, 1)
			add(target, r.elemSize, false)
			add(array, capacity, true)
		}
	}
	return all
}

func (c *contents) sum() (sum uintptr) {
	var all [maxRegions]region
	for _, r := range c.regions(all[:0], probablyOwned) {
		sum = memhash(r.at, sum, r.size)
	}
	return sum
}

// bytes returns the first few arrays of bytes that are surely the value's. None is in
// the list twice, where it would cancel itself out.
func (c *contents) bytes() (s scrambled) {
	var all [maxRegions]region
	n := 0
	for _, r := range c.regions(all[:0], surelyOwned) {
		for _, earlier := range s[:n] {
			r.bytes = r.bytes && earlier.at != r.at
		}
		if r.bytes && n < len(s) {
			s[n] = r
			n++
		}
	}
	return s
}
