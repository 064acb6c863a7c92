package flow

import (
	"go/constant"
	"go/token"
)

// An operation is a pure function of nodes. Doing it twice gives the same
// node, which is how a path keeps to a condition that it has met before.
type operation struct {
	op   token.Token
	x, y *node
}

// Operations that have no token of their own.
const (
	lenOp token.Token = -1 - iota
	capOp
	typeOp // the dynamic type of an interface
)

func (m *machine) memo(op operation, create func() *node) *node {
	n := m.memos[op]
	if n == nil {
		n = create()
		m.memos[op] = n
	}
	return n
}

func (m *machine) literal(c constant.Value) *node {
	if c == nil {
		return m.zero
	}
	key := c.ExactString()
	if key == "0" || key == "false" || key == `""` {
		return m.zero
	}
	n := m.constants[key]
	if n == nil {
		n = &node{constant: c, state: state{truth: nonzero}}
		m.constants[key] = n
	}
	return n
}

func (m *machine) integer(i int) *node  { return m.literal(constant.MakeInt64(int64(i))) }
func (m *machine) boolean(b bool) *node { return m.literal(constant.MakeBool(b)) }

func not(n *node) *node { return &node{negates: n, sizing: n.sizing} }

// positive returns the condition n without its negations.
func (n *node) positive() *node {
	for n.negates != nil {
		n = n.negates
	}
	return n
}

func (m *machine) binary(op token.Token, x, y *node) *node {
	switch op {
	case token.NEQ:
		return not(m.binary(token.EQL, x, y))
	case token.GEQ:
		return not(m.binary(token.LSS, x, y))
	case token.LEQ:
		return not(m.binary(token.LSS, y, x))
	case token.GTR:
		return m.binary(token.LSS, y, x)
	}
	if op == token.EQL || op == token.LSS {
		if decided := m.compare(op, x.known(), y.known()); decided != nil {
			return decided
		}
	}
	if op == token.QUO && isInteger(x) && isInteger(y) {
		return m.literal(constant.BinaryOp(x.constant, token.QUO_ASSIGN, y.constant)) // as in status/100
	}
	one := m.integer(1)
	if op == token.ADD && y == one && x == m.integer(-1) {
		return m.zero // a range's first index; folding later ones would keep paths in the loop
	}
	return m.memo(operation{op, x, y}, func() *node {
		n := &node{of: operation{op, x, y}, sizing: x.sizing || y.sizing}
		if op == token.ADD && y == one && (x.natural || x == m.zero) {
			n.natural, n.truth = true, nonzero
		}
		return n
	})
}

func isInteger(n *node) bool { return n.constant != nil && n.constant.Kind() == constant.Int }

// known returns the constant that n is known to be, or n.
func (n *node) known() *node {
	if n.equals != nil {
		return n.equals
	}
	return n
}

// compare returns x op y in terms of what is known already, or nil.
func (m *machine) compare(op token.Token, x, y *node) *node {
	switch {
	case x == y:
		return m.boolean(op == token.EQL)
	case x.constant != nil && y.constant != nil && x.constant.Kind() == y.constant.Kind() && (op == token.EQL || x.constant.Kind() == constant.Int):
		return m.boolean(constant.Compare(x.constant, op, y.constant))
	case op == token.EQL && x == m.zero && y.of.op == token.SUB:
		return nil // see assumeEqual
	case op == token.EQL && y == m.zero:
		return not(x)
	case op == token.EQL && x == m.zero:
		return not(y)
	case op == token.EQL && (m.truth(x) == zero && m.truth(y) == nonzero || m.truth(x) == nonzero && m.truth(y) == zero):
		return m.zero
	case op == token.LSS && x == m.zero && y.natural:
		return not(not(y))
	case op == token.LSS && x.natural && y == m.integer(1):
		return not(x)
	case op == token.LSS && x == m.zero && isInteger(y):
		return m.boolean(constant.Sign(y.constant) > 0)
	}
	return nil
}

func (t truth) opposite() truth {
	if t == undecided {
		return t
	}
	return truthOf(t == zero)
}

func (m *machine) truth(n *node) truth {
	if n.negates != nil {
		return m.truth(n.negates).opposite()
	}
	return n.truth
}

func (m *machine) assume(n *node, t truth) {
	if n.negates != nil {
		m.assume(n.negates, t.opposite())
		return
	}
	if n.truth != undecided {
		return
	}
	s := m.edit(n)
	s.truth, s.assumed = t, n.origin != built
	if n.origin == input && !n.vague && n.step != view {
		m.assumed = append(m.assumed, n)
	}
	if n.of.op == token.EQL && t == nonzero {
		m.assumeEqual(n.of.x, n.of.y)
	}
	if n.of.op == token.LSS && t == nonzero && n.of.x.capacityOf() != nil && n.of.y.constant == nil && n.of.y.of.op != capOp {
		m.edit(n.of.x.capacityOf().backing()).noRoom = true
	}
}

func (m *machine) assumeEqual(x, y *node) {
	if x.of.op == lenOp && y.of.op == capOp && x.of.x == y.of.x || x.of.op == capOp && y.of.op == lenOp && x.of.x == y.of.x {
		m.edit(x.of.x.backing()).noRoom = true
	}
	if m.truth(y) == nonzero {
		m.assume(x, nonzero)
	}
	if y.constant != nil && x != m.zero {
		m.edit(x).equals = y
	}
	// After i == n-1, a loop while i < n ends.
	if one := m.integer(1); y.of.op == token.SUB && y.of.y == one {
		m.assume(m.binary(token.LSS, m.binary(token.ADD, x, one), y.of.x), zero)
	}
}
