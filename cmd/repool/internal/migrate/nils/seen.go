package nils

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// IsSeen reports whether the source shows a nil that may come to an expression: through
// local variables, parameters and single results. It does not look into fields or elements.
func (q Question) IsSeen(n source.Node) bool {
	v, b := q.At(n)
	return v != nil && q.isSeen(v, b, visits{})
}

func (q Question) isSeen(v ssa.Value, in *ssa.BasicBlock, seen visits) bool {
	if isDereferenced(v, in, 1) {
		return false
	}
	if v = settled(v); isGuarded(v, in) || seen.again(v) {
		return false
	}
	switch v := v.(type) {
	case *ssa.Const:
		return v.IsNil()
	case *ssa.Slice:
		return q.isSeen(v.X, in, seen)
	case *ssa.ChangeType:
		return q.isSeen(v.X, in, seen)
	case *ssa.Phi:
		for i, edge := range v.Edges {
			if from := v.Block().Preds[i]; !guards(from, v.Block(), edge) && q.isSeen(edge, from, seen) {
				return true
			}
		}
	case *ssa.Extract: // as in x, _ := p.Get().(*T)
		assertion := assertionOf(v, 0)
		return assertion != nil && !isUsed(assertion, 1) && !q.isNever(assertion.X, in, visits{})
	case *ssa.Call:
		callee := v.Call.StaticCallee()
		return callee != nil && slices.ContainsFunc(q.Functions, func(own *ssa.Function) bool { return own.Pos() == callee.Pos() }) && bodyOf(v) != nil &&
			slices.ContainsFunc(returnsOf(bodyOf(v)), func(r *ssa.Return) bool {
				return r.Block() != r.Parent().Recover && q.isSeen(r.Results[0], r.Block(), seen)
			})
	case *ssa.Parameter:
		i := slices.Index(v.Parent().Params, v)
		return slices.ContainsFunc(q.CallsOf(v.Parent()), func(call ssa.CallInstruction) bool {
			return len(call.Common().Args) == len(v.Parent().Params) && q.isSeen(call.Common().Args[i], call.Block(), seen)
		})
	}
	return false
}

// isDereferenced reports whether a nil v would have panicked by the end of a block. It looks
// at the start of the functions that v is passed to, to the given depth.
func isDereferenced(v ssa.Value, in *ssa.BasicBlock, depth int) bool {
	return slices.ContainsFunc(usesOf(v), func(use ssa.Instruction) bool {
		if use.Parent() != in.Parent() || !use.Block().Dominates(in) {
			return false
		}
		switch use := use.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.UnOp:
			return true
		case *ssa.Call:
			callee, i := bodyOf(use), slices.Index(use.Call.Args, v)
			return depth > 0 && callee != nil && i >= 0 && i < len(callee.Params) && isDereferenced(callee.Params[i], callee.Blocks[0], depth-1)
		}
		return false
	})
}

func isUsed(assertion *ssa.TypeAssert, i int) bool {
	return slices.ContainsFunc(usesOf(assertion), func(use ssa.Instruction) bool {
		part, ok := use.(*ssa.Extract)
		return ok && part.Index == i && len(usesOf(part)) > 0
	})
}

func usesOf(v ssa.Value) []ssa.Instruction {
	if v.Referrers() == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(*v.Referrers()), func(use ssa.Instruction) bool { _, ok := use.(*ssa.DebugRef); return ok })
}

// IsTested reports whether the value of an expression is compared with nil in its function.
func (q Question) IsTested(n source.Node) bool {
	v, _ := q.At(n)
	return v != nil && slices.ContainsFunc(usesOf(v), func(use ssa.Instruction) bool {
		test, ok := use.(*ssa.BinOp)
		return ok && isNilTest(test, v)
	})
}
