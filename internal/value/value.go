//go:build go1.26

// Package value answers questions about pooled values of any type.
package value

import (
	"reflect"
	"unsafe"
)

// CanBeNil reports whether T has a nil.
func CanBeNil[T any]() bool {
	switch reflect.TypeFor[T]().Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Slice, reflect.Chan, reflect.Func, reflect.Interface:
		return true
	}
	return false
}

// StartsWithZero reports whether the first word of *v is zero. For every type
// that can be nil, that is what nil is. The tests of size and alignment are
// constant for each T, and keep the load inside the value.
func StartsWithZero[T any](v *T) bool {
	return unsafe.Sizeof(*v) >= unsafe.Sizeof(uintptr(0)) &&
		unsafe.Alignof(*v) >= unsafe.Alignof(uintptr(0)) &&
		*(*uintptr)(unsafe.Pointer(v)) == 0
}

// WordOf returns a function as a number, which is 0 if it is nil. F must be a func type.
func WordOf[F any](f *F) uintptr { return *(*uintptr)(unsafe.Pointer(f)) }

// AnyNil reports whether one of values, of a type that can be nil, is.
func AnyNil[T any](values []T) bool {
	for ; len(values) >= 8; values = values[8:] { // the plain loop takes longer than copying them
		v := (*[8]T)(values)
		if StartsWithZero(&v[0]) || StartsWithZero(&v[1]) || StartsWithZero(&v[2]) || StartsWithZero(&v[3]) ||
			StartsWithZero(&v[4]) || StartsWithZero(&v[5]) || StartsWithZero(&v[6]) || StartsWithZero(&v[7]) {
			return true
		}
	}
	for i := range values {
		if StartsWithZero(&values[i]) {
			return true
		}
	}
	return false
}

// HoldsPointers reports whether a value of type t can keep memory alive.
func HoldsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && HoldsPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if HoldsPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 // the kinds up to it are booleans and numbers
}
