//go:build go1.26

// Package clock tells pools when to let values go: at the end of each period of
// ageing, and after each collection near the memory limit.
//
// It knows only the pools that are awake: those that may hold values. When there
// are none, it has no timer running and does not watch the collector. A pool that
// does not age stays awake until it is collected.
package clock

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/repool-go/repool/internal/list"
	"github.com/repool-go/repool/internal/proc"
)

// A Pool is what the clock drives. Neither method may block for long.
type Pool interface {
	Age()  // a period has ended
	Shed() // a collection has ended near the memory limit
}

// A Finder leads to a Pool, and does not keep it alive.
type Finder interface {
	Pool() Pool // nil once that is collected
}

// A Member is a pool's place with the clock.
type Member struct {
	Period time.Duration // 0: it does not age
	Finder

	awake atomic.Bool // written under mu
	link  list.Link[Member]
}

// A group is the members of one period that are awake. They share a timer.
type group struct {
	period  time.Duration
	members list.List[Member]
	timer   *time.Timer
}

var (
	mu     sync.Mutex // guards the groups and the watch on the collector
	groups = map[time.Duration]*group{}
)

// Awake reports whether the clock drives m.
func (m *Member) Awake() bool { return m.awake.Load() }

// Wake has the clock drive m.
func (m *Member) Wake() {
	mu.Lock()
	defer mu.Unlock()
	if m.awake.Swap(true) {
		return
	}
	g := groups[m.Period]
	if g == nil {
		g = &group{period: m.Period}
		groups[m.Period] = g
	}
	g.members.Add(&m.link, m)
	watchCollector()
	if !InBubble() { // if it is, the next collection starts them
		g.start()
		startPolling()
	}
}

// Sleep undoes Wake.
func (m *Member) Sleep() {
	mu.Lock()
	defer mu.Unlock()
	if !m.awake.Swap(false) {
		return
	}
	g := groups[m.Period]
	g.members.Remove(&m.link)
	if g.members.Len() == 0 {
		delete(groups, m.Period)
		if g.timer != nil {
			g.timer.Stop()
		}
	}
}

var epoch = time.Now()

// Now returns the time since the program began. It costs half as much as time.Now.
func Now() time.Duration { return time.Since(epoch) }

// InBubble reports whether the caller runs under testing/synctest, where a timer
// would take the fake clock. Only there does time.Now lack a monotonic reading.
func InBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal ignores the very reading that is looked for
}

// start sets the group's timer. The caller holds mu, outside any bubble.
func (g *group) start() {
	if g.timer == nil && g.period > 0 {
		g.timer = time.AfterFunc(g.period, g.tick)
	}
}

// tick ends a period. The next begins only afterwards, so none is ever short.
func (g *group) tick() {
	mu.Lock()
	members := g.members.Members()
	mu.Unlock()

	drive(members, Pool.Age)

	mu.Lock()
	defer mu.Unlock()
	if g.members.Len() > 0 {
		g.timer.Reset(g.period)
	}
}

// Each calls f for every pool that may hold values.
func Each(f func(Pool)) {
	var members []*Member
	mu.Lock()
	for _, g := range groups {
		members = append(members, g.members.Members()...)
	}
	mu.Unlock()
	drive(members, f)
}

func drive(members []*Member, f func(Pool)) {
	proc.Poll() // stacks that were revoked the last time may now be closed
	for _, m := range members {
		if p := m.Pool(); p != nil {
			f(p)
		}
	}
	proc.Poll() // and the next collection counts for those revoked just now
}
