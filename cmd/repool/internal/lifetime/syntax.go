package lifetime

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// SSA form with a reference to each expression would take half as much memory again. So
// this file ties it to the syntax by positions alone.

// instructionsAround yields the instructions of the functions whose source has pos.
func (x *index) instructionsAround(pos token.Pos) iter.Seq[ssa.Instruction] {
	return instructionsOf(slices.DeleteFunc(slices.Clone(x.inFile[x.loaded.Fset.File(pos)]), func(f *ssa.Function) bool {
		return pos < f.Syntax().Pos() || pos >= f.Syntax().End()
	}))
}

func instructionsOf(functions []*ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, f := range functions {
			for _, block := range f.Blocks {
				for _, instr := range block.Instrs {
					if !yield(instr) {
						return
					}
				}
			}
		}
	}
}

// valuesAt returns what a call, a literal or a slice expression gives, or the address of the
// variable that a name declares. There is one for each time that its function is built.
func (x *index) valuesAt(n ast.Node) (values []ssa.Value) {
	pos := posOf(n)
	for instr := range x.instructionsAround(pos) {
		switch instr.(type) {
		case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.Call, *ssa.Slice, *ssa.Convert:
			// A make of a constant size is an array and then a slice of it. The first is the memory.
			if instr.Pos() == pos && (values == nil || values[len(values)-1].Parent() != instr.Parent()) {
				values = append(values, instr.(ssa.Value))
			}
		}
	}
	return values
}

// valueIn returns the value of n in the function that c calls. It has none if that is not sure.
func (s *search) valueIn(c site, n ast.Node) at {
	if callees := s.calleesOf(c); callees.isOne() {
		for _, v := range s.valuesAt(n) {
			if f := s.calledFrame(c, callees.all[0]); f != nil && v.Parent() == f.fn {
				return at{v, f}
			}
		}
	}
	return at{}
}

// posOf returns the position that the value of n has in SSA form, if it has one.
func posOf(n ast.Node) token.Pos {
	switch n := n.(type) {
	case *ast.ParenExpr:
		return posOf(n.X)
	case *ast.UnaryExpr:
		if literal, ok := ast.Unparen(n.X).(*ast.CompositeLit); ok && n.Op == token.AND {
			return literal.Lbrace
		}
	case *ast.CompositeLit:
		return n.Lbrace
	case *ast.CallExpr:
		return n.Lparen
	case *ast.SliceExpr:
		return n.Lbrack
	case *ast.Ident:
		return n.Pos()
	}
	return token.NoPos
}

// DiesWithin reports whether the memory, which does not escape, is dead once control has
// left some statements. They must be the rest of the block that makes it.
func (f Fate) DiesWithin(stmts []ast.Stmt, info *types.Info) bool {
	inside := func(pos token.Pos) bool { return stmts[0].Pos() <= pos && pos <= stmts[len(stmts)-1].End() }
	for _, t := range f.runs {
		var values []ssa.Value
		for known := range t.known {
			if known.frame == t.start {
				values = append(values, known.Value)
			}
		}
		outlives := func(v ssa.Value) bool {
			_, ok := v.(ssa.Instruction)
			switch v.(type) {
			case *ssa.Alloc, *ssa.Phi: // which have the position of their variable
				ok = inside(v.Pos())
			default:
				ok = ok && (!v.Pos().IsValid() || inside(v.Pos()))
			}
			return !ok || slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return user.Pos().IsValid() && !inside(user.Pos()) })
		}
		if t.defers || slices.ContainsFunc(values, outlives) || slices.ContainsFunc(stmts, func(s ast.Stmt) bool { return t.assignsOutside(s, info, values, inside) }) {
			return false
		}
	}
	return true
}

// assignsOutside reports whether stmt may give one of the values to a variable that is not
// declared inside. SSA form has no instruction for that.
func (t *tracker) assignsOutside(stmt ast.Stmt, info *types.Info, values []ssa.Value, inside func(token.Pos) bool) bool {
	mayGet := func(target, from ast.Expr) bool {
		name, _ := ast.Unparen(target).(*ast.Ident)
		variable := info.Uses[name]
		if variable == nil || inside(variable.Pos()) {
			return false
		}
		if _, isName := ast.Unparen(from).(*ast.Ident); !isName && !types.IsInterface(variable.Type()) {
			if made := t.valuesAt(from); made != nil {
				return slices.ContainsFunc(made, func(v ssa.Value) bool { return slices.Contains(values, v) })
			}
		}
		return slices.ContainsFunc(values, func(v ssa.Value) bool {
			return canPoint(variable.Type()) && (types.Identical(v.Type().Underlying(), variable.Type().Underlying()) || t.start.fn.TypeParams() != nil)
		})
	}
	for n := range ast.Preorder(stmt) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if mayGet(target, n.Rhs[min(i, len(n.Rhs)-1)]) {
					return true
				}
			}
		case *ast.RangeStmt:
			if mayGet(n.Key, nil) || mayGet(n.Value, nil) {
				return true
			}
		}
	}
	return false
}
