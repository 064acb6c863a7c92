//go:build go1.26

package value

import "unsafe"

// An Array is a slice without its length and capacity, for a pool that knows them.
type Array = unsafe.Pointer

// SizeOf returns the bytes in an E.
func SizeOf[E any]() int {
	var e *E
	return int(unsafe.Sizeof(*e))
}

// ArrayOf returns b's array.
func ArrayOf[E any](b []E) Array { return unsafe.Pointer(unsafe.SliceData(b)) }

// SliceOf rebuilds a slice. The array must come from a []E of at least that capacity.
func SliceOf[E any](array Array, n, capacity int) []E {
	header := struct { // unsafe.Slice would check three things that are known
		array    unsafe.Pointer
		len, cap int
	}{array, n, capacity}
	return *(*[]E)(unsafe.Pointer(&header))
}
