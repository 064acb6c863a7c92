//go:build go1.26

package observe

import (
	"os"
	"sync"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

// The command repool profile builds a program against a standard library whose sync.Pool
// has one more method, which leads to its recorder. In any other build the method is absent.

// An Event is what happens to a value. The recorder knows these by number.
type Event = int

const (
	Hit  Event = iota // a Get found it idle
	Miss              // a Get found none
	Made              // it answers a Miss
	Put               // it was offered
	Gone              // it was Put, and will never be got

	Checked   // it follows Put: the checked mode watches the value, so the recorder must not
	Clearable // the value is a func() that empties the pool, and keeps it no longer alive
)

// A Watcher is told of one pool's events, and must not keep value. For a Put it
// reports whether the pool may keep it.
type Watcher = func(event Event, value any) bool

// watch returns the Watcher of the pool at an address. It is nil unless the
// process is being profiled.
var watch = findRecorder()

func findRecorder() func(pool uintptr, kind, name string) Watcher {
	type instrumented interface {
		RepoolRecorder() func(pool uintptr, kind, name string) Watcher
	}
	if p, ok := any((*sync.Pool)(nil)).(instrumented); ok {
		return p.RepoolRecorder()
	}
	return nil
}

// Profiled reports whether there is a recorder.
func Profiled() bool { return watch != nil }

// racing is true if the recorder has the race detector look for uses after Put.
var racing = race.Enabled && Profiled() && os.Getenv("REPOOL_PROFILE_MODE") == "check"

// Tell passes v to w without allocating, which the program's tests might notice.
// The interface stays on the stack: that is sound because w does not keep it, and
// what v points to is on the heap already, being fit for a pool.
func Tell[T any](w Watcher, event Event, v T) bool {
	boxed := any(v)
	return w(event, *hide(&boxed))
}

// hide returns p, out of sight of escape analysis. For a moment a stack address is a
// mere number, so there must be no call in here that could move the stack. checkptr
// and the race detector would each add one.
//
//go:nosplit
//go:nocheckptr
//go:norace
func hide(p *any) *any {
	hidden := uintptr(unsafe.Pointer(p))
	return *(**any)(unsafe.Pointer(&hidden))
}
