package flow

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A handoff is memory that another goroutine has been given.
type handoff struct {
	act      Act
	pos      token.Pos
	node     *node
	when     moment
	doubt    Doubt
	response *node // for a request that was answered: the handoff ends when this is closed,
	refused  bool  // unless the server did not wait for the body
}

// isAnswer reports whether n is the response to a request that was refused, or its status.
func (h handoff) isAnswer(n *node) bool {
	return n == h.response || n == h.response.member("StatusCode").content
}

// isBody reports whether the act gives memory to a library, for an HTTP message.
func (a Act) isBody() bool { return a == Requested || a == Responded }

func (m *machine) hand(act Act, n *node, doubt Doubt) {
	defer m.record(handed, n)
	for held := range m.reach(n) {
		if held.released() != nil {
			m.escape(Fault{Act: act, Pos: m.pos, Doubt: doubt}, held, m.now())
		} else if held != m.zero && held.constant == nil {
			m.handoffs = append(m.handoffs, handoff{act: act, pos: m.pos, node: held, when: m.now(), doubt: doubt})
		}
	}
}

func (m *machine) send(ch, value ssa.Value) {
	m.touch(m.eval(ch))
	m.hand(Sent, m.eval(value), "")
	m.blocked = m.spawned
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
	m.record(waited, nil)
	return !m.spawned
}

// isHanded reports whether n is a variable that another goroutine was given.
// To lock such a mutex is to coordinate with that goroutine.
func (m *machine) isHanded(n *node) bool {
	return slices.ContainsFunc(m.handoffs[m.settled:], func(h handoff) bool { return h.node == n })
}

func (m *machine) checkHandoffs(r *release) {
	m.stepsLeft -= len(m.handoffs) - m.settled
	for _, h := range m.handoffs[m.settled:] {
		if h.node.released() != r || h.act == Responded && r.Framework != "" { // a framework answers before it reuses a context
			continue
		}
		if h.response != nil && !h.refused && m.since(h.when.index, passed, func(arg *node) bool { return arg.root() == h.response }) != nil {
			continue
		}
		m.escape(Fault{Act: h.act, Pos: h.pos, Doubt: cmp.Or(h.doubt, m.doubtHandoff(h))}, h.node, h.when)
	}
}

// spawn explores a go statement on two schedules: the goroutine runs after
// everything else, or, if it can without waiting, at once.
func (m *machine) spawn(c call, next func()) {
	m.fork(0, func() {
		m.pos = c.instr.Pos()
		for _, arg := range c.args {
			m.hand(Spawned, arg, "")
		}
		if c.fn != nil {
			m.hand(Spawned, c.fn, "")
			m.runElsewhere(c.fn)
		}
		next()
	})
	m.fork(1, func() {
		outer, releases := m.spawned, len(m.releases)
		m.spawned, m.blocked = true, false
		m.call(c, func(*node) {
			if m.spawned = outer; len(m.releases) > releases {
				next()
			}
		})
	})
}
