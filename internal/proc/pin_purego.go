//go:build go1.26 && purego

// Package proc gives a goroutine sole use of a processor's data for a few
// instructions. In this build a processor is a lock.
package proc

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Native reports whether Pin is the runtime's own.
const Native = false

var (
	locks [256]struct {
		sync.Mutex
		_ [120]byte
	}
	last atomic.Uint32 // highest lock in use, as of the latest Count
)

// Pin takes a lock until Unpin, and returns its number.
func Pin() int {
	// The address of its stack keeps a goroutine with the same lock, and so
	// with the same cache, from call to call.
	var onStack byte
	hash := uint32(uintptr(unsafe.Pointer(&onStack))>>13) * 0x9e3779b1
	n := int(last.Load()) + 1
	id := int(uint64(hash) * uint64(n) >> 32)
	for range n {
		if locks[id].TryLock() {
			return id
		}
		id = (id + 1) % n
	}
	Count() // every lock is taken: there may be more processors by now
	locks[id].Lock()
	return id
}

// Unpin releases lock id.
func Unpin(id int) { locks[id].Unlock() }

// UnpinInline is Unpin.
func UnpinInline[_ any](id int) { Unpin(id) }

// PinTo takes lock id, and reports true.
func PinTo(id int) bool {
	locks[id].Lock()
	return true
}

// Count returns the number of processors, which may change at any time.
func Count() int {
	n := min(runtime.GOMAXPROCS(0), len(locks))
	last.Store(uint32(n - 1))
	return n
}
