package repool

import (
	"runtime"
	"testing"
)

func TestStolenValuesAreNotKeptAlive(t *testing.T) {
	setProcs(t, 2)
	p, batch := &Pool[*item]{IdleTimeout: driven}, items(1000)
	values := weakly(batch)
	onProcessor(t, 1, func() { p.PutMany(batch) })
	runtime.GOMAXPROCS(1)
	repeat(1000, p.Get)
	wantCollected(t, "stolen values", values)
	runtime.KeepAlive(p)
}

// The shelf's array stays, because one value is still in use.
func TestAgedValuesAreNotKeptAlive(t *testing.T) {
	setProcs(t, 1)
	p, batch := &Pool[*item]{IdleTimeout: driven}, items(10)
	unused := weakly(batch[:9])
	p.PutMany(batch)
	for range 2 * periodsPerTimeout {
		p.Put(p.Get())
		tick(1)
	}
	wantCollected(t, "aged values", unused)
	runtime.KeepAlive(p)
}

// A warm Get or Put may have to tip its stack onto the shelf, and must not allocate.
func TestShelfHasRoomForTheStack(t *testing.T) {
	setProcs(t, 1)
	p := &Pool[*item]{IdleTimeout: driven}
	for _, v := range items(3 * hotPuts) {
		p.Put(v)
		for c := range p.started().locked() {
			if held, room := c.tally().held, cap(c.shelf.values)-c.shelf.len(); held > room {
				t.Errorf("the stack holds %d values, and the shelf has room for %d", held, room)
			}
		}
		if t.Failed() {
			return
		}
	}
}

// Otherwise every miss would take the lock.
func TestSealedStackLooksEmpty(t *testing.T) {
	setProcs(t, 1)
	p := &Pool[*item]{New: newItem, IdleTimeout: driven}
	heat(p)
	p.Clear()
	for c := range p.started().locked() {
		if c.mayHaveValues() || c.stack.Load().occupied() {
			t.Error("a cleared cache seems to hold values")
		}
	}
}
