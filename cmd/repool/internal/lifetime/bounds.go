package lifetime

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// staysWithinLength reports whether a slice expression surely ends within the length of its
// operand. One that goes further works or panics by how much spare capacity there is.
func staysWithinLength(cut *ssa.Slice) bool {
	b := bounds{cut, map[ssa.Value]bool{}}
	return !source.IsKind[*types.Slice](cut.X.Type()) || b.within(cut.High) && b.within(cut.Max)
}

type bounds struct {
	cut  *ssa.Slice
	seen map[ssa.Value]bool
}

// within reports whether n is at most the length of the slice.
func (b bounds) within(n ssa.Value) bool {
	if n == nil || b.seen[n] {
		return true
	}
	b.seen[n] = true
	defer delete(b.seen, n)
	switch n := n.(type) {
	case *ssa.Const:
		if constant.Sign(n.Value) <= 0 {
			return true
		}
	case *ssa.BinOp:
		if (n.Op == token.SUB || n.Op == token.QUO) && isNeverNegative(n.Y) && b.within(n.X) {
			return true
		}
	case *ssa.Phi:
		if !slices.ContainsFunc(n.Edges, func(edge ssa.Value) bool { return !b.within(edge) }) {
			return true
		}
	case *ssa.Call:
		name := n.Call.Value.Name()
		_, isBuiltin := n.Call.Value.(*ssa.Builtin)
		callee := n.Call.StaticCallee()
		isSearch := callee != nil && callee.Pkg != nil && callee.Pkg.Pkg.Path() == "bytes" && strings.Contains(name, "Index")
		if (isBuiltin && (name == "len" || name == "copy") || isSearch) && isSameSlice(n.Call.Args[0], b.cut.X) ||
			isBuiltin && name == "copy" && isSameSlice(n.Call.Args[1], b.cut.X) ||
			isBuiltin && name == "min" && slices.ContainsFunc(n.Call.Args, b.within) {
			return true
		}
	}
	return b.isTested(n)
}

// isSameSlice reports whether two values are one, or are loads of one place with no change between.
func isSameSlice(a, b ssa.Value) bool {
	first, isLoad := a.(*ssa.UnOp)
	second, _ := b.(*ssa.UnOp)
	return a == b || isLoad && second != nil && isUnchanged(first, second)
}

// isTested reports whether every way to the cut has a test that n is at most a value within the length.
func (b bounds) isTested(n ssa.Value) bool {
	for block := b.cut.Block(); block.Idom() != nil; block = block.Idom() {
		branch, ok := block.Idom().Instrs[len(block.Idom().Instrs)-1].(*ssa.If)
		if !ok || len(block.Preds) != 1 {
			continue
		}
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok {
			continue
		}
		less, more, holds := test.X, test.Y, block == block.Idom().Succs[0]
		switch test.Op {
		case token.LSS, token.LEQ, token.GTR, token.GEQ:
			if holds == (test.Op == token.GTR || test.Op == token.GEQ) {
				less, more = more, less
			}
		default:
			continue
		}
		if isAtMost(n, less) && !b.seen[more] && b.within(more) {
			return true
		}
	}
	return false
}

func isAtMost(a, b ssa.Value) bool {
	x, isX := a.(*ssa.Const)
	y, isY := b.(*ssa.Const)
	return a == b || isX && isY && x.Value != nil && y.Value != nil && y.Value.Kind() == constant.Int && constant.Compare(x.Value, token.LEQ, y.Value)
}

// HasSafeCapacity reports whether the capacity of a make is a sum or product of lengths
// and constants, and so is not negative. f is the Fate of that make.
func (f Fate) HasSafeCapacity() bool {
	return !slices.ContainsFunc(f.runs, func(t *tracker) bool {
		made, ok := t.origin.Value.(*ssa.MakeSlice) // a constant one makes an array
		return ok && !isNeverNegative(made.Cap)
	})
}

func isNeverNegative(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return v.Value != nil && constant.Sign(v.Value) >= 0
	case *ssa.Convert:
		from, ok := v.X.Type().Underlying().(*types.Basic)
		return ok && (from.Kind() == types.Uint8 || from.Kind() == types.Uint16) && types.Identical(v.Type(), types.Typ[types.Int])
	case *ssa.BinOp:
		return slices.Contains([]token.Token{token.ADD, token.MUL, token.QUO}, v.Op) && isNeverNegative(v.X) && isNeverNegative(v.Y)
	case *ssa.Call:
		builtin, ok := v.Call.Value.(*ssa.Builtin)
		return ok && (builtin.Name() == "len" || builtin.Name() == "cap")
	}
	return false
}
