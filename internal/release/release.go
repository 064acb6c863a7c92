//go:build go1.26

// Package release hands memory back to the operating system after pools have let
// it go. A program that falls quiet runs no collection, so without this the memory
// would stay resident for minutes.
package release

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/clock"
)

const lookEvery = time.Second

var (
	enabled atomic.Bool
	looking atomic.Bool // a look is due

	// What pools have let go since the last look.
	newBytes   atomic.Int64
	newUnsized atomic.Bool

	mu    sync.Mutex
	state decider
)

// Enable switches releasing on or off.
func Enable(on bool) { enabled.Store(on) }

// Enabled reports whether releasing is on.
func Enabled() bool { return enabled.Load() }

// LetGo notes the bytes that a pool has let go.
func LetGo(bytes int64) {
	if enabled.Load() {
		letGo(bytes)
	}
}

func letGo(bytes int64) {
	if bytes > 0 {
		newBytes.Add(bytes)
		lookSoon()
	}
}

// LetGoUnsized notes that a pool has let go of values whose size it does not know.
func LetGoUnsized() {
	if enabled.Load() {
		newUnsized.Store(true)
		lookSoon()
	}
}

func lookSoon() {
	if !looking.Load() && !clock.InBubble() && !looking.Swap(true) {
		time.AfterFunc(lookEvery, look)
	}
}

func look() {
	mu.Lock()
	defer mu.Unlock()
	verdict := state.decide(garbage{newBytes.Swap(0), newUnsized.Swap(false)}, readHeap())
	if verdict == collect && enabled.Load() {
		debug.FreeOSMemory()
		state.collected(readHeap())
	}
	looking.Store(false)
	if enabled.Load() && (verdict == wait || newBytes.Load() > 0 || newUnsized.Load()) {
		lookSoon()
	}
}

func readHeap() heap {
	samples := []metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/gc/heap/allocs:bytes"},
		{Name: "/gc/heap/goal:bytes"},
	}
	metrics.Read(samples)
	return heap{
		collections: samples[0].Value.Uint64(),
		objects:     samples[1].Value.Uint64(),
		allocated:   samples[2].Value.Uint64(),
		goal:        samples[3].Value.Uint64(),
	}
}
