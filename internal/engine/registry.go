//go:build go1.26

package engine

import (
	"math"
	"sync"

	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/cache"
	"github.com/repool-go/repool/internal/list"
)

var registry = struct {
	mu    sync.Mutex
	names map[string]*named
}{names: map[string]*named{}}

// named are the engines of one name.
type named struct {
	live      list.List[handle]
	collected cache.Counts // the final counts of the rest
}

// A Name is the engines of one name, at one moment.
type Name struct {
	Name      string
	Live      []*cache.Group
	Collected cache.Counts

	// The limits that hold for the live engines taken together.
	MaxIdle int
	Budget  *budget.Budget
}

// Names lists every name that an engine has had, in no order.
func Names() []Name {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	all := make([]Name, 0, len(registry.names))
	for name, n := range registry.names {
		entry := Name{Name: name, Collected: n.collected}
		for _, h := range n.live.Members() {
			entry.add(h)
		}
		all = append(all, entry)
	}
	return all
}

func (n *Name) add(h *handle) {
	if n.Live == nil {
		n.MaxIdle, n.Budget = h.maxIdle, h.budget
	} else if n.MaxIdle == 0 || h.maxIdle == 0 {
		n.MaxIdle = 0
	} else {
		n.MaxIdle += min(h.maxIdle, math.MaxInt-n.MaxIdle)
	}
	if h.budget != n.Budget {
		n.Budget = nil
	}
	n.Live = append(n.Live, &h.caches)
}

func register(h *handle) {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	n := registry.names[h.name]
	if n == nil {
		n = new(named)
		registry.names[h.name] = n
	}
	n.live.Add(&h.inRegistry, h)
}

func unregister(h *handle) {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	n := registry.names[h.name]
	n.live.Remove(&h.inRegistry)
	h.caches.AddTo(&n.collected)
}
