// This file joins package runtime, and shows the probe a little of it.

package runtime

import "unsafe"

//go:linkname probeHeapRoom
func probeHeapRoom(address uintptr) (before, after uintptr) {
	s := spanOfHeap(address)
	if s == nil {
		return 0, 0
	}
	before = address - s.objBase(address)
	return before, s.elemsize - before
}

//go:linkname probeMayHoldPointers
func probeMayHoldPointers(address uintptr) bool {
	s := spanOfHeap(address)
	return s != nil && !s.spanclass.noscan()
}

//go:linkname probeWordAt
func probeWordAt(address uintptr) uintptr { return *(*uintptr)(unsafe.Pointer(address)) }

// probeRegion mirrors the probe's region.
type probeRegion struct {
	at   unsafe.Pointer
	size uintptr
	_    bool
}

//go:linkname probeVariables
func probeVariables() [2][]uintptr {
	words := func(start, end uintptr) []uintptr {
		return unsafe.Slice((*uintptr)(unsafe.Pointer(start)), (end-start)/unsafe.Sizeof(start))
	}
	m := &firstmoduledata
	return [...][]uintptr{words(m.data, m.edata), words(m.bss, m.ebss)}
}

var (
	probeAlarm uint32
	probeWork  func()
)

//go:linkname probeStartWorker
func probeStartWorker(work func()) {
	probeWork = work
	go probeWorker()
}

//go:linkname probeWakeWorker
func probeWakeWorker() { semrelease(&probeAlarm) }

// probeWorker is a system goroutine, since it starts in this package.
func probeWorker() {
	for {
		semacquire(&probeAlarm)
		probeWork()
	}
}
