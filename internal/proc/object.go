//go:build go1.26 && !purego

package proc

import "unsafe"

// BytesBefore returns how far p lies from the start of its allocation. That is 0 if p
// is not in the heap.
func BytesBefore(p unsafe.Pointer) uintptr {
	if base, _, _ := findObject(uintptr(p), 0, 0); base != 0 {
		return uintptr(p) - base
	}
	return 0
}

// The runtime has undertaken to keep findObject as it is: see go.dev/issue/67401.
//
//go:linkname findObject runtime.findObject
func findObject(p, refBase, refOff uintptr) (base, span, index uintptr)
