package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// byContract explores c as package contract describes it, and reports whether it did.
func (m *machine) byContract(c call, next func(*node)) bool {
	if c.callee == nil || c.callee.Pkg() == m.pass.Pkg && !c.instr.Common().IsInvoke() {
		return false
	}
	terms := m.termsOf(c.callee)
	if terms.replaces != "" {
		m.edit(viewOf(c.args[0], terms.replaces)).putDoubt = mayBeReplaced
	}
	if terms.Effect == contract.ReadsBody {
		body := m.load(c.args[terms.Arg].member("Body"))
		m.touchWrapped(body)
		m.finishBody(body)
	}
	switch {
	case terms.Effect == contract.Keeps:
		m.passArguments(c, nil)
		next(m.firstResult(c, m.keeper(c.args[terms.Arg], terms.Field)))
	case terms.Effect == contract.Appends:
		m.passArguments(c, nil)
		next(m.firstResult(c, m.grow(c.args[terms.Arg])))
	case terms.isView:
		m.touch(c.args[0])
		next(viewOf(c.args[0], c.callee.Name()).reslice())
	case terms.responds && !c.args[1].hasClose:
		m.passArguments(c, nil)
		m.hand(Responded, c.args[1], "")
		next(new(node))
	case terms.Effect == contract.SendsRequest || terms.Effect == contract.SendsBody:
		return m.sendRequest(c, terms.Row, next)
	default:
		return false
	}
	return true
}

// viewOf returns the part of n that a method returns.
func viewOf(n *node, method string) *node { return n.backing().member(method + methodMark) }

// terms are what package contract says of one function.
type terms struct {
	contract.Row
	replaces string
	isView   bool
	responds bool
}

func (r *Result) termsOf(fn *types.Func) terms {
	t, known := r.terms[fn]
	if known {
		return t
	}
	t.Row, t.replaces, t.responds = contract.Of(fn), contract.Replaces[fn.FullName()], slices.Contains(contract.Responds, fn.FullName())
	if t.isView = slices.Contains(contract.ViewsOf(fn), fn.Name()); t.isView && r.copiesStrings(fn.Pkg()) {
		t.isView = source.IsKind[*types.Pointer](fn.Signature().Results().At(0).Type())
	}
	r.terms[fn] = t
	return t
}

// copiesStrings reports whether this package tells a framework to hand out copies.
func (r *Result) copiesStrings(framework *types.Package) bool {
	for addr := range pools.Instrs[*ssa.FieldAddr](r.inv.Funcs...) {
		if f := pools.FieldOf(addr); f != nil && f.Pkg() == framework && f.Name() == contract.Immutable {
			return true
		}
	}
	return false
}

func (m *machine) firstResult(c call, first *node) *node {
	results := unknowns(c.instr.Common().Signature().Results().Len())
	results[0] = first
	return m.tuple(results)
}

// keeper returns a new object that uses kept, in the named field or as a whole.
func (m *machine) keeper(kept *node, field string) *node {
	user := m.zero
	if kept != m.zero {
		user = fresh(built)
		user.wraps = append(slices.Clone(kept.wraps), kept.backing())
		user.isBody, user.hasClose = field == "Body", kept.hasClose
		m.store(user.slot(0), kept)
	}
	if field == "" {
		return user
	}
	holder := &node{origin: built}
	m.store(holder.member(field), user)
	return holder
}

// finishBodies notes that a body which c closes, or reads to its end, has no more
// use for what it read from.
func (m *machine) finishBodies(c call) {
	if c.isMethod("Close", "ReadFrom") || c.is("io", "ReadAll") || c.is("io", "Copy") {
		for _, arg := range c.args {
			m.finishBody(arg)
		}
	}
}

func (m *machine) finishBody(n *node) {
	if n.isBody {
		m.store(n.slot(0), m.zero)
	}
}

// The statuses that stand for a server which has read all of a request's body, and for
// one which answered before that.
const acceptedStatus, refusedStatus = 200, 413

// sendRequest explores a request that fails, one that is accepted and one that is refused,
// if its body may be pooled. A body with a Close of its own can tell when the transport is done.
func (m *machine) sendRequest(c call, send contract.Row, next func(*node)) bool {
	body := c.args[send.Arg]
	if send.Effect == contract.SendsRequest {
		body = m.load(body.member("Body"))
	}
	if body.hasClose || !m.mayBePooled(body) {
		return false
	}
	m.passArguments(c, nil)
	m.fork(0, func() {
		m.hand(Requested, body, "")
		next(m.tuple([]*node{m.zero, fresh(unknown)}))
	})
	for _, status := range []int{acceptedStatus, refusedStatus} {
		m.fork(status, func() {
			response, first := fresh(unknown), len(m.handoffs)
			m.store(response.member("StatusCode"), m.integer(status))
			m.hand(Requested, body, "")
			for i := first; i < len(m.handoffs); i++ {
				m.handoffs[i].response, m.handoffs[i].refused = response, status == refusedStatus
			}
			next(m.tuple([]*node{response, m.zero}))
		})
	}
	return true
}

// noteCloser marks n, which has type t, if that has a Close method.
func noteCloser(n *node, t types.Type) {
	if n.origin == local || n.origin == built || n.origin == taken {
		method, _, _ := types.LookupFieldOrMethod(t, false, nil, "Close")
		n.hasClose = n.hasClose || method != nil
	}
}
