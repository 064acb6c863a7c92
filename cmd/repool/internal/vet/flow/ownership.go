package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// released returns the release that gave n's memory away, or nil.
func (n *node) released() *release {
	for ; n != nil; n = n.parent {
		if n.put != nil {
			return n.put
		}
	}
	return nil
}

// touch notes that n's memory is read or written.
func (m *machine) touch(n *node) {
	if r := n.released(); r != nil && !r.value.misused {
		m.edit(r.value).misused = true
		m.Faults = append(m.Faults, Fault{Act: Used, Pos: m.pos, Put: r.Put})
	}
	if whole := n.whole(); whole.origin == input && whole.source != nil && !whole.vague && len(m.entered) < maxListed && !slices.Contains(m.entered, whole) {
		m.entered = append(m.entered, whole)
	}
}

// A handoff is memory that another goroutine has been given.
type handoff struct {
	act  Act
	pos  token.Pos
	node *node
}

func (m *machine) hand(act Act, n *node) {
	for held := range m.reach(n) {
		if r := held.released(); r != nil {
			m.escape(Fault{Act: act, Pos: m.pos}, r)
		} else if held != m.zero && held.constant == nil {
			m.handoffs = append(m.handoffs, handoff{act, m.pos, held})
		}
	}
}

func (m *machine) send(ch, value ssa.Value) {
	m.touch(m.eval(ch))
	m.hand(Sent, m.eval(value))
}

// receive reports whether the path goes on after a receive from ch.
func (m *machine) receive(ch ssa.Value) bool {
	m.touch(m.eval(ch))
	if isDeadline(ch) {
		return !m.spawned
	}
	return m.wait()
}

// isDeadline reports whether ch is a timer's or a context's. Such a channel
// says that the wait is over, but not that the other goroutine is.
func isDeadline(ch ssa.Value) bool {
	if call, ok := ch.(*ssa.Call); ok {
		if fn := pools.Callee(&call.Call); fn != nil && fn.FullName() == "(context.Context).Done" {
			return true
		}
	}
	t, ok := ch.Type().Underlying().(*types.Chan)
	return ok && t.Elem().String() == "time.Time"
}

// wait assumes that whoever was handed memory is done with it. It reports
// whether the path goes on: a goroutine that waits cannot be run at once.
func (m *machine) wait() bool {
	m.settled, m.waited = len(m.handoffs), true
	return !m.spawned
}

// isHanded reports whether n is a variable that another goroutine was given.
// To lock such a mutex is to coordinate with that goroutine.
func (m *machine) isHanded(n *node) bool {
	return slices.ContainsFunc(m.handoffs[m.settled:], func(h handoff) bool { return h.node == n })
}

func (m *machine) checkHandoffs(r *release) {
	m.fuel -= len(m.handoffs) - m.settled
	for _, h := range m.handoffs[m.settled:] {
		if h.node.released() == r {
			m.escape(Fault{Act: h.act, Pos: h.pos}, r)
		}
	}
}

// checkExit looks for pooled memory that outlives the function.
func (m *machine) checkExit(results []*node) {
	if len(m.releases) == 0 {
		return
	}
	for i, result := range results {
		for held := range m.reach(result) {
			m.escape(Fault{Act: Returned, Pos: m.pos, Result: i}, held.released())
		}
	}
	m.fuel -= len(m.stores)
	for _, v := range m.stores {
		if !v.storedAt.IsValid() || v.isScratch() || v.isOutOfReach() {
			continue
		}
		for held := range m.reach(v.content) {
			if r := held.released(); r != nil && !held.foundIn(v) && (!v.indirect || v.step == element || held != r.value || held.step == view) {
				m.escape(Fault{Act: Stored, Pos: v.storedAt}, r)
			}
		}
	}
}

func (m *machine) escape(f Fault, r *release) {
	if r != nil {
		f.Put, f.AfterUse = r.Put, r.value.misused
		m.Faults = append(m.Faults, f)
	}
}

// isScratch reports whether the variable v is where the function kept a pooled
// value while it worked with it. Leaving that behind is untidy, but the next
// call will overwrite it.
func (v *node) isScratch() bool {
	r := v.content.released()
	return r != nil && v.reread && v.step != element && r.value == v.content.backing()
}

// isScratchField is isScratch for a field of an object that is no wrapper
// around the value.
func (v *node) isScratchField() bool {
	return v.parent != nil && !strings.HasPrefix(v.step, "#") && v.isScratch() && !slices.Contains(v.whole().wraps, v.content.backing())
}

// isOutOfReach reports whether the way from the caller to v has been cut, or
// leads through something that was Put.
func (v *node) isOutOfReach() bool {
	for ; v != nil; v = v.above() {
		if v.put != nil || v.source != nil && v.source.storedAt.IsValid() && v.source.content.whole() != v {
			return true
		}
	}
	return false
}

// foundIn reports whether n is what v held on entry, or a part of that.
func (n *node) foundIn(v *node) bool { return n.whole().source == v }
