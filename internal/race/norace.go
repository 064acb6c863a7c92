//go:build go1.26 && !race

// Package race tells the race detector what it cannot see for itself. In this
// build there is no detector.
package race

import "unsafe"

const Enabled = false

func Release(unsafe.Pointer)         {}
func ReleaseMerge(unsafe.Pointer)    {}
func Acquire(unsafe.Pointer)         {}
func Disable()                       {}
func Enable()                        {}
func WriteRange(unsafe.Pointer, int) {}
func Errors() int                    { return 0 }
