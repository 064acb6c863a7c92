package repool

import (
	"reflect"
	"unsafe"
)

// canBeNil reports whether T has a nil.
func canBeNil[T any]() bool {
	switch reflect.TypeFor[T]().Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Slice, reflect.Chan, reflect.Func, reflect.Interface:
		return true
	}
	return false
}

// startsWithZero reports whether the first word of *v is zero. For every type
// that can be nil, that is what nil is. The tests of size and alignment are
// constant for each T, and keep the load inside the value.
func startsWithZero[T any](v *T) bool {
	return unsafe.Sizeof(*v) >= pointerSize &&
		unsafe.Alignof(*v) >= unsafe.Alignof(uintptr(0)) &&
		*(*uintptr)(unsafe.Pointer(v)) == 0
}

// anyNil reports whether one of values, of a type that can be nil, is.
func anyNil[T any](values []T) bool {
	for ; len(values) >= 8; values = values[8:] { // the plain loop takes longer than copying them
		v := (*[8]T)(values)
		if startsWithZero(&v[0]) || startsWithZero(&v[1]) || startsWithZero(&v[2]) || startsWithZero(&v[3]) ||
			startsWithZero(&v[4]) || startsWithZero(&v[5]) || startsWithZero(&v[6]) || startsWithZero(&v[7]) {
			return true
		}
	}
	for i := range values {
		if startsWithZero(&values[i]) {
			return true
		}
	}
	return false
}

// holdsPointers reports whether a value of type t can keep memory alive.
func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if holdsPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 // the kinds up to it are booleans and numbers
}
