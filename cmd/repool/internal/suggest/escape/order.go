package escape

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// dominates reports whether a has always run when b runs.
func dominates(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return slices.Index(a.Block().Instrs, a) <= slices.Index(b.Block().Instrs, b)
	}
	return a.Block().Dominates(b.Block())
}

// reaches reports whether b can run after a, with no run of barrier between them.
func reaches(a, b, barrier ssa.Instruction) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var search func(block *ssa.BasicBlock, from int) bool
	search = func(block *ssa.BasicBlock, from int) bool {
		for _, instr := range block.Instrs[from:] {
			if instr == b || instr == barrier {
				return instr == b
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			isNew := !seen[next]
			seen[next] = true
			return isNew && search(next, 0)
		})
	}
	return search(a.Block(), slices.Index(a.Block().Instrs, a)+1)
}

// Repeats reports whether one call of the function may make the memory several times.
func (r Result) Repeats() bool {
	origin := r.origin.(ssa.Instruction)
	return reaches(origin, origin, nil) || origin.Parent().Synthetic == "range-over-func yield"
}

// DiesWithin reports whether the memory, which does not escape, is dead once control
// has left the source from start to end. That must be the rest of the block that makes it.
func (r Result) DiesWithin(start, end token.Pos) bool {
	inside := func(pos token.Pos) bool { return start <= pos && pos <= end }
	for _, v := range r.values {
		instr, ok := v.(ssa.Instruction)
		alloc, isAlloc := v.(*ssa.Alloc)
		if !ok || !dominates(r.origin.(ssa.Instruction), instr) && (!isAlloc || !inside(alloc.Pos())) {
			return false
		}
		for _, user := range *v.Referrers() {
			if ref, ok := user.(*ssa.DebugRef); ok {
				variable, isVariable := ref.Object().(*types.Var)
				if !inside(ref.Pos()) || isVariable && !variable.IsField() && !inside(variable.Pos()) {
					return false
				}
			}
		}
	}
	return !r.defers
}

// MayFollow reports whether the use b may come after the use a, of the same Buffer.
// A use follows itself if it is in a loop.
func (r Result) MayFollow(a, b Use) bool {
	return a.call == nil || b.call == nil || reaches(a.call, b.call, r.origin.(ssa.Instruction))
}

// IsNeverNegative reports whether the capacity of a make is a sum or product of
// lengths and constants. Its argument is the Result of that make.
func (r Result) IsNeverNegative() bool {
	made, ok := r.origin.(*ssa.MakeSlice)
	return !ok || isNeverNegative(made.Cap) // a constant one makes an array
}

func isNeverNegative(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return v.Int64() >= 0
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
