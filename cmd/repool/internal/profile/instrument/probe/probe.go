// Package probe is the recorder that runs inside a profiled program. Package
// instrument adds it to the standard library as internal/runtime, a path that
// is free there; it is never linked into the command.
//
// It must leave the program as it was, and that shapes the code:
//
//   - Package os imports it, so it can use neither os nor fmt.
//   - Pools may be used before it is initialised, so what they reach works from
//     its zero value.
//   - It is compiled without the race detector and uses only its own locks, or it
//     would order the program's goroutines and hide their races. For the same
//     reason it shares no maps, and sync/atomic becomes internal/runtime/atomic:
//     use only what both have.
//   - A warm Get or Put allocates nothing, since tests count allocations.
//   - Every table has a fixed size, and none keeps a pool alive.
package probe

import (
	"errors"
	"io"
	"strconv"
	"unsafe"
)

const (
	// OutputVariable names a file to write, or a directory to write one in.
	OutputVariable = "REPOOL_PROFILE"

	// ModeVariable is how the command picks a mode for one run.
	ModeVariable = "REPOOL_PROFILE_MODE"
)

// builtMode is set by the linker, for a binary that is run without the command.
var builtMode string

// ErrNotRegular is why a device or a link is not replaced by a profile.
var ErrNotRegular = errors.New("not a regular file")

// Files is the file system, as package os lends it.
type Files interface {
	Replace(write func(io.Writer) error) error
	ReadExecutable(read func(io.ReaderAt))
}

// hooks are what package sync calls. It has a copy of this type.
type hooks struct {
	open    func(row *unsafe.Pointer, pool unsafe.Pointer, maker func() any)
	note    func(row unsafe.Pointer, event int, value any) bool
	lose    func(row unsafe.Pointer, values int)
	collect func()
	watch   func(pool uintptr, kind, name string) func(event int, value any) bool

	holdBack      func(slot *unsafe.Pointer, value any) (older any)
	countHeldBack func(held unsafe.Pointer) int
}

// The events, which package sync and the repool library know by number.
const (
	hit = iota
	miss
	made
	put
	gone
	checked   // it follows put: the library's checked mode watches the value
	clearable // the value is a func() that empties the pool
)

//go:linkname attached sync.poolProbe
var attached = &hooks{
	open: openSyncPool, note: note, lose: lose, collect: collect, watch: watchRepool,
	holdBack: holdBack, countHeldBack: countHeldBack,
}

// poolsOff has every Put drop its value, and nothing counted.
var poolsOff bool

// Detach leaves pools to themselves.
func Detach() { attached = nil }

// Start begins to save. The modes are "check"; "on" and "off", which record only
// what the process costs with and without pools; and anything else, which counts.
func Start(mode string, files Files) {
	if mode == "" {
		mode = builtMode
	}
	switch mode {
	case "check":
		idleValues = new(idleTable)
	case "on":
		Detach()
	case "off":
		poolsOff = true
	}
	startSaving(files)
}

// UniqueName returns a name for this process's file. Process IDs alone come round again.
func UniqueName(pid int) string {
	return strconv.Itoa(pid) + "-" + strconv.FormatUint(uint64(cheaprand()), 36) + ".json"
}

func note(at unsafe.Pointer, event int, value any) bool {
	r := (*row)(at)
	if poolsOff || r == nil { // nil: the program overwrote a pool that was in use
		return !poolsOff
	}
	switch event {
	case hit:
		r.countGet()
		r.noteBox(value)
		idleValues.release(value)
		idleValues.lend(r, value, false)
	case miss:
		r.countGet()
		r.countMiss()
	case made:
		r.noteBox(value)
		r.sampleNew(value)
		idleValues.lend(r, value, true)
	case put:
		r.samplePut(value, r.countPut(value))
		idleValues.admit(r, value)
	case gone:
		r.lost.Add(1)
		idleValues.release(value)
	case checked:
		idleValues.release(value)
	case clearable:
		r.recent.clear, _ = value.(func())
	}
	wakeSaver()
	return true
}

func lose(at unsafe.Pointer, values int) {
	if r := (*row)(at); r != nil {
		r.lost.Add(int64(values))
	}
}

// collect runs as a collection begins, with the world stopped.
func collect() {
	epoch.Add(1)
	idleValues.expire()
	expireRecentValues()
}
