package repool

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// A Put fills its slot before it commits, and must empty it again if the stack was
// sealed in between. That takes luck, so a thief tries for it many times.
func TestPutThatLosesItsStackLeavesNoCopy(t *testing.T) {
	setProcs(t, 2)
	for name, p := range map[string]*Pool[*item]{
		"Pool.Put":   {New: newItem, MaxIdle: 8},
		"engine.put": {New: newItem, MaxIdle: 8, Size: itemSize},
	} {
		e := p.started()
		var stop atomic.Bool
		var thief sync.WaitGroup
		thief.Go(func() {
			for i := 0; !stop.Load(); i++ {
				for c := range e.locked() {
					c.reach()
				}
				if i%64 == 0 {
					runtime.Gosched() // there may be only one core
				}
			}
		})
		stale := false
		for i := 0; i < 50_000 && !stale; i++ {
			a, b := p.Get(), p.Get()
			p.Put(a)
			p.Put(b)
			for c := range e.locked() {
				c.reach()
				stale = stale || slices.ContainsFunc(c.slots, func(v *item) bool { return v != nil })
			}
		}
		stop.Store(true)
		thief.Wait()
		if stale {
			t.Errorf("%s left a value in a vacant slot", name)
		}
	}
}
