package repool

import (
	"fmt"
	"math/rand/v2"

	"github.com/repool-go/repool/internal/check"
)

// In the checked mode no stack is opened, so every Get and Put comes to a slow
// path, and the fast ones need not know of it. All idle values go to the first
// cache's shelf, and leave it from the cold end: that holds each back for as long
// as possible, while it counts as idle in every way.

const (
	// A Get misses unless more than so many values, or bytes, are idle. Limits
	// lower both: a pool that stayed full would drop every Put unchecked.
	heldBack      = 8
	heldBackBytes = 4 << 20

	poisonByte = 0xdb
)

func init() {
	check.Pools.Seal = func() {
		pools := wakingPools()
		visit(pools, resident.beginRecall)
		visit(pools, resident.finishRecall)
	}
	check.Pools.Verify = func() { visit(wakingPools(), resident.verifyIdle) }
}

// A checker is what a policy tells the checked mode.
type checker[T any] struct {
	pool    *check.Pool
	inspect func(T) check.Value
	poison  func(T) // may be nil
}

// checkedPool names a pool for the checked mode's reports.
func checkedPool(name, kind string) *check.Pool {
	if name == "" {
		return &check.Pool{Label: "an unnamed " + kind}
	}
	return &check.Pool{Label: fmt.Sprintf("pool %q", name)}
}

func poison(b []byte) {
	for i := range b {
		b[i] = poisonByte
	}
}

// checkPut records the Put of v, and reports whether it may go on.
func (e *engine[T]) checkPut(v T) bool {
	weak := e.books.engine
	fault := check.Put(e.pool, e.inspect(v), func() bool { return weak.resident() != nil }, func() {
		if e.poison != nil {
			e.poison(v)
		}
	})
	fault.Report()
	return fault == nil
}

func (e *engine[T]) checkGot(values ...T) {
	each(values, func(v T) { check.Got(e.pool, e.inspect(v)).Report() })
}

// fetchHeldBack moves to dst the values that have been held back long enough.
func (e *engine[T]) fetchHeldBack(dst []T) (got int) {
	values, bytes := heldBack, int64(heldBackBytes)
	if e.maxIdle > 0 {
		values = min(values, e.maxIdle/2)
	}
	if e.budget != nil {
		bytes = min(bytes, e.budget.Limit()/2)
	}
	c := e.cacheOf(0)
	c.mu.Lock()
	c.reach()
	for ; got < len(dst) && c.shelf.len() > 0; got++ {
		if c.shelf.len() <= values && c.idleBytes+int64(c.idle)*c.books.unit <= bytes {
			break
		}
		coldest, sizes := c.shelf.popCold(1)
		dst[got] = coldest[0]
		clear(coldest)
		c.countHits(1)
		c.deduct(1, total(sizes))
		c.marks.lower(c.height())
	}
	// A pool that is little used may never hand a value out again. Each miss
	// looks at the latest of those held back, and at one other.
	var fault *check.Fault
	if n := c.shelf.len(); got < len(dst) && n > 0 {
		turn := rand.N(n)
		if fault = check.Verify(e.inspect(c.shelf.values[n-1])); fault == nil {
			fault = check.Verify(e.inspect(c.shelf.values[turn]))
		}
	}
	c.unlock()
	fault.Report()
	return got
}

func (e *engine[T]) verifyIdle() {
	var faults []*check.Fault
	for c := range e.locked() {
		for _, v := range c.shelf.values {
			if fault := check.Verify(e.inspect(v)); fault != nil {
				faults = append(faults, fault)
			}
		}
	}
	each(faults, (*check.Fault).Report)
}
