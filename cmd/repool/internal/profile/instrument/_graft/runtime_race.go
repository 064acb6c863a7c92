//go:build race

// This file joins package runtime, and lets the probe speak to the race detector.

package runtime

import (
	"internal/abi"
	"unsafe"
)

//go:linkname probeRacing
func probeRacing() bool { return getg().raceignore == 0 }

// valueWasPutInPool is never called. It is the top frame of the write that a Put declares.
//
//go:noinline
func valueWasPutInPool() {}

// probeDeclareWrites has a goroutine that exists only for the detector write to some
// memory, after all that the caller has done. Whoever touches that memory without
// first acquiring done races with it. Calls with one writer must not overlap.
//
//go:linkname probeDeclareWrites
func probeDeclareWrites(writer *uintptr, stack []uintptr, memory []probeRegion, done unsafe.Pointer) {
	gp, top := getg(), abi.FuncPCABIInternal(valueWasPutInPool)
	if *writer == 0 {
		*writer = racegostart(top)
	}
	racerelease(unsafe.Pointer(writer))
	own := gp.racectx
	gp.racectx = *writer
	raceacquire(unsafe.Pointer(writer))
	entered := 1
	racefuncenter(top) // the detector leaves out the outermost frame
	for i := len(stack) - 1; i >= 0; i-- {
		if i == 0 || !probeInlinedInto(stack[i-1], stack[i]) { // the detector adds the callers of an inlined frame
			racefuncenter(stack[i])
			entered++
		}
	}
	for _, m := range memory {
		racewriterangepc(m.at, m.size, 0, top)
	}
	for range entered {
		racefuncexit()
	}
	racereleasemerge(done)
	gp.racectx = own
}

// probeInlinedInto reports whether the call at pc is inlined into the function of caller.
func probeInlinedInto(pc, caller uintptr) bool {
	f := findfunc(pc)
	if !f.valid() || f != findfunc(caller) {
		return false
	}
	u, frame := newInlineUnwinder(f, pc-1)
	return u.isInlined(frame)
}

//go:linkname probeAcquire
func probeAcquire(done unsafe.Pointer) { raceacquire(done) }
