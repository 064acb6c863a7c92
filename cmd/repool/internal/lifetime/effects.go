package lifetime

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// OnlyCallee returns the one declared function that a call of a func value can reach, or nil.
func (p *Program) OnlyCallee(call *ast.CallExpr) (only *types.Func) {
	for _, v := range p.index().valuesAt(call) {
		s := newSearch(p.index())
		instr, ok := v.(*ssa.Call)
		if !ok || instr.Call.IsInvoke() || source.IsKind[*types.Basic](instr.Call.Value.Type()) {
			return nil
		}
		callees := s.calleesOf(siteOf(instr, s.sharedFrame(v.Parent())))
		if !callees.isOne() || callees.all[0].Synthetic != "" {
			return nil
		}
		callee, ok := callees.all[0].Object().(*types.Func)
		if !ok || only != nil && only.Pos() != callee.Pos() {
			return nil
		}
		only = callee
	}
	return only
}

// IsPure reports whether a call changes nothing, so that it can be made once more.
func (p *Program) IsPure(call *ast.CallExpr) bool {
	values := p.index().valuesAt(call)
	return values != nil && !slices.ContainsFunc(values, func(v ssa.Value) bool {
		return mayRunInto(v.(ssa.Instruction), map[*ssa.Function]bool{}, func(instr ssa.Instruction) bool {
			switch instr := instr.(type) {
			case *ssa.Store:
				variable, ok := base(instr.Addr).(*ssa.Alloc)
				return !ok || variable.Heap
			case *ssa.Call:
				_, isBuiltinCall := instr.Call.Value.(*ssa.Builtin)
				return isBuiltinCall && !isBuiltin(instr, "len", "cap", "min", "max", "ssa:wrapnilchk")
			}
			_, updates := instr.(*ssa.MapUpdate)
			return updates
		})
	})
}

// mayRunInto reports whether instr, or something that it calls, may be one that matches. That is
// so if it calls code that is not known, or lets another goroutine see what it has done.
func mayRunInto(instr ssa.Instruction, seen map[*ssa.Function]bool, matches func(ssa.Instruction) bool) bool {
	const mostFunctions = 200
	if matches(instr) {
		return true
	}
	switch instr := instr.(type) {
	case *ssa.Go, *ssa.Send, *ssa.Select, *ssa.RunDefers:
		return true
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	case ssa.CallInstruction:
		callee := instr.Common().StaticCallee()
		if _, isBuiltin := instr.Common().Value.(*ssa.Builtin); isBuiltin || seen[callee] && callee != nil {
			return false
		}
		if callee != nil && callee.Blocks == nil && isNoEscape(callee) && callee.Pkg.Pkg.Path() == "internal/bytealg" {
			return false
		}
		if seen[callee] = true; callee == nil || callee.Blocks == nil || len(seen) > mostFunctions {
			return true
		}
		return slices.ContainsFunc(callee.Blocks, func(block *ssa.BasicBlock) bool {
			return slices.ContainsFunc(block.Instrs, func(inner ssa.Instruction) bool { return mayRunInto(inner, seen, matches) })
		})
	}
	return false
}
