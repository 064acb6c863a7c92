package probe

import (
	"cmp"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A shape is what the probe needs of a type, worked out once.
type shape struct {
	typ     reflect.Type
	kind    reflect.Kind
	size    uintptr
	direct  bool   // an interface holds it without a box
	plain   []span // all but padding, and locks and atomics, which are made to be shared
	refs    []*ref
	strings []*ref
	fields  []field // the first few that hold no memory of their own
}

type span struct {
	offset, size uintptr
	bytes        bool // it is one array of them
}

type field struct {
	name         string
	offset, size uintptr
}

const maxFields = 32

// A ref is a pointer, slice, map or interface within a type.
type ref struct {
	name     string // of its field, if it is in one
	offset   uintptr
	kind     reflect.Kind
	elem     reflect.Type
	elemSize uintptr // for a map, a whole slot's
	buffer   bool    // a slice that is the buffer of package bytes or bufio, or a pointer to a bytes.Buffer
	methods  bool    // an interface that has some

	byteElems, plainElems bool // plain ones hold no pointers

	looks, repeats atomic.Int32 // of its first looks at a value that was Put before: how many found the same target

	// What New has been seen to fill it with.
	made, madeEmpty atomic.Bool
	madeCapacity    atomic.Uintptr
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
			s.add(t, 0, "", false)
			s.addFields(t, 0, "")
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
func (s *shape) add(t reflect.Type, offset uintptr, name string, inBuffer bool) {
	const mostElements = 8 // of an array whose elements are looked into
	kind := t.Kind()
	switch {
	case t.Size() == 0, t.PkgPath() == "sync", t.PkgPath() == "sync/atomic":
		return
	case kind == reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			s.add(f.Type, offset+f.Offset, cmp.Or(name, f.Name), isBuffer(t) || t.PkgPath() == "bufio" && f.Name == "buf")
		}
		return
	case kind == reflect.Array && t.Len() <= mostElements:
		for i := range uintptr(t.Len()) {
			s.add(t.Elem(), offset+i*t.Elem().Size(), name, false)
		}
		return
	}

	bytes := kind == reflect.Array && t.Elem().Kind() == reflect.Uint8
	if n := len(s.plain); n > 0 && s.plain[n-1].offset+s.plain[n-1].size == offset && !bytes && !s.plain[n-1].bytes {
		s.plain[n-1].size += t.Size()
	} else {
		s.plain = append(s.plain, span{offset, t.Size(), bytes})
	}
	switch {
	case kind == reflect.String && len(s.strings) < maxRefs:
		s.strings = append(s.strings, &ref{name: name, offset: offset, kind: kind})
	case len(s.refs) == maxRefs:
	case kind == reflect.Interface:
		s.refs = append(s.refs, &ref{name: name, offset: offset + wordSize, kind: kind, methods: t.NumMethod() > 0})
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
		r := &ref{name: name, offset: offset, kind: kind, elem: t.Elem(), elemSize: t.Elem().Size()}
		r.buffer = inBuffer || kind == reflect.Pointer && isBuffer(r.elem)
		r.byteElems, r.plainElems = r.elem.Kind() == reflect.Uint8, isPlain(r.elem)
		if kind == reflect.Map {
			r.elemSize += t.Key().Size() + 1 // and a control byte
		}
		s.refs = append(s.refs, r)
	}
}

// isPlain reports whether a type holds no pointers.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !isPlain(t.Field(i).Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128 // the kinds up to it are booleans and numbers
}

// addFields adds the flags, numbers, strings and errors of a struct, and of those
// from its own package that it holds.
func (s *shape) addFields(t reflect.Type, offset uintptr, prefix string) {
	if t.Kind() != reflect.Struct {
		return
	}
	for i := range t.NumField() {
		f := t.Field(i)
		switch kind := f.Type.Kind(); {
		case len(s.fields) == maxFields, f.Name == "_":
		case kind == reflect.String: // an empty one may still point somewhere
			s.fields = append(s.fields, field{prefix + f.Name, offset + f.Offset + wordSize, wordSize})
		case kind <= reflect.Complex128, f.Type == reflect.TypeFor[error](), f.Type.PkgPath() == "sync/atomic" && isPlain(f.Type):
			s.fields = append(s.fields, field{prefix + f.Name, offset + f.Offset, f.Type.Size()})
		case f.Type.PkgPath() == t.PkgPath():
			s.addFields(f.Type, offset+f.Offset, prefix+f.Name+".")
		}
	}
}

// look notes whether the ref has the target that it had at an earlier Put of its value.
func (r *ref) look(repeated bool) {
	if r.looks.Load() < measuredPuts {
		if r.looks.Add(1); repeated {
			r.repeats.Add(1)
		}
	}
}

// lasts reports whether the ref's targets tend to stay with their values.
func (r *ref) lasts() bool { return r.made.Load() || 8*r.repeats.Load() >= r.looks.Load() }

// target returns what the ref in the value at base points to.
func (r *ref) target(base unsafe.Pointer) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(base, r.offset))
}

// dynamicType returns the type in an interface, or nil.
func (r *ref) dynamicType(base unsafe.Pointer) reflect.Type {
	word := *(*unsafe.Pointer)(unsafe.Add(base, r.offset-wordSize))
	if word != nil && r.methods {
		word = (*[2]unsafe.Pointer)(word)[1] // in the table of methods
	}
	empty := [2]unsafe.Pointer{word}
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&empty)))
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
