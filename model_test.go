//go:build go1.26

package repool

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/shelf"
)

// A model is a pool as the documents describe it: on one processor, one stack.
type model struct {
	counts
	idle    []idleItem // coldest first
	maxIdle int
	limit   int64 // -1: no Budget
	sized   bool
	period  int
	evicted []*item
}

type idleItem struct {
	v            *item
	size, period int
}

const tooLarge = 1 << 20 // Keep turns this size away

func (m *model) get(orMake bool) *item {
	m.Gets++
	if m.Idle == 0 {
		m.Misses++
		if orMake {
			m.Made++
		}
		return nil
	}
	top := m.idle[m.Idle-1]
	m.idle = m.idle[:m.Idle-1]
	m.Idle--
	m.IdleBytes -= int64(top.size)
	return top.v
}

func (m *model) put(v *item, keep bool) {
	m.Puts++
	size := 0
	if m.sized {
		size = v.size
	}
	switch {
	case keep && v.size == tooLarge:
		m.Rejected++
	case m.maxIdle > 0 && m.Idle == m.maxIdle, m.limit == 0, m.limit > 0 && m.IdleBytes+int64(size) > m.limit:
		m.Dropped++
	default:
		m.idle = append(m.idle, idleItem{v, size, m.period})
		m.Idle++
		m.IdleBytes += int64(size)
		return
	}
	m.evicted = append(m.evicted, v)
}

func (m *model) evictWhile(condition func(idleItem) bool) {
	for m.Idle > 0 && condition(m.idle[0]) {
		m.evicted = append(m.evicted, m.idle[0].v)
		m.Evicted++
		m.Idle--
		m.IdleBytes -= int64(m.idle[0].size)
		m.idle = m.idle[1:]
	}
}

func TestAgainstModel(t *testing.T) {
	proctest.SetProcs(t, 1)
	eager(t)
	for seed := range uint64(64) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { replay(t, seed) })
	}
}

func replay(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	var evicted []*item
	m := &model{limit: -1}
	p := &Pool[*item]{New: newItem, Evict: func(v *item) { evicted = append(evicted, v) }, IdleTimeout: driven}
	if seed&16 != 0 { // with a limit, only a pool without Evict has private stacks
		p.Evict = nil
	}
	if seed&1 != 0 {
		p.Keep = func(v *item) bool { return v.size != tooLarge }
	}
	if seed&2 != 0 {
		m.maxIdle = 1 << random.IntN(10)
		p.MaxIdle = m.maxIdle
	}
	if m.sized = seed&12 != 0 && seed&12 != 12; m.sized {
		p.Size = itemSize
	}
	if seed&12 == 8 {
		m.limit = 500_000
		p.Budget = NewBudget(m.limit)
	}
	watch(t, p)

	var held []*item
	receive := func(got, want *item) {
		if want != nil && got != want || want == nil && got.uses != 0 {
			t.Fatalf("got %p, want %p", got, want)
		}
		got.uses++
		held = append(held, got)
	}
	giveUp := func() *item {
		if len(held) == 0 {
			held = append(held, &item{uses: 1})
		}
		v := held[len(held)-1]
		held = held[:len(held)-1]
		v.size = []int{0, 1, 100, 100, 5000, 5000, 200_000, tooLarge}[random.IntN(8)]
		m.put(v, p.Keep != nil)
		return v
	}
	for range 200 {
		n := 1 + random.IntN(1<<random.IntN(10))
		switch op := random.IntN(40); {
		case op < 8:
			for range n {
				receive(p.Get(), m.get(true))
			}
		case op < 16:
			for range n {
				p.Put(giveUp())
			}
		case op < 19:
			for range 4 * n { // long enough to make the stack private
				receive(p.Get(), m.get(true))
				p.Put(giveUp())
			}
		case op < 21:
			v, ok := p.TryGet()
			if want := m.get(false); v != want || ok != (want != nil) {
				t.Fatalf("TryGet() = %p, %v; want %p", v, ok, want)
			}
		case op < 25:
			got, want := make([]*item, n), map[*item]bool{}
			p.GetMany(got)
			for range n {
				want[m.get(true)] = true
			}
			for _, v := range got {
				if want[v] {
					delete(want, v)
					receive(v, v)
				} else {
					receive(v, nil)
				}
			}
			if delete(want, nil); len(want) > 0 {
				t.Fatalf("GetMany passed over %d idle values", len(want))
			}
		case op < 29:
			batch := make([]*item, n)
			for i := range batch {
				if op != 28 || i%7 != 3 {
					batch[i] = giveUp()
				}
			}
			if p.PutMany(batch); slices.ContainsFunc(batch, func(v *item) bool { return v != nil }) {
				t.Fatal("PutMany left a value in src")
			}
		case op < 37:
			tick(1)
			m.period++
			m.evictWhile(func(v idleItem) bool { return m.period-v.period > shelf.Periods })
		case op == 37:
			forgetReached(p)
			p.Clear()
			m.evictWhile(func(idleItem) bool { return true })
		case op == 38 && p.Budget != nil:
			m.limit = max(random.Int64N(2_000_000)-200_000, 0)
			p.Budget.SetLimit(m.limit)
			m.evictWhile(func(idleItem) bool { return m.IdleBytes > m.limit || m.limit == 0 })
		case op == 39:
			runtime.GC()
			forgetReached(p)
		}
		wantCounts(t, p.Stats(), m.counts)
		if p.Budget != nil && p.Budget.Used() != m.IdleBytes {
			t.Fatalf("Used() = %d, want %d", p.Budget.Used(), m.IdleBytes)
		}
		if p.Evict != nil && !slices.Equal(evicted, m.evicted) {
			t.Fatalf("Evict saw %d values, not the model's %d", len(evicted), len(m.evicted))
		}
		evicted, m.evicted = nil, nil
	}
	p.Clear()
}
