// This file joins package sync, whose own Get and Put have been renamed take and
// keep. Package sync cannot import the probe, which imports reflect.

package sync

import (
	"internal/race"
	"unsafe"
)

// poolProbe is set by the linker if the probe is in the program, so that it works
// before any package is initialised. The probe clears it if nobody is recording.
//
//go:linkname poolProbe
var poolProbe *poolHooks

// poolHooks mirrors the probe's hooks.
type poolHooks struct {
	open    func(row *unsafe.Pointer, pool unsafe.Pointer, maker func() any)
	note    func(row unsafe.Pointer, event int, value any) bool
	lose    func(row unsafe.Pointer, values int)
	collect func()
	watch   func(pool uintptr, kind, name string) func(event int, value any) bool

	holdBack      func(slot *unsafe.Pointer, value any) (older any)
	countHeldBack func(held unsafe.Pointer) int
}

// The probe's events.
const (
	poolHit = iota
	poolMiss
	poolMade
	poolPut
	poolGone
)

// poolProbeState is the last field of a Pool.
type poolProbeState struct {
	row     unsafe.Pointer
	held    unsafe.Pointer // values that no Get may have yet
	victims uintptr        // victimSize, which a Get may zero while values remain
}

func (p *Pool) probed() *poolHooks {
	hooks := poolProbe
	if hooks == nil || p == nil {
		return nil
	}
	if p.probe.row == nil {
		hooks.open(&p.probe.row, unsafe.Pointer(p), p.New)
	}
	return hooks
}

// Get takes a value from the pool, or else returns the result of New.
func (p *Pool) Get() any {
	hooks, x := p.probed(), p.take()
	if hooks != nil {
		if x != nil {
			hooks.note(p.probe.row, poolHit, x)
		} else {
			hooks.note(p.probe.row, poolMiss, nil)
		}
	}
	if x == nil && p.New != nil {
		if x = p.New(); x != nil && hooks != nil {
			hooks.note(p.probe.row, poolMade, x)
		}
	}
	return x
}

// Put adds x to the pool.
func (p *Pool) Put(x any) {
	if x == nil {
		return
	}
	hooks := p.probed()
	if hooks != nil && !hooks.note(p.probe.row, poolPut, x) {
		return
	}
	if race.Enabled && hooks != nil {
		race.ReleaseMerge(poolRaceAddr(x)) // it may be another goroutine that keeps x
		race.Disable()
		p.pin() // so that the next collection finds p
		runtime_procUnpin()
		race.Enable()
		x = hooks.holdBack(&p.probe.held, x)
	}
	p.keep(x)
}

// discard is called for a value that keep drops, as it does under the race detector.
func (p *Pool) discard() {
	if hooks := poolProbe; hooks != nil && p != nil {
		hooks.lose(p.probe.row, 1)
	}
}

// RepoolRecorder is how the repool library finds the probe.
func (*Pool) RepoolRecorder() func(pool uintptr, kind, name string) func(event int, value any) bool {
	if hooks := poolProbe; hooks != nil {
		return hooks.watch
	}
	return nil
}

// countLosses begins poolCleanup, with the world stopped.
func countLosses() {
	hooks := poolProbe
	if hooks == nil {
		return
	}
	for _, p := range oldPools {
		if p.victim == nil {
			continue
		}
		lost := 0
		for i := range int(p.probe.victims) {
			lost += indexLocal(p.victim, i).count()
		}
		hooks.lose(p.probe.row, lost)
	}
	for _, p := range allPools {
		p.probe.victims = p.localSize
		if p.probe.held != nil {
			hooks.lose(p.probe.row, hooks.countHeldBack(p.probe.held))
			p.probe.held = nil
		}
	}
	hooks.collect()
}

func (l *poolLocal) count() (n int) {
	if l.private != nil {
		n++
	}
	for d := l.shared.tail.Load(); d != nil; d = d.next.Load() {
		head, tail := d.unpack(d.headTail.Load())
		n += int(head - tail)
	}
	return n
}
