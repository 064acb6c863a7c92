//go:build go1.26 && race

// Package race tells the race detector what it cannot see for itself.
package race

import (
	"runtime"
	"unsafe"
)

// Enabled reports whether the race detector is built in.
const Enabled = true

// Release makes all that the caller has done happen before the next Acquire of p.
func Release(p unsafe.Pointer) { runtime.RaceRelease(p) }

// ReleaseMerge is Release, but leaves the earlier releases of p in force.
func ReleaseMerge(p unsafe.Pointer) { runtime.RaceReleaseMerge(p) }

// Acquire is the other half of Release.
func Acquire(p unsafe.Pointer) { runtime.RaceAcquire(p) }

// Disable hides the caller's synchronisation from the detector, until Enable.
func Disable() { runtime.RaceDisable() }

// Enable undoes Disable.
func Enable() { runtime.RaceEnable() }

// WriteRange declares a write, and changes nothing.
func WriteRange(p unsafe.Pointer, size int) { runtime.RaceWriteRange(p, size) }

// Errors returns how many races have been reported.
func Errors() int { return runtime.RaceErrors() }
