// Package nils says whether a value can be nil at some place, with the tests that
// lead there taken into account.
package nils

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Question is about the values of one build.
type Question struct {
	*builds.Code

	// IsFull reports whether the call with this parenthesis surely gives a value. It is
	// asked about those of Get, and may be nil.
	IsFull func(lparen token.Pos) bool
}

// IsNever proves that an expression is not nil. An interface that holds a nil is not nil.
func (q Question) IsNever(n source.Node) bool {
	if !canBeNil(n.Type()) {
		return true
	}
	v, b := q.At(n)
	return v != nil && q.isNever(v, b, visits{})
}

// NeverHolds proves that an interface, if it is not nil itself, has no nil inside. What comes
// straight from a call is not its concern.
func (q Question) NeverHolds(n source.Node) bool {
	seen := visits{}
	var neverHolds func(ssa.Value) bool
	neverHolds = func(v ssa.Value) bool {
		switch v := settled(v).(type) {
		case *ssa.Phi:
			return seen.again(v) || !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !neverHolds(edge) })
		case *ssa.ChangeType:
			return neverHolds(v.X)
		case *ssa.MakeInterface:
			return q.isNever(v.X, v.Block(), visits{})
		case *ssa.Const, *ssa.Call:
			return true
		}
		return false
	}
	v, _ := q.At(n)
	return neverHolds(v)
}

// visits ends the search round a loop or a recursion, which adds no value of its own.
type visits map[ssa.Value]bool

func (seen visits) again(v ssa.Value) bool {
	was := seen[v]
	seen[v] = true
	return was
}

func canBeNil(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer || t.Kind() == types.UntypedNil || t.Kind() == types.Invalid
	case *types.Struct, *types.Array:
		return false
	}
	return true
}

// isNever lists the sources that are not nil. Any other may be.
func (q Question) isNever(v ssa.Value, in *ssa.BasicBlock, seen visits) bool {
	if v = settled(v); !canBeNil(v.Type()) || isGuarded(v, in) || seen.again(v) {
		return true
	}
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Function, *ssa.MakeClosure, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan, *ssa.MakeInterface:
		return true
	case *ssa.Slice:
		return q.isNever(v.X, in, seen)
	case *ssa.ChangeType:
		return q.isNever(v.X, in, seen)
	case *ssa.ChangeInterface:
		return q.isNever(v.X, in, seen)
	case *ssa.Phi:
		for i, edge := range v.Edges {
			if from := v.Block().Preds[i]; !guards(from, v.Block(), edge) && !q.isNever(edge, from, seen) {
				return false
			}
		}
		return true
	case *ssa.Call:
		if q.IsFull != nil && q.IsFull(v.Pos()) {
			return true
		}
		callee := bodyOf(v)
		if callee == nil || callee.Parent() == nil && q.Program.IsConstrained(q.Program.Fset.Position(callee.Pos()).Filename) { // another build may differ
			return false
		}
		return !slices.ContainsFunc(returnsOf(callee), func(r *ssa.Return) bool { return !q.isNever(r.Results[0], r.Block(), seen) })
	}
	return false
}

// settled looks through the load of a variable that closures share, if it is assigned only where
// it is declared.
func settled(v ssa.Value) ssa.Value {
	load, ok := v.(*ssa.UnOp)
	if !ok || load.Op != token.MUL {
		return v
	}
	cell, ok := load.X.(*ssa.Alloc)
	if !ok {
		return v
	}
	uses := usesOf(cell)
	first, ok := uses[0].(*ssa.Store)
	if !ok || first.Addr != cell || first.Block() != cell.Block() || !areLoads(cell, uses[1:]) {
		return v
	}
	return first.Val
}

func areLoads(cell ssa.Value, uses []ssa.Instruction) bool {
	for _, use := range uses {
		switch use := use.(type) {
		case *ssa.UnOp:
		case *ssa.MakeClosure:
			if inner := use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, cell)]; !areLoads(inner, usesOf(inner)) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// bodyOf returns the function that is called, if that is known and has a body.
func bodyOf(call *ssa.Call) *ssa.Function {
	callee := call.Call.StaticCallee()
	if callee != nil && callee.Origin() != nil {
		callee = callee.Origin()
	}
	if callee != nil && callee.Pkg != nil {
		callee.Pkg.Build()
	}
	if callee == nil || callee.Blocks == nil {
		return nil
	}
	return callee
}

// returnsOf includes the return after a panic that is recovered.
func returnsOf(f *ssa.Function) (all []*ssa.Return) {
	for _, b := range f.Blocks {
		if r, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok {
			all = append(all, r)
		}
	}
	return all
}

// isGuarded reports whether each way into a block has found that v is not nil.
func isGuarded(v ssa.Value, b *ssa.BasicBlock) bool {
	for ; b != nil; b = b.Idom() {
		if len(b.Preds) == 1 && guards(b.Preds[0], b, v) {
			return true
		}
	}
	return false
}

// guards reports whether one block leads to another only if v is not nil.
func guards(from, to *ssa.BasicBlock, v ssa.Value) bool {
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok || from.Succs[0] == from.Succs[1] {
		return false
	}
	isTrue := to == from.Succs[0]
	if assertion := assertionOf(branch.Cond, 1); assertion != nil {
		return isTrue && settled(assertion.X) == v
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	return ok && isNilTest(test, v) && isTrue == (test.Op == token.NEQ)
}

func isNilTest(test *ssa.BinOp, v ssa.Value) bool {
	return settled(test.X) == v && isNil(test.Y) || settled(test.Y) == v && isNil(test.X)
}

func isNil(v ssa.Value) bool {
	constant, ok := v.(*ssa.Const)
	return ok && constant.IsNil()
}

// assertionOf returns the comma-ok assertion whose result i is v, or nil.
func assertionOf(v ssa.Value, i int) *ssa.TypeAssert {
	if part, ok := v.(*ssa.Extract); ok && part.Index == i {
		assertion, _ := part.Tuple.(*ssa.TypeAssert)
		return assertion
	}
	return nil
}
