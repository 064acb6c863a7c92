//go:build go1.26

package proc

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestACollectionPassesTheBarriersThatWerePolled(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	early := NewBarrier()
	Poll()
	if Poll(); early.Passed() {
		t.Error("a Barrier is passed with no stop of the world")
	}
	runtime.GC()
	late := NewBarrier()
	if Poll(); !early.Passed() || late.Passed() {
		t.Errorf("passed: the Barrier before the collection %v, the one after it %v", early.Passed(), late.Passed())
	}
}

func TestOneStopPassesEveryBarrier(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	first, second, before := NewBarrier(), NewBarrier(), stops()
	first.Force()
	second.Force()
	if n := stops() - before; n != 1 || !first.Passed() || !second.Passed() || CanForceBarriers() != Native {
		t.Errorf("%d stops, or this runtime is taken for one that does not stop", n)
	}
}

func TestARuntimeThatDoesNotStop(t *testing.T) {
	defer func(real func()) { stopTheWorld = real; unstoppable.Store(false) }(stopTheWorld)
	stopTheWorld = func() {}
	var before, after debug.GCStats
	debug.ReadGCStats(&before)
	g := NewBarrier()
	g.Force()
	if debug.ReadGCStats(&after); after.NumGC == before.NumGC || !g.Passed() || CanForceBarriers() {
		t.Error("no collection passed the Barrier, or stacks may still turn private")
	}
}
