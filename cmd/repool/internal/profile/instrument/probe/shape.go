package probe

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A shape is what the probe needs of a type, worked out once.
type shape struct {
	typ    reflect.Type
	kind   reflect.Kind
	size   uintptr
	direct bool   // an interface holds it without a box
	plain  []span // all but padding, and locks and atomics, which are made to be shared
	refs   []*ref
}

type span struct{ offset, size uintptr }

// A ref is a pointer, slice or map within a type.
type ref struct {
	offset   uintptr
	kind     reflect.Kind
	elem     reflect.Type
	elemSize uintptr     // for a map, a whole slot's
	buffer   bool        // a slice that is a bytes.Buffer's, or a pointer to a bytes.Buffer
	made     atomic.Bool // New has been seen to fill it
}

const maxRefs = 64 // one for each bit of a mask

var shapes [4096]atomic.Pointer[shape]

func (s *shape) describes(value any) bool { return dataWord(s.typ) == dataWord(reflect.TypeOf(value)) }

func shapeOfValue(value any) *shape {
	if value == nil {
		return nil
	}
	return shapeOf(reflect.TypeOf(value))
}

// shapeOf returns nil if the table is crowded.
func shapeOf(t reflect.Type) *shape {
	const probes = 32
	first := scatter(uintptr(dataWord(t)), len(shapes))
	for i := range probes {
		slot := &shapes[(first+i)%len(shapes)]
		if slot.Load() == nil {
			s := &shape{typ: t, kind: t.Kind(), size: t.Size()}
			s.add(t, 0, false)
			s.direct = s.size == wordSize && isPointerShaped(t)
			slot.CompareAndSwap(nil, s)
		}
		if s := slot.Load(); s.typ == t {
			return s
		}
	}
	return nil
}

// isPointerShaped reports whether a type of one word is a pointer.
func isPointerShaped(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return true
	case reflect.Array:
		return isPointerShaped(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i).Type; f.Size() > 0 {
				return isPointerShaped(f)
			}
		}
	}
	return false
}

func isBuffer(t reflect.Type) bool { return t.PkgPath() == "bytes" && t.Name() == "Buffer" }

// add adds a t at offset.
func (s *shape) add(t reflect.Type, offset uintptr, inBuffer bool) {
	const mostElements = 8 // of an array whose elements are looked into
	kind := t.Kind()
	switch {
	case t.Size() == 0, t.PkgPath() == "sync", t.PkgPath() == "sync/atomic":
		return
	case kind == reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			s.add(f.Type, offset+f.Offset, isBuffer(t))
		}
		return
	case kind == reflect.Array && t.Len() <= mostElements:
		for i := range uintptr(t.Len()) {
			s.add(t.Elem(), offset+i*t.Elem().Size(), false)
		}
		return
	}

	if n := len(s.plain); n > 0 && s.plain[n-1].offset+s.plain[n-1].size == offset {
		s.plain[n-1].size += t.Size()
	} else {
		s.plain = append(s.plain, span{offset, t.Size()})
	}
	if len(s.refs) < maxRefs && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) {
		r := &ref{offset: offset, kind: kind, elem: t.Elem(), elemSize: t.Elem().Size()}
		r.buffer = inBuffer || kind == reflect.Pointer && isBuffer(r.elem)
		if kind == reflect.Map {
			r.elemSize += t.Key().Size() + 1 // and a control byte
		}
		s.refs = append(s.refs, r)
	}
}

// target returns what the ref in the value at base points to.
func (r *ref) target(base unsafe.Pointer) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(base, r.offset))
}

// sliceAt returns a slice's array, and its length and capacity in bytes. They are
// cut to the heap object, since a slice that is being written can be read torn.
func sliceAt(header unsafe.Pointer, elemSize uintptr) (array unsafe.Pointer, length, capacity uintptr) {
	s := *(*sliceHeader)(header)
	capacity = min(s.cap*elemSize, roomAt(s.array))
	return s.array, min(s.len*elemSize, capacity), capacity
}

func (r *ref) slice(base unsafe.Pointer) (array unsafe.Pointer, length, capacity uintptr) {
	return sliceAt(unsafe.Add(base, r.offset), r.elemSize)
}
