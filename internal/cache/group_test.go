//go:build go1.26

package cache

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/repool-go/repool/internal/proc/proctest"
)

// A goroutine can miss on one processor and make its value on another.
func TestMadeNeverExceedsMisses(t *testing.T) {
	proctest.SetProcs(t, 2)
	var g Group
	missedOn, madeOn := &Header{header: header{group: &g}}, &Header{header: header{group: &g}}
	g.add(madeOn)
	g.add(missedOn)

	var stop atomic.Bool
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stop.Store(true)
	wg.Go(func() {
		for !stop.Load() {
			missedOn.Misses.Add(1)
			madeOn.Made.Add(1)
		}
	})
	for c := (Counts{}); c.Made < 200_000; {
		c = Counts{}
		if g.AddTo(&c); c.Made > c.Misses {
			t.Fatalf("%d values were made for %d misses", c.Made, c.Misses)
		}
	}
}
