package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// mostSteps bounds the variables and calls that isNeverNil looks through.
const mostSteps = 8

// isNeverNil reports whether a value surely is not nil.
func isNeverNil(value node) bool {
	return syntax{value.File.Program, value.Info(), value.File.File}.isNeverNil(value.Node().(ast.Expr), mostSteps)
}

// A syntax is a file of any module, with its types.
type syntax struct {
	program *gocmd.Program
	info    *types.Info
	file    *ast.File
}

func (s syntax) isNeverNil(e ast.Expr, steps int) bool {
	if steps == 0 {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit, *ast.FuncLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.SliceExpr:
		return s.isNeverNil(e.X, steps)
	case *ast.Ident:
		v, ok := s.info.Uses[e].(*types.Var)
		return ok && v.Kind() == types.LocalVar && s.holdsNoNil(v, steps-1)
	case *ast.CallExpr:
		if s.info.Types[e.Fun].IsType() {
			return s.isNeverNil(e.Args[0], steps)
		}
		if builtin, ok := typeutil.Callee(s.info, e).(*types.Builtin); ok {
			return builtin.Name() == "new" || builtin.Name() == "make"
		}
		callee := typeutil.StaticCallee(s.info, e)
		return callee != nil && s.returnsNoNil(callee, steps-1)
	}
	return false
}

// holdsNoNil reports whether each assignment to a local variable is of a value that is not nil.
func (s syntax) holdsNoNil(v *types.Var, steps int) bool {
	is := func(e ast.Expr) bool {
		id, ok := ast.Unparen(e).(*ast.Ident)
		return ok && s.info.ObjectOf(id) == v
	}
	declared := false
	for n := range ast.Preorder(s.file) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Lhs, is); i >= 0 {
				if len(n.Lhs) != len(n.Rhs) || !s.isNeverNil(n.Rhs[i], steps) {
					return false
				}
				declared = declared || n.Lhs[i].Pos() == v.Pos()
			}
		case *ast.UnaryExpr:
			if n.Op == token.AND && is(n.X) {
				return false
			}
		case *ast.RangeStmt:
			if is(n.Key) || is(n.Value) {
				return false
			}
		}
	}
	return declared
}

func (s syntax) returnsNoNil(f *types.Func, steps int) bool {
	for _, pkg := range s.program.Packages {
		if pkg.Types != f.Pkg() || s.program.IsConstrained(s.program.Fset.Position(f.Pos()).Filename) {
			continue
		}
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Pos() == f.Pos() && decl.Body != nil {
					return syntax{s.program, pkg.TypesInfo, file}.eachReturnIsNotNil(decl.Body, steps)
				}
			}
		}
	}
	return false
}

func (s syntax) eachReturnIsNotNil(body *ast.BlockStmt, steps int) bool {
	all := true
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.DeferStmt: // it may recover, or change the result
			all = false
		case *ast.ReturnStmt:
			all = all && len(n.Results) == 1 && s.isNeverNil(n.Results[0], steps)
		}
		return all
	})
	return all
}
