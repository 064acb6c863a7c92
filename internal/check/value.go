//go:build go1.26

package check

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Value is the memory that a pooled value stands for. The zero Value has no
// identity, and is not checked.
type Value struct {
	own    span    // no two idle values may share a byte of it
	layout *layout // of own; nil: all of it is plain bytes
	whole  bool    // see Array
}

type span struct {
	at   unsafe.Pointer
	size uintptr
}

// A layout says which parts of a type a write after Put can be seen in.
//
// Memory behind a pointer or slice field has no checksum: it may belong to someone
// else, who is free to change it. Locks and atomics have none either, since they are
// made to be shared.
type layout struct {
	plain   []part
	slice   uintptr   // if the type is a slice: the size of an element
	buffers []uintptr // the offsets of the slices of bytes.Buffers
	slices  []*sliceField

	mapHeader bool // each use of a map tells the race detector of an access to its first byte
}

// A sliceField is any other slice in a struct. Only the race detector watches its array.
type sliceField struct {
	offset, elemSize uintptr
	buffer           bool         // it is package bufio's
	made             atomic.Int64 // the capacity that New gives it, plus one
}

type part struct{ offset, size uintptr }

// Bytes returns the Value of a range of bytes.
func Bytes(at unsafe.Pointer, size int) Value { return Value{own: span{at, uintptr(size)}} }

// Of returns the Value of a pointer, slice, map or channel, or of an interface
// that holds one.
func Of[T any](v T) Value {
	switch r := reflect.ValueOf(v); r.Kind() {
	case reflect.Pointer:
		t := r.Type().Elem()
		return Value{own: span{r.UnsafePointer(), t.Size()}, layout: layoutOf(t)}
	case reflect.Slice:
		return Bytes(r.UnsafePointer(), extent(r.Len(), r.Cap())*int(r.Type().Elem().Size()))
	case reflect.Map, reflect.Chan:
		return Value{own: span{r.UnsafePointer(), 1}, layout: &layout{mapHeader: r.Kind() == reflect.Map}}
	}
	return Value{}
}

// extent returns how many elements are a pooled slice's own. Pieces of one array
// may be pooled side by side, with no limit on their capacities. So the length counts.
// For an empty slice, the capacity does.
func extent(length, capacity int) int { return cmp.Or(length, capacity) }

func (v Value) hasIdentity() bool { return v.own.at != nil && v.own.size > 0 }
func (v Value) start() uintptr    { return uintptr(v.own.at) }
func (v Value) end() uintptr      { return v.start() + v.own.size }

var seed = maphash.MakeSeed()

func (v Value) sum() (sum uint64) {
	for _, s := range v.spans() {
		sum = 31*sum + maphash.Bytes(seed, unsafe.Slice((*byte)(s.at), s.size))
	}
	return sum
}

// sliceAt returns the slice at an offset in v, as if it were of bytes. Every slice has
// that header. v may be idle, so the race detector must not see the read.
//
//go:norace
func (v Value) sliceAt(offset uintptr) []byte { return *(*[]byte)(unsafe.Add(v.own.at, offset)) }

func spanOf(b []byte, elements int, elemSize uintptr) span {
	return span{unsafe.Pointer(unsafe.SliceData(b)), uintptr(elements) * elemSize}
}

// spans returns the memory that has a checksum.
func (v Value) spans() (all []span) {
	if v.layout == nil {
		return []span{v.own}
	}
	for _, p := range v.layout.plain {
		all = append(all, span{unsafe.Add(v.own.at, p.offset), p.size})
	}
	for _, offset := range v.layout.buffers {
		b := v.sliceAt(offset)
		all = append(all, spanOf(b, cap(b), 1))
	}
	if v.layout.slice > 0 {
		b := v.sliceAt(0)
		all = append(all, spanOf(b, extent(len(b), cap(b)), v.layout.slice))
	}
	return all
}

// watched returns the memory that the race detector watches. That includes the array of
// a field that was cut to length zero, or is as New made it.
func (v Value) watched() []span {
	all := v.spans()
	if v.layout == nil {
		return all
	}
	if v.layout.mapHeader {
		all = append(all, v.own)
	}
	for _, f := range v.layout.slices {
		if b := v.sliceAt(f.offset); len(b) == 0 || f.buffer || f.made.Load() == int64(cap(b))+1 {
			all = append(all, spanOf(b, extent(len(b), cap(b)), f.elemSize))
		}
	}
	return all
}

// NoteMade learns from a new value which of its slices are its own.
func NoteMade(v Value) {
	if v.hasIdentity() && v.layout != nil {
		for _, f := range v.layout.slices {
			f.made.Store(int64(cap(v.sliceAt(f.offset))) + 1)
		}
	}
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l := new(layout)
	l.add(t, 0)
	if t.Kind() == reflect.Slice {
		l.slice = t.Elem().Size()
	}
	layouts.Store(t, l)
	return l
}

// add adds a t at offset.
func (l *layout) add(t reflect.Type, offset uintptr) {
	switch {
	case t.Size() == 0, t.PkgPath() == "sync", t.PkgPath() == "sync/atomic":
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			if t == reflect.TypeFor[bytes.Buffer]() && f.Type.Kind() == reflect.Slice {
				l.buffers = append(l.buffers, offset+f.Offset)
			} else if f.Type.Kind() == reflect.Slice {
				field := &sliceField{offset: offset + f.Offset, elemSize: f.Type.Elem().Size()}
				field.buffer = t.PkgPath() == "bufio"
				l.slices = append(l.slices, field)
			}
			l.add(f.Type, offset+f.Offset)
		}
	case t.Kind() == reflect.Array && (t.Elem().Kind() == reflect.Struct || t.Elem().Kind() == reflect.Array):
		for i := range uintptr(t.Len()) {
			l.add(t.Elem(), offset+i*t.Elem().Size())
		}
	default:
		if last := len(l.plain) - 1; last >= 0 && l.plain[last].offset+l.plain[last].size == offset {
			l.plain[last].size += t.Size()
		} else {
			l.plain = append(l.plain, part{offset, t.Size()})
		}
	}
}
