//go:build go1.26 && purego

package proc

import "unsafe"

// BytesBefore returns 0: only the runtime knows where an allocation starts.
func BytesBefore(unsafe.Pointer) uintptr { return 0 }
