package repool

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/repool-go/repool/internal/roster"
)

var registry struct {
	mu    sync.Mutex // taken before a ledger's
	names map[string]*namesakes
}

// namesakes are the pools of one name.
type namesakes struct {
	live      roster.Roster[books]
	collected Stats // the final counts of the rest
}

// All returns the Stats of every named pool that has been used, sorted by name.
//
// Pools of one name are summed. Their MaxIdle is the sum of their limits, or 0 if
// one has none. The counts of a collected pool stay in the sum, so a name is
// never forgotten: use few.
func All() []Stats {
	type entry struct {
		collected Stats
		live      []*books
	}
	registry.mu.Lock()
	entries := make([]entry, 0, len(registry.names))
	for _, n := range registry.names {
		entries = append(entries, entry{n.collected, n.live.Members()})
	}
	registry.mu.Unlock()

	all := make([]Stats, len(entries))
	for i, e := range entries {
		e.collected.MaxIdle, e.collected.Budget = jointLimits(e.live)
		all[i] = e.collected.with(e.live...)
	}
	slices.SortFunc(all, func(a, b Stats) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// jointLimits returns the limits that hold for pools taken together.
func jointLimits(pools []*books) (maxIdle int, budget *Budget) {
	for i, b := range pools {
		if i == 0 {
			maxIdle, budget = b.maxIdle, b.budget
			continue
		}
		if maxIdle == 0 || b.maxIdle == 0 {
			maxIdle = 0
		} else {
			maxIdle += min(b.maxIdle, math.MaxInt-maxIdle)
		}
		if b.budget != budget {
			budget = nil
		}
	}
	return maxIdle, budget
}

func register(b *books) {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	n := registry.names[b.name]
	if n == nil {
		if registry.names == nil {
			registry.names = make(map[string]*namesakes)
		}
		n = &namesakes{collected: Stats{Name: b.name}}
		registry.names[b.name] = n
	}
	n.live.Add(&b.inRegistry, b)
}

func unregister(b *books) {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	n := registry.names[b.name]
	n.live.Remove(&b.inRegistry)
	b.addTo(&n.collected)
}
