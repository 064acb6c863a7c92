package repool

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A ledger is the half of a processor's cache that holds no values: its lock,
// its counts and its credit. All, Budgets and cleanups hold ledgers, and so keep
// nothing of the user's alive.
//
// Its size is a multiple of cacheLine, so the allocator gives it whole lines.
type ledger struct {
	ledgerFields
	_ [cacheLine - unsafe.Sizeof(ledgerFields{})%cacheLine]byte
}

type ledgerFields struct {
	stack atomic.Pointer[stack] // written under mu

	// Counted without the lock.
	misses, made, rejected, dropped atomic.Uint64

	stocked atomic.Bool // there are values that the stack does not offer; written under mu

	id    int // the processor's
	books *books

	mu      sync.Mutex // guards the rest, and the cache
	balance            // as of the stack's opening
	state   state
	load    tally    // what the stack was opened with
	opened  word     // likewise, if it is shared
	left    int      // values in the slots of a sealed stack
	sums    []uint32 // bytes in the stack's first 0, 1, 2... slots, if the engine is sized
	loans   [quotaKinds]loan
}

// A state is that of a stack.
type state uint8

const (
	sealed state = iota
	shared
	private
	closing // private, with its gate shut: a plain store may still be in flight
)

// A balance is what has entered and left a cache.
type balance struct {
	kept, hits, steals, evicted uint64

	idle      int
	idleBytes int64
	stolen    uint64 // idle values that came from another cache: the next hits are steals
}

// plus returns the balance with all that the open stack has done.
func (l *ledger) plus(t tally) balance {
	b := l.balance
	b.kept += t.puts
	b.idle += t.held - l.load.held
	b.idleBytes += t.bytes - l.load.bytes
	b.countHits(t.gets)
	return b
}

// tally reads the stack, without disturbing it.
func (l *ledger) tally() tally {
	if l.state >= private {
		return l.stack.Load().since(l.load.held, l.sums)
	}
	return l.stack.Load().load().since(l.opened, l.load.bytes)
}

func (b *balance) countHits(n uint64) {
	steals := min(n, b.stolen)
	b.hits += n
	b.steals += steals
	b.stolen -= steals
}

// seal takes the stack out of service, so that every Get and Put on its
// processor comes to the lock. The caller must have the right to: see shared.go
// and private.go.
func (l *ledger) seal() {
	var t tally
	switch s := l.stack.Load(); l.state {
	case sealed:
		return
	case shared:
		t = word(s.word.Swap(0)).since(l.opened, l.load.bytes)
	default:
		t = s.since(l.load.held, l.sums)
		s.shutGate()
		s.puts.set(s.gets.plain()) // it holds nothing
	}
	l.balance = l.plus(t)
	l.state, l.load, l.opened, l.left = sealed, tally{}, 0, t.held
}

// unlock tells those who do not take the lock what they need to know, and
// releases it.
func (l *ledger) unlock() {
	if stocked := l.idle > l.load.held; stocked != l.stocked.Load() {
		l.stocked.Store(stocked)
	}
	if l.books.limited {
		l.declareCredit()
	}
	if (l.idle > 0 || l.state != sealed) && !l.books.awake.Load() {
		l.books.wake()
	}
	l.mu.Unlock()
}

// addTo adds the ledger's counts to s. It leaves a nil IdlePerP alone.
func (l *ledger) addTo(s *Stats) {
	l.mu.Lock()
	b := l.plus(l.tally())
	l.mu.Unlock()
	made := l.made.Load() // before misses, which it must not exceed
	misses, rejected, dropped := l.misses.Load(), l.rejected.Load(), l.dropped.Load()

	s.Gets += b.hits + misses
	s.Steals += b.steals
	s.Misses += misses
	s.Made += made
	s.Puts += b.kept + rejected + dropped
	s.Rejected += rejected
	s.Dropped += dropped
	s.Evicted += b.evicted
	s.Idle += b.idle
	s.IdleBytes += b.idleBytes + int64(b.idle)*l.books.unit
	if s.IdlePerP != nil && b.idle > 0 {
		// The processor may be one that GOMAXPROCS has since taken away.
		s.IdlePerP = append(s.IdlePerP, make([]int, max(l.id+1-len(s.IdlePerP), 0))...)
		s.IdlePerP[l.id] += b.idle
	}
}

// writeOff counts what a collected pool still held as evicted.
func (l *ledger) writeOff() {
	l.mu.Lock()
	l.seal()
	l.evicted += uint64(l.idle)
	l.idle, l.idleBytes = 0, 0
	l.repay()
	l.unlock()
}
