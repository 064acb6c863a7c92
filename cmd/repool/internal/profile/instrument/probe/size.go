package probe

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A meter adds up the memory that a pooled value holds. It follows pointers,
// slices and maps, but not interfaces, strings or channels: in an idle value
// those are mostly leftovers from its last user.
type meter struct {
	row   *row
	value uintptr // what tells the value from others in the pool
	total uintptr

	largest struct { // array
		at               unsafe.Pointer
		length, capacity uintptr
	}

	seen  [64]uintptr // which also bounds the work
	nSeen int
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
		m.follow(s, unsafe.Pointer(&word), 0)
		return
	}
	if m.value = 0; len(s.refs) > 0 { // a box is new each time
		m.value = uintptr(s.refs[0].target(word))
	}
	if s.kind != reflect.Slice {
		m.total = s.size
	}
	m.follow(s, word, 0)
}

// follow adds what the s at base points to.
func (m *meter) follow(s *shape, base unsafe.Pointer, depth int) {
	if s == nil || depth > maxDepth {
		return
	}
	for _, r := range s.refs {
		switch target := r.target(base); r.kind {
		case reflect.Pointer:
			if roomAt(target) >= r.elemSize && m.claim(target, r.elemSize, depth) {
				m.total += r.elemSize
				m.follow(shapeOf(r.elem), target, depth+1)
			}
		case reflect.Slice:
			// An array may pass from value to value, so is never taken for shared.
			if array, length, capacity := r.slice(base); m.claim(array, capacity, 0) {
				m.addArray(r, array, length, capacity, depth)
			}
		case reflect.Map:
			if size := unsafe.Sizeof(mapHeader{}); roomAt(target) >= size && m.claim(target, size, depth) {
				m.total += mapSize((*mapHeader)(target), r.elemSize)
			}
		}
	}
}

func (m *meter) addArray(r *ref, array unsafe.Pointer, length, capacity uintptr, depth int) {
	m.total += capacity
	if capacity > m.largest.capacity {
		m.largest.at, m.largest.length, m.largest.capacity = array, length, capacity
	}
	if elem := shapeOf(r.elem); elem != nil && len(elem.refs) > 0 {
		for i := range min(capacity/r.elemSize, uintptr(len(m.seen))) {
			m.follow(elem, unsafe.Add(array, i*r.elemSize), depth+1)
		}
	}
}

// claim reports whether an object is the value's own, and not yet counted.
func (m *meter) claim(at unsafe.Pointer, size uintptr, depth int) bool {
	object := uintptr(at)
	if size == 0 || m.nSeen == len(m.seen) || depth > 0 && m.row.pool.Load()-object < size { // it holds the pool
		return false
	}
	for _, seen := range m.seen[:m.nSeen] {
		if seen == object {
			return false
		}
	}
	m.seen[m.nSeen] = object
	m.nSeen++
	if depth == 0 {
		return true
	}

	// Two collections on, the address may be another object's.
	o, now := &m.row.sizes.owners[scatter(object, len(m.row.sizes.owners))], epoch.Load()
	if o.object.Swap(object) != object || now-o.epoch.Load() > 1 {
		o.value.Store(m.value)
	} else if o.value.Load() != m.value {
		o.value.Store(shared)
	}
	o.epoch.Store(now)
	return o.value.Load() != shared
}

// mapSize goes by capacity, which a cleared map keeps.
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
