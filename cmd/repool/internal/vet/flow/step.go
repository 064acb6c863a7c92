package flow

import (
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func (m *machine) eval(v ssa.Value) *node {
	if n := m.values[v]; n != nil {
		return n
	}
	n := new(node)
	switch v := v.(type) {
	case *ssa.Const:
		n = m.literal(v.Value)
	case *ssa.Global:
		n = m.global(globalRoot + strings.ReplaceAll(v.String(), "/", "|"))
	case *ssa.Function:
		n = fresh(unknown)
		n.closure = v
	}
	m.values[v] = n
	return n
}

func (m *machine) evalAll(values []ssa.Value) []*node {
	nodes := make([]*node, len(values))
	for i, v := range values {
		nodes[i] = m.eval(v)
	}
	return nodes
}

func (m *machine) global(name string) *node {
	if m.globals[name] == nil {
		m.globals[name] = &node{origin: global, step: name, state: state{truth: nonzero}}
	}
	return m.globals[name]
}

// tuple returns the value of a call that has these results.
func (m *machine) tuple(results []*node) *node {
	if len(results) == 1 {
		return results[0]
	}
	t := new(node)
	for i, result := range results {
		m.store(t.slot(i), result)
	}
	return t
}

// step carries out an instruction that does not fork, and reports whether the
// path goes on.
func (m *machine) step(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		addr := m.eval(instr.Addr)
		m.touch(addr)
		m.storeValue(addr, m.eval(instr.Val), instr.Val.Type())
	case *ssa.MapUpdate:
		table := m.eval(instr.Map)
		m.touch(table)
		m.store(m.element(table, m.eval(instr.Key)), m.eval(instr.Value))
		m.store(m.keyOf(table, m.eval(instr.Key)), m.eval(instr.Key))
		m.markDirty(table)
	case *ssa.Send:
		m.send(instr.Chan, instr.X)
	case *ssa.Defer:
		m.postpone(instr)
	case ssa.Value:
		if recv, ok := instr.(*ssa.UnOp); ok && recv.Op == token.ARROW && !m.receive(recv.X) {
			return false
		}
		n := m.compute(instr)
		if n == nil {
			n = new(node)
		}
		m.bind(instr, n)
	}
	return true
}

// keyOf returns the variable in which a map keeps a key.
func (m *machine) keyOf(table, key *node) *node {
	return m.memo(operation{token.MAP, table, key}, table.someElement)
}

// compute returns the value of v, or nil if nothing is known of it.
func (m *machine) compute(v ssa.Value) *node {
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		return fresh(local)
	case *ssa.MakeClosure:
		closure := fresh(local)
		closure.closure = v.Fn.(*ssa.Function)
		for i, captured := range v.Bindings {
			m.store(closure.slot(i), m.eval(captured))
		}
		return closure
	case *ssa.FieldAddr:
		if f := pools.FieldOf(v); f != nil {
			return m.field(m.eval(v.X), f)
		}
	case *ssa.Field:
		if s, ok := v.X.Type().Underlying().(*types.Struct); ok {
			return m.loadValue(m.field(m.eval(v.X), s.Field(v.Field)), v.Type())
		}
	case *ssa.IndexAddr:
		return m.element(m.eval(v.X), m.eval(v.Index))
	case *ssa.Index:
		m.touch(m.eval(v.X))
	case *ssa.Lookup:
		table := m.eval(v.X)
		m.touch(table)
		m.consume(table)
	case *ssa.Range:
		m.touch(m.eval(v.X))
		if onlyDeletes(v) {
			m.setDirtiness(m.eval(v.X), clean)
		} else {
			m.consume(m.eval(v.X))
		}
	case *ssa.Slice:
		return m.slice(v)
	case *ssa.Extract:
		return m.load(m.eval(v.Tuple).slot(v.Index))
	case *ssa.UnOp:
		return m.unary(v)
	case *ssa.BinOp:
		x, y := m.eval(v.X), m.eval(v.Y)
		if pools.IsScalar(v.X.Type()) {
			m.touch(x) // a string may have been made over pooled bytes
			m.touch(y)
		}
		return m.binary(v.Op, x, y)
	case *ssa.TypeAssert:
		x := m.eval(v.X)
		if v.CommaOk {
			return m.tuple([]*node{x, m.hasType(x, v.AssertedType)})
		}
		return x
	case *ssa.MakeInterface:
		if x := m.eval(v.X); x != m.zero {
			noteCloser(x, v.X.Type())
			return x
		}
		return fresh(unknown)
	case *ssa.ChangeInterface:
		return m.eval(v.X)
	case *ssa.ChangeType:
		return m.eval(v.X)
	case *ssa.SliceToArrayPointer:
		return m.eval(v.X).reslice()
	case *ssa.Convert:
		x := m.eval(v.X)
		if !source.IsKind[*types.Slice](v.Type()) && !source.IsKind[*types.Slice](v.X.Type()) {
			return x
		}
		m.touch(x) // to or from a string: a copy
	}
	return nil
}

// hasType returns the condition that the interface x holds a t.
func (m *machine) hasType(x *node, t types.Type) *node {
	if !pools.IsConcrete(t) {
		return m.binary(token.TYPE, x, m.literal(constant.MakeString(t.String())))
	}
	return m.binary(token.EQL, m.memo(operation{op: typeOp, x: x}, func() *node { return new(node) }), m.literal(constant.MakeString(pools.TypeKey(t))))
}

func (m *machine) unary(v *ssa.UnOp) *node {
	x := m.eval(v.X)
	switch v.Op {
	case token.NOT:
		return not(x)
	case token.MUL:
		if !v.Pos().IsValid() && v.X.Pos().IsValid() && x.parent != nil && m.frame.fn.Synthetic == "" {
			m.pos = v.X.Pos()
		}
		m.touch(x)
		n := m.loadValue(x, v.Type())
		if pools.IsScalar(v.Type()) && x.step != element {
			m.consume(n)
		}
		if x.origin == global && x.parent == nil && n.source == x && isError(v.Type()) {
			m.assume(n, nonzero) // a sentinel
		}
		return n
	}
	return nil
}

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return types.Identical(t, errorType) }

func (m *machine) slice(v *ssa.Slice) *node {
	x := m.eval(v.X)
	if x == m.zero {
		return x
	}
	if v.High != nil && (m.eval(v.High) == m.zero || m.eval(v.High).of.op == token.SUB) && !pools.IsBytes(v.Type()) {
		m.forgetElements(x, true) // some are cut off
	}
	n := x.reslice()
	n.shifted = v.Low != nil && !pools.IsZero(v.Low)
	n.empty = v.High != nil && m.eval(v.High) == m.zero || v.High == nil && x.empty
	n.full = v.Max != nil && m.eval(v.Max) == m.eval(v.High)
	return n
}

// onlyDeletes reports whether a loop over a map is there to empty it.
func onlyDeletes(loop *ssa.Range) bool {
	for _, ref := range *loop.Referrers() {
		if b := ref.Block(); len(b.Succs) == 2 {
			for _, instr := range b.Succs[0].Instrs {
				if call, ok := instr.(*ssa.Call); ok && pools.Builtin(&call.Call) == "delete" {
					return true
				}
			}
		}
	}
	return false
}
