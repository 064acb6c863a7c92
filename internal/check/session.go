//go:build go1.26

package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Pools is how this package reaches the pools. Package engine sets it.
var Pools = struct {
	// Seal sends every Get and Put to the slow path, where On is asked.
	Seal func()
	// Verify verifies every idle value.
	Verify func()
}{func() {}, func() {}}

// A Session is a stretch of time in which pools are checked, and every value that
// is taken is expected back. Sessions may nest, but not otherwise overlap.
type Session struct {
	report func(*Fault)
	owed   map[*Pool]int // values taken and not yet given back; guarded by mu
}

var sessions []*Session // guarded by mu

func innermost() *Session {
	if len(sessions) == 0 {
		return nil
	}
	return sessions[len(sessions)-1]
}

// Begin starts a Session, which passes faults to report.
func Begin(report func(*Fault)) *Session {
	s := &Session{report, map[*Pool]int{}}
	mu.Lock()
	sessions = append(sessions, s)
	active.Add(1)
	mu.Unlock()
	Pools.Seal()
	return s
}

// settle notes that p has one value back, and reports whether s was owed one.
func (s *Session) settle(p *Pool) bool {
	if s.owed[p] == 0 {
		return false
	}
	s.owed[p]--
	return true
}

// trade takes a value that p never lent in place of one that it did: a slice that
// grew into another array, say.
func trade(p *Pool) {
	for _, s := range slices.Backward(sessions) {
		if s.settle(p) {
			return
		}
	}
}

// Leaks returns a Fault for each pool that has not had back what s saw it lend.
func (s *Session) Leaks() (faults []*Fault) {
	mu.Lock()
	defer mu.Unlock()
	gets := map[*Pool][]trace{}
	for _, lent := range inUse {
		if lent.session == s {
			gets[lent.pool] = append(gets[lent.pool], lent.get)
		}
	}
	for pool, traces := range gets {
		if missing := s.owed[pool]; missing > 0 {
			faults = append(faults, neverPut(pool, missing, traces))
		}
	}
	slices.SortFunc(faults, func(a, b *Fault) int { return strings.Compare(a.text, b.text) })
	return faults
}

func neverPut(pool *Pool, missing int, gets []trace) *Fault {
	text := fmt.Sprintf("repool: never-put: %s: %d taken and not put back", pool.Label, missing)
	if missing < len(gets) {
		text += fmt.Sprintf(", from among these %d (the rest came back as other values)", len(gets))
	}
	places := map[string]bool{}
	for _, get := range gets {
		places[get.format("Get")] = true
	}
	return &Fault{text + "\n" + strings.Join(slices.Sorted(maps.Keys(places)), "")}
}

// End verifies every idle value, reports the leaks, and ends s.
func (s *Session) End() {
	Pools.Verify()
	for _, leak := range s.Leaks() {
		s.report(leak)
	}
	mu.Lock()
	defer mu.Unlock()
	sessions = slices.DeleteFunc(sessions, func(other *Session) bool { return other == s })
	explainRaces()
	if !always && len(sessions) == 0 {
		for _, r := range idle {
			r.acquire()
		}
		idle = nil // unchecked Gets will take these values
	}
	active.Add(-1) // whoever sees this is ordered after those
	for address, lent := range inUse {
		if lent.session == s {
			takeBack(address)
		}
	}
}
