package probe

import (
	"sync/atomic"
	"unsafe"
)

// This file, with _graft/runtime*.go, is all that the probe knows of the runtime.
// Package instrument admits only releases of Go for which it is right.

//go:linkname cheaprand runtime.cheaprand
func cheaprand() uint32

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname memhash runtime.memhash
func memhash(at unsafe.Pointer, seed, size uintptr) uintptr

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

//go:linkname modinfo runtime/debug.modinfo
func modinfo() string

// startWorker has work run once for each wakeWorker. Its goroutine passes for one
// of the runtime's own, so tests for leaked goroutines do not see it.
//
//go:linkname startWorker runtime.probeStartWorker
func startWorker(work func())

//go:linkname wakeWorker runtime.probeWakeWorker
func wakeWorker()

// epoch is the number of collections that have begun.
var epoch atomic.Uint32

const wordSize = unsafe.Sizeof(uintptr(0))

// heapRoom returns how much of its heap object lies before and from an address.
// Both are 0 outside the heap. Nothing is read through a pointer of the program's
// without asking here: it may lead to memory that is not Go's, and is gone.
//
//go:linkname heapRoom runtime.probeHeapRoom
func heapRoom(address uintptr) (before, after uintptr)

// mayHoldPointers reports whether the collector looks into the object at an address.
//
//go:linkname mayHoldPointers runtime.probeMayHoldPointers
func mayHoldPointers(address uintptr) bool

//go:linkname wordAt runtime.probeWordAt
func wordAt(address uintptr) uintptr

// racing reports whether the race detector is following the caller.
//
//go:linkname racing runtime.probeRacing
func racing() bool

//go:linkname declareWrites runtime.probeDeclareWrites
//go:noescape
func declareWrites(writer *uintptr, stack []uintptr, memory []region, done unsafe.Pointer)

//go:linkname acquire runtime.probeAcquire
func acquire(done unsafe.Pointer)

func roomAt(p unsafe.Pointer) uintptr {
	_, after := heapRoom(uintptr(p))
	return after
}

// variables returns the package-level variables that hold pointers, as words.
//
//go:linkname variables runtime.probeVariables
func variables() [2][]uintptr

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// dataWord returns the pointer in an interface: the value itself if that is one
// pointer, and otherwise a box that holds it.
func dataWord(v any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1] }

type sliceHeader struct {
	array    unsafe.Pointer
	len, cap uintptr
}

// mapHeader and mapTable are the beginnings of the types in internal/runtime/maps.
type mapHeader struct {
	used      uint64
	_         uintptr
	directory unsafe.Pointer // to tables; with none, to a single group
	tables    uintptr
}

type mapTable struct{ _, capacity uint16 }

// A flag is an atomic.Bool that can be tested and set, as the runtime's cannot.
type flag struct{ n atomic.Uint32 }

// set reports whether f was clear.
func (f *flag) set() bool { return f.n.Load() == 0 && f.n.CompareAndSwap(0, 1) }
func (f *flag) clear()    { f.n.Store(0) }

// A spinLock is held while pinned, so its holder is always running, and the world
// never stops while it is held. Nothing may allocate under it.
type spinLock struct{ held flag }

func (l *spinLock) lock() {
	for {
		procPin()
		if l.held.set() {
			return
		}
		procUnpin()
	}
}

func (l *spinLock) unlock() {
	l.held.clear()
	procUnpin()
}

// scatter turns an address into an index below size.
func scatter(address uintptr, size int) int {
	return int(uint64(address) * 0x9e3779b97f4a7c15 >> 33 % uint64(size))
}

func raise(peak *atomic.Int64, to int64) {
	for old := peak.Load(); to > old && !peak.CompareAndSwap(old, to); {
		old = peak.Load()
	}
}
