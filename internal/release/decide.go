//go:build go1.26

package release

const (
	// A large part of the heap is a quarter of it, and at least minBytes.
	largeShare = 4
	minBytes   = 8 << 20

	// The rest are numbers of looks, which are a second apart.

	quietLooks = 2   // without a collection, before one is started
	busyLooks  = 30  // a program that will collect by itself within this many is busy
	maxDelay   = 120 // the runtime itself collects that often
)

// garbage is what pools have let go.
type garbage struct {
	bytes   int64
	unsized bool // and values that may be of any size
}

// A heap is what the runtime says at one look.
type heap struct {
	collections uint64
	objects     uint64 // bytes, live or not yet freed
	allocated   uint64 // bytes, ever
	goal        uint64 // the objects at which the next collection ends
}

type verdict int

const (
	stop    verdict = iota // until pools let go of more
	wait                   // for the next look
	collect                // and hand the memory back
)

// A decider says when to collect.
type decider struct {
	garbage      // that no collection has followed
	last    heap // at the last look
	waited  int  // looks since the garbage became large

	// Only a collection shows how large unsized values were. Each one that frees
	// little doubles the extra looks that such values wait.
	delay int
}

// decide takes what was let go since the last look.
func (d *decider) decide(fresh garbage, now heap) verdict {
	if now.collections != d.last.collections {
		d.garbage, d.waited = garbage{}, 0
	}
	d.bytes += fresh.bytes
	d.unsized = d.unsized || fresh.unsized
	growth := now.allocated - d.last.allocated
	d.last = now

	// A collection may have come between the letting go and this look. The heap is
	// then smaller than the garbage.
	known := uint64(d.bytes)
	large := known >= max(now.objects/largeShare, minBytes) && now.objects >= known/2
	if !large && (!d.unsized || now.objects < 2*minBytes) {
		d.waited = 0
		return stop
	}
	d.waited++
	busy := growth > 0 && now.objects+busyLooks*growth >= now.goal
	if busy || d.waited <= quietLooks || !large && d.waited <= quietLooks+d.delay {
		return wait
	}
	return collect
}

// collected takes the heap after a collection that decide asked for.
func (d *decider) collected(now heap) {
	if now.objects > d.last.objects-d.last.objects/largeShare {
		d.delay = min(2*d.delay+quietLooks, maxDelay)
	} else {
		d.delay = 0
	}
}
