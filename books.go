package repool

import (
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/repool-go/repool/internal/roster"
)

// An engine's books are all that the rest of the program knows of it: its
// ledgers, its limits and a weak pointer. They hold no value and no hook, either
// of which may point back to the pool's owner.
type books struct {
	name    string
	maxIdle int
	budget  *Budget
	unit    int64
	period  time.Duration
	limited bool
	quotas  [quotaKinds]*quota
	engine  interface{ resident() resident }

	awake   atomic.Bool // written under clock.mu
	missed  atomic.Bool // a Get missed since the Budget last looked
	retired sync.Once

	mu      sync.Mutex
	ledgers []*ledger // only appended to

	// Each is guarded by the lock of its list.
	inCohort, inRegistry, inBudget roster.Link[books]
	demand                         demand
}

// A resident is an engine of any element type, as the clock, Budgets and the
// checked mode see it.
type resident interface {
	age()
	relieve()
	beginRecall()
	finishRecall()
	verifyIdle()
	shed(need int64) (runHook func())
}

type weakEngine[T any] struct{ weak.Pointer[engine[T]] }

// resident returns nil once the engine has been collected.
func (w weakEngine[T]) resident() resident {
	if e := w.Value(); e != nil {
		return e
	}
	return nil
}

// visit calls f for each of the pools that is still alive.
func visit(pools []*books, f func(resident)) {
	for _, b := range pools {
		if e := b.engine.resident(); e != nil {
			f(e)
		} else {
			b.retire() // its cleanup may be far back in the queue
		}
	}
}

func newBooks(name string, maxIdle int, budget *Budget, idleTimeout time.Duration, unit int) *books {
	b := &books{
		name:    name,
		maxIdle: maxIdle,
		budget:  budget,
		unit:    int64(unit),
		period:  periodOf(idleTimeout),
		limited: maxIdle > 0 || budget != nil,
	}
	if maxIdle > 0 {
		b.quotas[valueQuota] = new(quota)
		b.quotas[valueQuota].free.Store(int64(maxIdle))
	}
	if budget != nil {
		b.quotas[byteQuota] = &budget.quota
	}
	return b
}

// enrol makes the pool known to All and to its Budget.
func (b *books) enrol() {
	if b.name != "" {
		register(b)
	}
	if b.budget != nil {
		b.budget.join(b)
	}
}

// retire closes the books of a collected engine.
func (b *books) retire() {
	b.retired.Do(func() {
		for _, l := range b.allLedgers() {
			l.writeOff()
		}
		b.sleep()
		if b.name != "" {
			unregister(b)
		}
		if b.budget != nil {
			b.budget.leave(b)
		}
	})
}

func (b *books) addLedger(id int, s *stack) *ledger {
	l := new(ledger)
	l.id, l.books = id, b
	l.stack.Store(s)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ledgers = append(b.ledgers, l)
	return l
}

func (b *books) allLedgers() []*ledger {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.ledgers
}

// addTo adds the pool's counts to s.
func (b *books) addTo(s *Stats) {
	for _, l := range b.allLedgers() {
		l.addTo(s)
	}
}

// keepsNothing reports whether a Budget of zero rules out even values of no size.
func (b *books) keepsNothing() bool { return b.budget != nil && b.budget.Limit() == 0 }

func (b *books) noteMiss() {
	if b.budget != nil && !b.missed.Load() {
		b.missed.Store(true)
	}
}

// findRoom tries to free the credit for one value, and reports whether it did.
func (b *books) findRoom(size int, due *hooks) bool {
	if b.keepsNothing() {
		return false
	}
	if q := b.quotas[valueQuota]; q != nil && !q.callIn(1) {
		return false
	}
	return b.budget == nil || b.budget.findRoom(b, int64(size), due)
}
