//go:build go1.26 && !purego

// Package proc gives a goroutine sole use of a processor's data for a few
// instructions. It is the library's only way into the runtime.
package proc

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

// Native reports whether Pin is the runtime's own.
const Native = true

// Pin keeps the caller on its processor, and all others off it, until Unpin.
// It returns the processor's number. A pinned goroutine must not block or
// panic.
//
// Pinned sections on one processor are ordered on any hardware: a processor
// changes threads only through the scheduler, which synchronises.
//
// The runtime has undertaken to keep procPin and procUnpin as they are: see
// go.dev/issue/67401.
//
//go:linkname Pin runtime.procPin
func Pin() int

//go:linkname unpin runtime.procUnpin
func unpin()

// Unpin ends the pinned section on processor id.
func Unpin(id int) { unpin() }

// UnpinInline is Unpin for the fast path. Only a generic function is inlined into every package.
func UnpinInline[_ any](id int) { unpin() }

// PinTo pins the caller if it is on processor id, and reports whether it was.
func PinTo(id int) bool {
	if Pin() == id {
		return true
	}
	unpin()
	return false
}

// Count returns the number of processors, which may change at any time.
func Count() int { return runtime.GOMAXPROCS(0) }
