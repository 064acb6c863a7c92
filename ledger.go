package repool

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// cacheLine is the widest unit of sharing on the machines that we know: Apple's
// lines, and the pairs of lines that Intel fetches together.
const cacheLine = 128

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
	word atomic.Uint64 // the stack's

	// Counted without the lock.
	misses, made, rejected, dropped atomic.Uint64

	stocked atomic.Bool // there are values that the word does not show; written under mu

	id    int // the processor's
	books *books

	mu      sync.Mutex // guards the rest, and the cache's shelf
	balance            // as of the word's opening
	opened  word       // as it was opened; zero while sealed
	sealed  int        // values left in the slots of a sealed stack
	loans   [quotaKinds]loan
}

// A balance is what has entered and left a cache.
type balance struct {
	kept, hits, steals, evicted uint64

	idle      int
	idleBytes int64
	stolen    uint64 // idle values that came from another cache: the next hits are steals
}

// at returns the balance with all that the stack did on its way to w.
func (l *ledger) at(w word) balance {
	b := l.balance
	gain := w.held() - l.opened.held()
	b.kept += w.puts()
	b.idle += gain
	b.idleBytes += l.opened.byteRoom() - w.byteRoom()
	b.countHits(w.puts() - uint64(gain))
	return b
}

func (b *balance) countHits(n uint64) {
	steals := min(n, b.stolen)
	b.hits += n
	b.steals += steals
	b.stolen -= steals
}

// seal takes the stack out of service, so that every Get and Put on its
// processor comes to the lock. The caller must have the right to: see stack.
func (l *ledger) seal() {
	if l.opened == 0 {
		return
	}
	w := word(l.word.Swap(0))
	l.balance = l.at(w)
	l.opened, l.sealed = 0, w.held()
}

// unlock tells those who do not take the lock what they need to know, and
// releases it.
func (l *ledger) unlock() {
	if stocked := l.idle > l.opened.held(); stocked != l.stocked.Load() {
		l.stocked.Store(stocked)
	}
	if l.books.limited {
		l.declareCredit()
	}
	if (l.idle > 0 || l.opened != 0) && !l.books.awake.Load() {
		l.books.wake()
	}
	l.mu.Unlock()
}

// addTo adds the ledger's counts to s. It leaves a nil IdlePerP alone.
func (l *ledger) addTo(s *Stats) {
	l.mu.Lock()
	b := l.at(word(l.word.Load()))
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
