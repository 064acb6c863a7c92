//go:build go1.26

package repool

import (
	"runtime"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/race"
)

// Some programs have a pool for each connection or queue.
func TestFirstUseAllocatesLittle(t *testing.T) {
	proctest.NeedNative(t)
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	name, v := uniqueName(t), newItem()
	const most = 13
	if n := testing.AllocsPerRun(100, func() {
		p := &Pool[*item]{Name: name, IdleTimeout: driven}
		p.TryGet()
		p.Put(v)
	}); n > most {
		t.Errorf("%v allocations, want at most %d", n, most)
	}
}

func TestAgeingAPoolAllocatesNothing(t *testing.T) {
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	if n := testing.AllocsPerRun(100, func() {
		p.Put(p.Get())
		p.started().Age()
	}); n > 0 && !race.Enabled {
		t.Errorf("%v allocations", n)
	}
}

// A goroutine starts with about 1,100 B of stack to use. If a slow path needs more than
// its callers have left, the stack doubles, and does not shrink again.
func TestSlowPathsNeedLittleStack(t *testing.T) {
	proctest.NeedNative(t)
	if race.Enabled || runtime.GOARCH != "amd64" || testing.CoverMode() != "" {
		t.Skip("frames have other sizes in this build")
	}
	proctest.SetProcs(t, 1)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection changes the size of new stacks
	p, v, batch := &Pool[*item]{IdleTimeout: driven}, newItem(), items(100)
	e := p.started()
	empty := func() {
		for _, hit := p.TryGet(); hit; _, hit = p.TryGet() {
		}
	}
	for name, path := range map[string]struct{ prepare, run func() }{
		"a miss":               {empty, func() { e.Get(nil) }},
		"a Get from the shelf": {func() { empty(); e.CacheOf(0).Keep(batch, 0) }, func() { e.Get(nil) }},
		"a steal":              {func() { empty(); e.CacheOf(1).Keep(batch, 0) }, func() { e.Get(nil) }},
		"a Put on the shelf":   {func() { empty(); p.Put(v) }, func() { e.Put(v, 0) }},
	} {
		for range 10 { // the shelves grow
			path.prepare()
			path.run()
		}
		const most = 560
		if n := roomLeftBy(func() {}, func() {}) - roomLeftBy(path.prepare, path.run); n > most {
			t.Errorf("%s needs %d B, want at most %d", name, n, most)
		} else {
			t.Logf("%s needs %d B", name, n)
		}
	}
}

// roomLeftBy returns how deep in a new goroutine's stack run can be called, in bytes,
// before that stack has to grow.
func roomLeftBy(prepare, run func()) (room int) {
	type outcome struct {
		depth int
		moved bool
	}
	for calls, done := 0, make(chan outcome); ; calls++ {
		prepare()
		go func() {
			var top byte
			before := uintptr(unsafe.Pointer(&top))
			bottom := descend(calls, run)
			done <- outcome{int(before - bottom), before != uintptr(unsafe.Pointer(&top))}
		}()
		o := <-done
		if o.moved {
			return room
		}
		room = o.depth
	}
}

// descend calls f from so many calls down, and returns an address in the last frame.
func descend(calls int, f func()) uintptr {
	if calls > 0 {
		return descend(calls-1, f)
	}
	f()
	return uintptr(unsafe.Pointer(&calls))
}
