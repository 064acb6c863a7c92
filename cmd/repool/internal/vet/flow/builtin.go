package flow

import (
	"go/types"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// builtin carries out a call of a built-in function and returns its result.
func (m *machine) builtin(name string, c call) *node {
	switch name {
	case "len", "cap":
		if source.IsKind[*types.Map](c.operands[0].Type()) {
			m.touch(c.args[0])
		} else if name == "len" && c.args[0].empty {
			return m.zero
		}
		size := operation{op: lenOp, x: c.args[0]}
		if name == "cap" {
			size.op = capOp
		}
		return m.memo(size, func() *node { return &node{of: size, sizing: true, natural: true} })
	case "min", "max":
		return &node{sizing: c.args[0].sizing || c.args[len(c.args)-1].sizing}
	case "recover":
		return m.zero // only paths that do not panic are explored
	case "String", "StringData", "Slice", "SliceData", "Add": // of package unsafe
		return c.args[0].reslice()
	case "delete":
		m.touch(c.args[0])
		m.forget(m.element(c.args[0], c.args[1]))
		m.forget(m.keyOf(c.args[0], c.args[1]))
		return new(node)
	case "ssa:wrapnilchk":
		return c.args[0]
	}
	for _, arg := range c.args {
		m.touch(arg)
	}
	switch name {
	case "append":
		return m.append(c.args[0], c.args[1], c.operands[0].Type())
	case "copy":
		m.forgetElements(c.args[0], false)
	case "clear":
		m.forgetElements(c.args[0], false)
		m.clobber(c.args[0])
		if source.IsKind[*types.Map](c.operands[0].Type()) {
			m.setDirtiness(c.args[0], clean)
		}
	}
	return new(node)
}

func (m *machine) append(dst, src *node, t types.Type) *node {
	m.consume(dst)
	grown := m.grow(dst)
	if s, ok := t.Underlying().(*types.Slice); ok && !pools.IsBytes(s) {
		for v := range m.inside(src) {
			if v.storedAt.IsValid() {
				m.store(grown.someElement(), v.content)
			}
		}
	}
	return grown
}

// grow returns dst with more elements: in the same memory, unless there is no room.
func (m *machine) grow(dst *node) *node {
	if dst == m.zero || dst.full || dst.backing().noRoom {
		return fresh(local)
	}
	// One view serves for a chain of appends, which keeps nodes shallow.
	grown := dst.backing().reslice()
	grown.shifted, grown.grownAt, grown.doubt = true, len(m.history)+1, dst.viewDoubt()
	return grown
}

// viewDoubt returns the doubt that n is a view of its backing.
func (n *node) viewDoubt() Doubt {
	for ; n.step == view; n = n.parent {
		if n.doubt != "" {
			return n.doubt
		}
	}
	return ""
}
