package escape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// Overreach returns where the slice that a call returns is cut with no look at its
// length, as in data[:4]. That does not panic while the slice has spare capacity, so
// such code may rely on it. Unlike the rest of this package it proves nothing: it
// returns no position for what it cannot follow.
func (a *Analyzer) Overreach(pkg *packages.Package, file *ast.File, call *ast.CallExpr) (first token.Pos) {
	v := a.valueOf(pkg, file, call)
	if v == nil {
		return token.NoPos
	}
	if _, several := v.Type().(*types.Tuple); several {
		at := slices.IndexFunc(*v.Referrers(), func(instr ssa.Instruction) bool {
			result, ok := instr.(*ssa.Extract)
			return ok && result.Index == 0
		})
		if at < 0 {
			return token.NoPos
		}
		v = (*v.Referrers())[at].(*ssa.Extract)
	}
	var cuts, looks []ssa.Instruction
	for f := range a.track(pkg, v, false).known {
		for _, instr := range *f.value.Referrers() {
			switch instr := instr.(type) {
			case *ssa.Slice:
				high, isConstant := instr.High.(*ssa.Const)
				if f.path == nil && instr.High != nil && (!isConstant || high.Int64() > 0) && !a.isStandard(instr.Parent()) {
					cuts = append(cuts, instr)
				}
			case *ssa.Call: // len, bytes.Index, bytes.HasPrefix and the like
				if basic, ok := instr.Type().(*types.Basic); ok && (basic.Kind() == types.Int || basic.Kind() == types.Bool) {
					looks = append(looks, instr)
				}
			}
		}
	}
	for _, cut := range cuts {
		isGuarded := slices.ContainsFunc(looks, func(look ssa.Instruction) bool {
			return look.Parent() == cut.Parent() && dominates(look, cut) || look.Parent() == v.Parent() && cut.Parent() != v.Parent()
		})
		if !isGuarded && (!first.IsValid() || cut.Pos() < first) {
			first = cut.Pos()
		}
	}
	return first
}
