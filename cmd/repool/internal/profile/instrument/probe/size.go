package probe

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A meter adds up the memory that a pooled value holds. It follows pointers, slices
// and maps. It follows few interfaces, and no strings or channels: in an idle value
// those are mostly leftovers from its last user.
type meter struct {
	row   *row
	isNew bool
	again bool    // the value has been measured at an earlier Put
	value uintptr // what tells the value from others in the pool
	total uintptr

	// cost is what the last user would have allocated without the pool, but for the
	// largest array. It leaves out objects that were not in the value before that use.
	cost      uintptr
	uncertain uintptr // the part of cost that the last user may not have needed
	largest   array

	seen  [64]uintptr // which also bounds the work
	nSeen int
}

// An array is a slice's, with its length and capacity in bytes.
type array struct {
	ref                *ref
	at                 unsafe.Pointer
	length, capacity   uintptr
	lasting, surelyOwn bool
}

const maxDepth = 4

// An owner remembers which value led to an object. If two do, it is neither's.
type owner struct {
	object, value atomic.Uintptr
	epoch         atomic.Uint32
}

const shared = ^uintptr(0)

func (m *meter) measure(value any) {
	s := m.row.shapeOf(value)
	if s == nil {
		return
	}
	word := dataWord(value)
	if m.value = uintptr(word); s.direct {
		m.again = !m.isNew && m.row.sizes.measured[scatter(m.value, len(m.row.sizes.measured))].Swap(m.value) == m.value
		m.follow(s, unsafe.Pointer(&word), 0, true)
		return
	}
	if m.value = 0; len(s.refs) > 0 { // a box is new each time
		m.value = uintptr(s.refs[0].target(word))
	}
	if s.kind != reflect.Slice {
		m.add(s.size, true)
	}
	m.follow(s, word, 0, true)
}

func (m *meter) add(size uintptr, lasting bool) {
	if m.total += size; lasting {
		m.cost += size
	}
}

// lasts reports whether a ref's target stays with the value. It is told whether the
// target is known to have been there before.
func (m *meter) lasts(r *ref, before bool) bool {
	if m.again {
		r.look(before)
	}
	return m.isNew || r.lasts()
}

// follow adds what the s at base points to. It is lasting if it stays with the value
// from one user to the next.
func (m *meter) follow(s *shape, base unsafe.Pointer, depth int, lasting bool) {
	if s == nil || depth > maxDepth {
		return
	}
	for _, r := range s.refs {
		switch target := r.target(base); r.kind {
		case reflect.Pointer:
			m.addObject(r, r.elem, target, depth, lasting)
		case reflect.Interface:
			if t := r.dynamicType(base); t != nil && t.Kind() == reflect.Pointer && (m.isNew || r.made.Load() || isCompressor(t.Elem())) {
				m.addObject(r, t.Elem(), target, depth, lasting)
			} else if depth == 1 && roomAt(target) > 0 {
				before, _ := m.sawBefore(target)
				m.lasts(r, before)
			}
		case reflect.Slice:
			// An array may pass from value to value, so is never taken for shared.
			if at, length, capacity := r.slice(base); m.firstSight(at, capacity) {
				before, _ := m.sawBefore(at)
				sure := r.buffer || depth <= 1 && (s.kind == reflect.Slice || before && (s.size == unsafe.Sizeof(sliceHeader{}) || r.madeEmpty.Load()))
				own := m.lasts(r, before) || sure || length == 0
				m.addArray(array{r, at, length, capacity, lasting && own, sure}, depth)
			}
		case reflect.Map:
			if size := unsafe.Sizeof(mapHeader{}); roomAt(target) >= size {
				if own, stays := m.claim(target, size, depth); own {
					m.addMap(r, (*mapHeader)(target), lasting && m.lasts(r, stays))
				}
			}
		}
	}
}

func isCompressor(t reflect.Type) bool { return t.PkgPath() == "compress/flate" }

func (m *meter) addObject(r *ref, t reflect.Type, at unsafe.Pointer, depth int, lasting bool) {
	if size := t.Size(); roomAt(at) >= size {
		if own, stays := m.claim(at, size, depth); own {
			lasting = lasting && (m.lasts(r, stays) || isCompressor(t))
			m.add(size, lasting)
			m.follow(shapeOf(t), at, depth+1, lasting)
		}
	}
}

func (m *meter) addArray(a array, depth int) {
	m.total += a.capacity
	if a.capacity > m.largest.capacity && a.lasting {
		m.addCost(m.largest)
		m.largest = a
	} else {
		m.addCost(a)
	}
	// Elements past the length are leftovers, unless New made them.
	if elem := shapeOf(a.ref.elem); elem != nil && len(elem.refs) > 0 {
		for i := range min(a.capacity/a.ref.elemSize, uintptr(len(m.seen))) {
			if at := i * a.ref.elemSize; at < a.length || m.isNew || elem.kind == reflect.Slice {
				m.follow(elem, unsafe.Add(a.at, at), depth+1, a.lasting)
			}
		}
	}
}

// addCost adds what it takes to grow an array to its length. One that was reset says
// nothing of its use.
func (m *meter) addCost(a array) {
	switch {
	case !a.lasting:
	case a.length > 0:
		m.cost += a.grownTo(a.length)
	default:
		m.cost += a.capacity
		m.uncertain += a.capacity
	}
}

// grownTo returns what a new array would have allocated on its way to the given size.
// One write takes just those, and many small ones take three to five times as much.
// Elements that are not bytes mostly come one at a time. Small writes double a buffer,
// mostly to a power of two, so one with another capacity is written in few pieces.
func (a *array) grownTo(used uintptr) uintptr {
	switch {
	case a.length == a.capacity:
		return used
	case a.ref.buffer && a.capacity&(a.capacity-1) != 0:
		return used * 5 / 4
	case a.ref.byteElems:
		return used * 17 / 10
	}
	return used * 5 / 2
}

// addMap counts a map by its capacity, which a cleared one keeps.
func (m *meter) addMap(r *ref, header *mapHeader, lasting bool) {
	size := mapSize(header, r.elemSize)
	switch m.total += size; {
	case !lasting:
	case header.used > 0:
		m.cost += 3 * min(uintptr(header.used)*r.elemSize, size) // it doubles, and is never full
	default:
		m.cost += size
		m.uncertain += size
	}
}

// firstSight reports whether an object has not yet been counted.
func (m *meter) firstSight(at unsafe.Pointer, size uintptr) bool {
	if size == 0 || m.nSeen == len(m.seen) {
		return false
	}
	for _, seen := range m.seen[:m.nSeen] {
		if seen == uintptr(at) {
			return false
		}
	}
	m.seen[m.nSeen] = uintptr(at)
	m.nSeen++
	return true
}

// claim reports whether an object is the value's own and not yet counted, and whether
// it was in the value at an earlier look.
func (m *meter) claim(at unsafe.Pointer, size uintptr, depth int) (own, stays bool) {
	if depth > 0 && (m.row.pool.Load()-uintptr(at) < size || m.isGlobal(at)) || !m.firstSight(at, size) {
		return false, false
	}
	if depth == 0 {
		return true, true
	}
	stays, others := m.sawBefore(at)
	return !others, stays
}

// isGlobal reports whether New points its values to what a package-level variable does.
func (m *meter) isGlobal(at unsafe.Pointer) bool {
	globals := &m.row.sizes.globals
	for i := range globals {
		switch globals[i].Load() {
		case uintptr(at):
			return true
		case 0:
			found := m.isNew && m.row.sizes.news.Load() == 1 && findHolder(uintptr(at)) != 0
			return found && globals[i].CompareAndSwap(0, uintptr(at))
		}
	}
	return false
}

// sawBefore reports whether this value has led to an object before, and whether others have.
func (m *meter) sawBefore(at unsafe.Pointer) (this, others bool) {
	// Two collections on, the address may be another object's.
	object := uintptr(at)
	o, now := &m.row.sizes.owners[scatter(object, len(m.row.sizes.owners))], epoch.Load()
	known := o.object.Swap(object) == object && (now-o.epoch.Load() <= 1 || o.value.Load() == m.value)
	if !known {
		o.value.Store(m.value)
	} else if o.value.Load() != m.value {
		o.value.Store(shared)
	}
	o.epoch.Store(now)
	others = o.value.Load() == shared
	return known && !others, others
}

func mapSize(m *mapHeader, slotSize uintptr) uintptr {
	tables, directory := m.tables, m.directory
	size := roomAt(unsafe.Pointer(m)) + roomAt(directory)
	var last uintptr
	for i := range min(tables, roomAt(directory)/wordSize) {
		entry := unsafe.Add(directory, i*wordSize)
		if _, room := heapRoom(*(*uintptr)(entry)); room >= wordSize && *(*uintptr)(entry) != last {
			last = *(*uintptr)(entry)
			size += uintptr((*(**mapTable)(entry)).capacity) * slotSize
		}
	}
	return size
}
