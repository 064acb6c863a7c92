//go:build go1.26

// Package check keeps the records of the checked mode: which values are idle, what
// they held when they were Put, and who has the others.
//
// It knows values by address and keeps none alive, except during a Session. It
// remembers at most maxRecords idle values and as many in use.
package check

import (
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/repool-go/repool/internal/race"
)

const maxRecords = 1 << 14

var (
	always = os.Getenv("REPOOL_CHECK") == "1"
	active atomic.Int32 // Sessions; written under mu

	mu    sync.Mutex
	idle  []*idleValue // sorted by address; they do not overlap
	inUse = map[uintptr]*lentValue{}
)

// On reports whether pools are to be checked.
func On() bool { return always || active.Load() > 0 }

// A Pool is one of the user's pools.
type Pool struct {
	Label string // for reports; `pool "NAME"` if it has a name
}

type idleValue struct {
	start, end uintptr
	sum        uint64
	handOver   uintptr // for the race detector
	pool       *Pool
	alive      func() bool // whether its pool still is; if not, the address may be another's by now
	get, put   trace
}

// acquire orders the caller after the write that was declared for r. It is for a value
// that may be handed out with no check.
func (r *idleValue) acquire() { race.Acquire(*(*unsafe.Pointer)(unsafe.Pointer(&r.handOver))) }

type lentValue struct {
	pool    *Pool
	get     trace
	session *Session       // the innermost at the time, or nil
	pin     unsafe.Pointer // during a Session: keeps the address from being used again
}

// Got notes that v has left the pool for a caller.
func Got(p *Pool, v Value) *Fault {
	if !v.hasIdentity() {
		return nil
	}
	if p.putIsOptional() {
		return Forget(v)
	}
	fault, get := Forget(v), callers()
	mu.Lock()
	defer mu.Unlock()
	takeBack(v.start())
	if len(inUse) == maxRecords {
		if innermost() != nil {
			return fault // there are leaks enough to report
		}
		for address := range inUse {
			takeBack(address)
		}
	}
	lent := &lentValue{pool: p, get: get, session: innermost()}
	if lent.session != nil {
		lent.pin = v.own.at
		lent.session.owed[p]++
	}
	inUse[v.start()] = lent
	return fault
}

// takeBack ends the record of a value in use, and returns the trace of its Get.
func takeBack(address uintptr) trace {
	lent := inUse[address]
	if lent == nil {
		return nil
	}
	delete(inUse, address)
	if lent.session != nil {
		lent.session.settle(lent.pool)
	}
	return lent.get
}

// Put notes that v is idle, unless it is already. It calls poison only if not.
func Put(p *Pool, v Value, alive func() bool, poison func()) *Fault {
	if !v.hasIdentity() {
		return nil
	}
	record := &idleValue{start: v.start(), end: v.end(), handOver: uintptr(v.handOver()), pool: p, alive: alive, put: callers()}
	mu.Lock()
	defer mu.Unlock()
	if !On() {
		return nil
	}
	if len(idle) == maxRecords {
		victim := rand.N(maxRecords)
		idle[victim].acquire()
		idle = slices.Delete(idle, victim, victim+1)
	}
	explainRaces()
	if _, first := overlap(v); first != nil {
		return secondPut(first, record)
	}
	if record.get = takeBack(v.start()); record.get == nil {
		trade(p)
	}
	if fault := pinned(v, record); fault != nil {
		return fault
	}
	i, _ := overlap(v) // pinned may have removed records
	poison()
	record.sum = v.sum()
	idle = slices.Insert(idle, i, record)
	declareIdle(v)
	return nil
}

// overlap returns the idle value that shares memory with v, if there is one, and its
// index. If there is none, the index is where v belongs.
func overlap(v Value) (int, *idleValue) {
	i, _ := slices.BinarySearchFunc(idle, v.start(), func(r *idleValue, start uintptr) int {
		if r.end <= start {
			return -1
		}
		return 1
	})
	for i < len(idle) && idle[i].start < v.end() {
		if idle[i].alive() {
			return i, idle[i]
		}
		idle = slices.Delete(idle, i, i+1)
	}
	return i, nil
}

// Verify checks that the idle v is as it was Put.
func Verify(v Value) *Fault { return verify(v, false) }

// Forget is Verify for a value that is leaving its pool.
func Forget(v Value) *Fault { return verify(v, true) }

func verify(v Value, forget bool) *Fault {
	if !v.hasIdentity() {
		return nil
	}
	mu.Lock()
	defer mu.Unlock()
	explainRaces()
	if forget {
		race.Acquire(v.handOver())
	}
	i, record := overlap(v)
	if record == nil || record.start != v.start() {
		return nil
	}
	if forget {
		idle = slices.Delete(idle, i, i+1)
	}
	sum := v.sum()
	if sum == record.sum {
		return nil
	}
	record.sum = sum // one write, one report
	return writeAfterPut(record)
}
