package patch

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// capturingLoops returns the loops of a module that Go 1.22 could change.
func capturingLoops(program *gocmd.Program, moduleDir string) (loops []token.Position) {
	seen := map[string]bool{}
	search := func(file *ast.File, info *types.Info, isCgoOutput bool) {
		name := program.Fset.File(file.FileStart).Name()
		if seen[name] || file.GoVersion != "" { // which the go line does not override
			return
		}
		seen[name] = true
		for n := range ast.Preorder(file) {
			if captures(info, n) {
				loops = append(loops, program.Fset.PositionFor(n.Pos(), isCgoOutput))
			}
		}
	}
	for _, pkg := range program.Packages {
		if pkg.Module == nil || pkg.Module.Dir != moduleDir {
			continue
		}
		for _, file := range pkg.Syntax {
			search(file, pkg.TypesInfo, !slices.Contains(pkg.GoFiles, program.Fset.File(file.FileStart).Name()))
		}
		for _, name := range pkg.IgnoredFiles {
			if file, err := parser.ParseFile(program.Fset, name, nil, parser.ParseComments); err == nil {
				search(file, checkAlone(program.Fset, file), false)
			}
		}
	}
	return loops
}

// checkAlone returns what can be known of a file of another build: its local names,
// but few types.
func checkAlone(fset *token.FileSet, file *ast.File) *types.Info {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("", fset, []*ast.File{file}, info)
	return info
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
	found := false
	ast.PreorderStack(n, nil, func(inner ast.Node, around []ast.Node) bool {
		if literal, ok := inner.(*ast.FuncLit); ok && !runsAtOnce(info, literal, around) {
			found = found || slices.ContainsFunc(slices.Collect(ast.Preorder(literal)), isVariable)
		}
		if operand := addressed(info, inner); operand != nil && isVariable(variableOf(info, operand)) {
			found = true
		}
		return !found
	})
	return found
}

// callsAtOnce matches standard functions that are done with their argument when they return.
var callsAtOnce = regexp.MustCompile(`^(\(\*testing\.[TB]\)\.Run(Parallel)?|testing\.AllocsPerRun|sort\.(Slice|SliceStable|Search)|\(\*sync\.Once\)\.Do)$`)

// runsAtOnce reports whether a literal has ended by the end of its statement.
func runsAtOnce(info *types.Info, literal *ast.FuncLit, around []ast.Node) bool {
	call, ok := around[len(around)-1].(*ast.CallExpr)
	if !ok {
		return false
	}
	switch around[len(around)-2].(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return false
	}
	if callee := typeutil.StaticCallee(info, call); call.Fun != literal && (callee == nil || !callsAtOnce.MatchString(callee.FullName())) {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(ast.Preorder(literal)), func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == "Parallel" // a subtest that goes on later
	})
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
