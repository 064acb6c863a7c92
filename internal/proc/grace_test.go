//go:build go1.26

package proc

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestACollectionEndsTheGracesThatWerePolled(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	early := BeginGrace()
	Poll()
	if Poll(); early.Over() {
		t.Error("a Grace is over with no stop of the world")
	}
	runtime.GC()
	late := BeginGrace()
	if Poll(); !early.Over() || late.Over() {
		t.Errorf("over: the Grace before the collection %v, the one after it %v", early.Over(), late.Over())
	}
}

func TestOneStopEndsEveryGrace(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	first, second, before := BeginGrace(), BeginGrace(), stops()
	first.End()
	second.End()
	if n := stops() - before; n != 1 || !first.Over() || !second.Over() || CanEndGraces() != Native {
		t.Errorf("%d stops, or this runtime is taken for one that does not stop", n)
	}
}

func TestARuntimeThatDoesNotStop(t *testing.T) {
	defer func(real func()) { stopTheWorld = real; unstoppable.Store(false) }(stopTheWorld)
	stopTheWorld = func() {}
	var before, after debug.GCStats
	debug.ReadGCStats(&before)
	g := BeginGrace()
	g.End()
	if debug.ReadGCStats(&after); after.NumGC == before.NumGC || !g.Over() || CanEndGraces() {
		t.Error("no collection ended the Grace, or stacks may still turn private")
	}
}
