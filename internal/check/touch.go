//go:build go1.26

package check

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

// Most uses after Put are reads, which no checksum sees. The race detector can be made
// to: at Put, another goroutine declares a write to the value's memory. A Get is ordered
// after that write. Nothing else is, not even the goroutine that Put the value, so any
// other access is reported as a race. The report shows the Put as the place where that
// goroutine was created.

// maxWatched is how much of each array is watched. It bounds the time that a Put takes.
const maxWatched = 1 << 20

// declareIdle returns once the write has been declared.
func declareIdle(v Value) {
	if !race.Enabled {
		return
	}
	done := make(chan struct{})
	go valueWasPutInPool(v.watched(), v.handOver(), done)
	race.Disable()
	<-done
	race.Enable()
}

func valueWasPutInPool(memory []span, handOver unsafe.Pointer, done chan struct{}) {
	for _, m := range memory {
		race.WriteRange(m.at, int(min(m.size, maxWatched)))
	}
	race.ReleaseMerge(handOver)
	race.Disable()
	done <- struct{}{}
	race.Enable()
}

// handOver is where that goroutine and a Get synchronise. It is not the value's first
// byte, since a mutex may lie there.
func (v Value) handOver() unsafe.Pointer { return unsafe.Add(v.own.at, min(v.own.size-1, 1)) }

var racesExplained int // guarded by mu

// explainRaces follows the detector's reports with the names of the pools, which it
// cannot know. The caller holds mu.
func explainRaces() {
	if race.Errors() == racesExplained {
		return
	}
	racesExplained = race.Errors()
	puts := map[string]bool{}
	for _, r := range idle {
		put := userFrames(r.put)[0]
		puts[fmt.Sprintf("\t%s:%d: %s\n", put.File, put.Line, r.pool.Label)] = true
	}
	if len(puts) > 0 {
		fmt.Fprint(os.Stderr, "repool: a race with valueWasPutInPool is a use-after-put. That goroutine was created at one of these Puts:\n",
			strings.Join(slices.Sorted(maps.Keys(puts)), ""))
	}
}
