package patch

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// capturingLoops returns the places of a module's loops that Go 1.22 could change.
// Those in tests come last.
func capturingLoops(program *gocmd.Program, moduleDir string) []string {
	var code, tests []string
	seen := map[*ast.File]bool{}
	for _, pkg := range program.Packages {
		if pkg.Module == nil || pkg.Module.Dir != moduleDir {
			continue
		}
		for _, file := range pkg.Syntax {
			if seen[file] || version.Compare(file.GoVersion, "go1.22") >= 0 {
				continue
			}
			seen[file] = true
			for n := range ast.Preorder(file) {
				if !captures(pkg.TypesInfo, n) {
					continue
				}
				at, list := program.Fset.Position(n.Pos()), &code
				if strings.HasSuffix(at.Filename, "_test.go") {
					list = &tests
				}
				*list = append(*list, fmt.Sprintf("%s:%d", Relative(at.Filename), at.Line))
			}
		}
	}
	return append(code, tests...)
}

// captures reports whether n is a loop whose variable may be used after its turn.
func captures(info *types.Info, n ast.Node) bool {
	var declared []ast.Expr
	switch loop := n.(type) {
	case *ast.RangeStmt:
		declared = []ast.Expr{loop.Key, loop.Value}
	case *ast.ForStmt:
		if init, ok := loop.Init.(*ast.AssignStmt); ok {
			declared = init.Lhs
		}
	}
	if declared == nil {
		return false
	}
	isVariable := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && info.Uses[id] != nil && slices.ContainsFunc(declared, func(d ast.Expr) bool { return d != nil && d.Pos() == info.Uses[id].Pos() })
	}
	for inner := range ast.Preorder(n) {
		if literal, ok := inner.(*ast.FuncLit); ok && slices.ContainsFunc(slices.Collect(ast.Preorder(literal)), isVariable) {
			return true
		}
		if operand := addressed(info, inner); operand != nil && isVariable(variableOf(info, operand)) {
			return true
		}
	}
	return false
}

// addressed returns the expression whose address n takes, or nil.
func addressed(info *types.Info, n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SliceExpr:
		if is[*types.Array](info.TypeOf(n.X)) {
			return n.X
		}
	case *ast.SelectorExpr:
		if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !is[*types.Pointer](s.Recv()) &&
			is[*types.Pointer](s.Obj().(*types.Func).Signature().Recv().Type()) {
			return n.X
		}
	}
	return nil
}

// variableOf returns what e is a field or an element of, or else e.
func variableOf(info *types.Info, e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if is[*types.Struct](info.TypeOf(e.X)) {
			return variableOf(info, e.X)
		}
	case *ast.IndexExpr:
		if is[*types.Array](info.TypeOf(e.X)) {
			return variableOf(info, e.X)
		}
	}
	return ast.Unparen(e)
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}
