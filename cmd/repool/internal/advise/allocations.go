package advise

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// valueOf returns the expression that points to what n allocates, or is the variable. It may be nil.
func valueOf(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.IncDecStmt:
		return n.X
	case *ast.AssignStmt:
		return n.Lhs[0]
	case *ast.ValueSpec:
		return n.Names[0]
	case ast.Expr:
		return n
	}
	return nil
}

// cureAllocation answers for a line that allocates by itself, and that no rule matches.
func (a *advisor) cureAllocation(s *Site, t *tally) {
	info, value := t.File.Pkg.TypesInfo, valueOf(t.node)
	if value == nil || info.TypeOf(value) == nil {
		s.say(ByHand, "repool.Pool", fmt.Sprintf("This line moves a value of about %s to the heap. Keep such values in a repool.Pool, and pass pointers to them.", unit.Size(s.PerCall())))
		return
	}
	made, callee := info.TypeOf(value), ""
	call, isCall := value.(*ast.CallExpr)
	if isCall {
		callee = t.File.Callee(call)
	}
	slice, isSlice := made.Underlying().(*types.Slice)
	_, isVariable := value.(*ast.Ident)
	switch {
	case types.Identical(made.Underlying(), types.Typ[types.String]):
		s.say(NotAPool, "avoid the string", "This line copies its data into a new string, and a string cannot be reused. Keep the data as bytes, or write the parts to their destination.")
	case callee == "append" && !isClone(t.File, call):
		s.say(NotAPool, "a capacity for append", fmt.Sprintf("The slice %s allocates again each time it grows. Make it with the capacity that you expect.", types.ExprString(call.Args[0])))
		s.saves(0.5)
	case isSlice:
		a.byHand(s, t, value, made, "repool.Slices["+typeName(t.File, slice.Elem())+"]")
	default:
		if isVariable || !isReference(made.Underlying()) {
			made = types.NewPointer(made)
		}
		a.byHand(s, t, value, made, "repool.Pool["+typeName(t.File, made)+"]")
	}
}

func isReference(t types.Type) bool {
	switch t.(type) {
	case *types.Pointer, *types.Map, *types.Chan:
		return true
	}
	return false
}

// isClone reports whether an append starts from nothing, and so only copies.
func isClone(f *source.File, call *ast.CallExpr) bool {
	switch first := ast.Unparen(call.Args[0]).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.SliceExpr:
		return first.Slice3
	case *ast.CallExpr:
		return f.Pkg.TypesInfo.Types[first.Fun].IsType()
	}
	return false
}

// byHand answers for a value that there is no rewrite for.
func (a *advisor) byHand(s *Site, t *tally, value ast.Expr, made types.Type, pool string) {
	if e := a.Lifetime.InCall(value).Escape; e != nil {
		a.explainEscape(s, t, e, made, pool)
		return
	}
	s.say(ByHand, pool, fmt.Sprintf("Each value has about %s, and nothing uses it after the call.", unit.Size(s.PerCall())),
		fmt.Sprintf("Get it from a %s, clear it, and defer the Put.", pool))
	s.saves(1)
}

// typeName writes a type as the file would.
func typeName(f *source.File, t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == f.Pkg.Types {
			return ""
		}
		return pkg.Name()
	})
}
