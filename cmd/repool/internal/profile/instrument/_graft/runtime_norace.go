//go:build !race

// This file joins package runtime, where there is no race detector.

package runtime

import "unsafe"

//go:linkname probeRacing
func probeRacing() bool { return false }

//go:linkname probeDeclareWrites
func probeDeclareWrites(*uintptr, []uintptr, []probeRegion, unsafe.Pointer) {}

//go:linkname probeAcquire
func probeAcquire(unsafe.Pointer) {}
