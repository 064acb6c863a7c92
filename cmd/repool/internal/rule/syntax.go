package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// call returns the site's syntax, if it calls one of the named functions.
func (s *Site) call(names ...string) (*ast.CallExpr, bool) { return callOf(s.value(), names...) }

func callOf(n source.Node, names ...string) (*ast.CallExpr, bool) {
	call, ok := source.Is[*ast.CallExpr](n)
	return call, ok && slices.Contains(names, n.File.Callee(call))
}

// callee returns the function that a call names, or the only one that its func variable holds.
func (b *Build) callee(n source.Node) *types.Func {
	call, ok := source.Is[*ast.CallExpr](n)
	if !ok {
		return nil
	}
	switch callee := typeutil.Callee(n.Info(), call).(type) {
	case *types.Func:
		return callee
	case *types.Var:
		if callee.Kind() == types.PackageVar {
			return b.Lifetime.OnlyCallee(call)
		}
	}
	return nil
}

// CalleeName returns the full name of the function that a call surely reaches, or "".
func (b *Build) CalleeName(call source.Node) string {
	if callee := b.callee(call); callee != nil {
		return callee.FullName()
	}
	return ""
}

// value returns the site's expression. For a statement that declares one variable, that is its value.
func (s *Site) value() source.Node {
	switch n := s.Node.Node().(type) {
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE && len(n.Lhs) == 1 {
			return s.At(n.Rhs[0])
		}
	case *ast.ValueSpec:
		if len(n.Names) == 1 && len(n.Values) == 1 {
			return s.At(n.Values[0])
		}
	}
	return s.Node
}

// topOf returns the declaration of the package that n is in.
func topOf(n source.Node) (top source.Node) {
	for around := range n.Around() {
		if _, isFile := source.Is[*ast.File](around); !isFile && around.Node() != nil {
			top = around
		}
	}
	return top
}

// variableOf returns the local variable that n names, or nil.
func variableOf(n source.Node) *types.Var {
	v, _ := n.Object().(*types.Var)
	if _, isName := source.Is[*ast.Ident](n); !isName || v == nil || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar {
		return nil
	}
	return v
}

// declarationOf returns the statement that declares the local variable that n names, or nil.
func declarationOf(n source.Node) *local {
	v := variableOf(n)
	if v == nil {
		return nil
	}
	name, _ := source.Is[*ast.Ident](n.File.NodeAt(v.Pos()))
	if name == nil {
		return nil
	}
	return localAt(n.File, name)
}

// usesOf returns the uses of v in n.
func usesOf(v types.Object, n source.Node) (uses []source.Node) {
	for inner := range n.Inside() {
		if id, ok := source.Is[*ast.Ident](inner); ok && n.Info().Uses[id] == v {
			uses = append(uses, inner)
		}
	}
	return uses
}

// mayChange reports whether a use of a variable assigns to it, or takes its address.
func mayChange(use source.Node) bool {
	switch parent, field, _ := use.Up(); field {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return true
	case edge.UnaryExpr_X:
		return parent.Node().(*ast.UnaryExpr).Op == token.AND
	case edge.SelectorExpr_X:
		method := use.Info().Selections[parent.Node().(*ast.SelectorExpr)]
		return method != nil && method.Kind() == types.MethodVal && !source.IsKind[*types.Pointer](use.Type()) &&
			is[*types.Pointer](method.Obj().(*types.Func).Signature().Recv().Type())
	}
	return false
}

// inSameFunction reports whether no function literal lies between n and outer.
func inSameFunction(n, outer source.Node) bool {
	inner, _ := n.Function()
	around, _ := outer.Function()
	return inner.Node() == around.Node()
}

// loopAround returns the innermost loop whose body has n, in the same function.
func loopAround(n source.Node) (loop source.Node, body *ast.BlockStmt, ok bool) {
	for around := range n.Around() {
		switch outer := around.Node().(type) {
		case *ast.FuncLit:
			return loop, nil, false
		case *ast.ForStmt:
			body = outer.Body
		case *ast.RangeStmt:
			body = outer.Body
		default:
			continue
		}
		if body.Pos() < n.Node().Pos() {
			return around, body, true
		}
	}
	return loop, nil, false
}

// isOverFunction reports whether a loop's body is a function that other code calls.
func isOverFunction(loop source.Node) bool {
	over, ok := source.Is[*ast.RangeStmt](loop)
	return ok && (source.IsKind[*types.Signature](loop.At(over.X).Type()) || types.IsInterface(loop.At(over.X).Type()))
}

// startOf returns where to put a statement that must run just before stmt, and whether there is such a place.
func startOf(stmt source.Node) (token.Pos, bool) {
	for stmt.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		stmt = stmt.Parent()
	}
	function, _ := stmt.Function()
	return stmt.Node().Pos(), stmt.ParentEdgeIndex() >= 0 && !has(function, func(n *ast.BranchStmt) bool { return n.Tok == token.GOTO })
}

// has reports whether n has a T that matches.
func has[T ast.Node](n source.Node, matches func(T) bool) bool {
	for inner := range n.Inside() {
		if t, ok := source.Is[T](inner); ok && matches(t) {
			return true
		}
	}
	return false
}

func always[T any](T) bool { return true }

// isPure reports whether an expression changes nothing, so that it can be left out or run once more.
func (b *Build) isPure(n source.Node) bool {
	return !has(n, func(e *ast.UnaryExpr) bool { return e.Op == token.ARROW }) && !has(n, always[*ast.FuncLit]) &&
		!has(n, func(call *ast.CallExpr) bool {
			return !n.At(call.Fun).IsType() && !slices.Contains([]string{"len", "cap", "min", "max"}, n.At(call).Builtin()) && !b.Lifetime.IsPure(call)
		})
}

// mayRunCode reports whether n is a receive, or a call of more than a conversion or a length.
func mayRunCode(n source.Node) bool {
	receive, _ := source.Is[*ast.UnaryExpr](n)
	call, _ := source.Is[*ast.CallExpr](n)
	return receive != nil && receive.Op == token.ARROW || call != nil && !n.At(call.Fun).IsType() && n.Builtin() != "len"
}

// hasTuple reports whether the arguments of a call are the results of another, so that none can be added.
func hasTuple(n source.Node, call *ast.CallExpr) bool {
	return len(call.Args) == 1 && is[*types.Tuple](n.At(call.Args[0]).Type())
}

// isConstant reports whether n is a constant that could be written outside its function.
func isConstant(n source.Node) bool {
	e, ok := source.Is[ast.Expr](n)
	return ok && n.Info().Types[e].Value != nil && !namesLocal(n)
}

// namesLocal reports whether n uses something that a function declares.
func namesLocal(n source.Node) bool {
	return has(n, func(id *ast.Ident) bool {
		object := n.Info().Uses[id]
		_, isPackage := object.(*types.PkgName)
		return object != nil && object.Pkg() != nil && object.Parent() != nil && object.Parent() != object.Pkg().Scope() && !isPackage
	})
}

// insertBefore adds a line before the statement at pos. Several changes can each add one there.
func (e editor) insertBefore(pos token.Pos, line string) { e.Insert(pos, line+"\n") }
