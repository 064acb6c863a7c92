package probe

import (
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"
)

// A stack is return addresses, one for each frame, and then zeros.
type stack [28]uintptr

type frame struct {
	line           int // first, since it tells frames apart soonest
	function, file string
}

func (s *stack) capture() { runtime.Callers(3, s[:]) }

func frameAt(pc uintptr) frame {
	f := runtime.FuncForPC(pc - 1)
	if f == nil {
		return frame{}
	}
	file, line := f.FileLine(pc - 1)
	return frame{line, f.Name(), file}
}

// firstOfProgram returns the frame that called the pool.
func (s *stack) firstOfProgram() frame {
	if i := s.poolFrames(); i < len(s) {
		return frameAt(s[i])
	}
	return frame{}
}

// poolFrames returns how many of the first frames are the pool's own.
func (s *stack) poolFrames() (n int) {
	// What repool.inline calls is the pool's, though it is named after the program's function.
	// So are the two function literals in Get.
	is := func(i int, role uint64) bool { return i < len(s) && roleOf(s[i]) == role }
	for n < len(s) && (!is(n, roleProgram) || is(n+1, roleInline) || is(n+1, roleGet) || is(n+2, roleGet)) {
		n++
	}
	return n
}

const (
	roleProgram = iota + 1
	rolePool
	roleInline
	roleGet
)

// roles remembers addresses and their roles, since looking one up may allocate.
var roles [2048]atomic.Uint64

func roleOf(pc uintptr) uint64 {
	slot := &roles[scatter(pc, len(roles))]
	if known := slot.Load(); known>>3 == uint64(pc) && known != 0 {
		return known & 7
	}
	role := uint64(roleProgram)
	if f := frameAt(pc); strings.HasPrefix(f.function, "github.com/repool-go/repool.inline") {
		role = roleInline
	} else if f.function == "github.com/repool-go/repool.(*Pool[...]).Get" || f.function == "github.com/repool-go/repool.(*Local[...]).Get" {
		role = roleGet
	} else if f.inPool() {
		role = rolePool
	}
	slot.Store(uint64(pc)<<3 | role)
	return role
}

func (f frame) inPool() bool {
	for _, prefix := range [...]string{
		"internal/runtime.", "sync.(*Pool).",
		"github.com/repool-go/repool.", "github.com/repool-go/repool/internal/observe.", "github.com/repool-go/repool/internal/engine.",
	} {
		if strings.HasPrefix(f.function, prefix) {
			return true
		}
	}
	return false
}

const (
	// A stack costs a microsecond. Past this many misses of a row, one in
	// missPeriod is traced, and stands for those since the last.
	tracedMisses = 4096
	missPeriod   = 32
)

// A missSite counts the misses of one row at one stack.
type missSite struct {
	row    uintptr // its address; rows are never freed
	stack  stack
	misses atomic.Int64 // not 0 once the others are set
}

var missSites struct {
	spinLock
	table [2048]missSite
}

func (r *row) countMiss() {
	r.untraced.Add(1)
	if r.misses.Add(1) > tracedMisses && cheaprand()%missPeriod != 0 {
		return
	}
	var s stack
	s.capture()
	if n := r.untraced.Swap(0); n > 0 {
		chargeMisses(addressOf(r), &s, n)
	}
}

// chargeMisses leaves misses without a stack if the table is crowded.
func chargeMisses(row uintptr, s *stack, n int64) {
	const probes = 16
	hash := memhash(unsafe.Pointer(s), row, unsafe.Sizeof(*s))
	missSites.lock()
	defer missSites.unlock()
	for i := range uintptr(probes) {
		site := &missSites.table[(hash+i)%uintptr(len(missSites.table))]
		if site.row == 0 {
			site.row, site.stack = row, *s
		}
		if site.row == row && site.stack == *s {
			site.misses.Add(n)
			return
		}
	}
}
