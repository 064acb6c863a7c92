package locate

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// Nodes yields the syntax of the place's function, without that of the literals in it.
func (p Place) Nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		more := true
		ast.Inspect(p.Func, func(n ast.Node) bool {
			_, isLiteral := n.(*ast.FuncLit)
			more = more && (n == nil || yield(n))
			return more && (n == p.Func || !isLiteral)
		})
	}
}

// Call returns the call at p that leads to the given frame. It may be nil, as for a
// deferred closure. It reports false if the source no longer has that call.
func (x *Index) Call(p Place, callee allocs.Frame) (*ast.CallExpr, bool) {
	name := callee.Function[strings.LastIndexByte(callee.Function, '.')+1:]
	var named, indirect *ast.CallExpr
	isDeferred := map[*ast.CallExpr]bool{}
	for n := range p.Nodes() {
		switch n := n.(type) {
		case *ast.DeferStmt:
			isDeferred[n.Call] = true
		case *ast.CallExpr:
			switch f := typeutil.Callee(p.File.Pkg.TypesInfo, n).(type) {
			case *types.Func:
				if f.Name() == name && (named == nil || x.distance(p, n.Lparen) < x.distance(p, named.Lparen)) {
					named = n
				}
			case *types.Var, nil:
				if x.distance(p, n.Lparen) == 0 && !p.File.Pkg.TypesInfo.Types[n.Fun].IsType() {
					indirect = n
				}
			}
		}
	}
	switch {
	case named != nil && x.distance(p, named.Lparen) == 0:
		return named, true
	case indirect != nil:
		return indirect, true
	case named != nil && (isDeferred[named] || !x.exact): // a deferred call has the line of a return
		return named, true
	}
	// The compiler calls these itself, or they have no name to look for.
	return nil, x.exact || callee.Package() == "runtime" || closureName.MatchString(callee.Function)
}

func (x *Index) distance(p Place, pos token.Pos) int {
	d := x.Line(pos) - p.Line
	return max(d, -d)
}

// Allocation returns what allocates values of the given size at p, with no call. It may
// be nil, as for a value that is put in an interface. It reports false if the source no
// longer has anything that could.
func (x *Index) Allocation(p Place, size int64) (ast.Node, bool) {
	var best ast.Node
	bestDistance, bestRank := 0, 0
	for n := range p.Nodes() {
		if literal, ok := n.(*ast.CompositeLit); ok && isMap(p.File.Pkg.TypesInfo.TypeOf(literal)) && x.Line(n.Pos()) < x.Line(n.End()) && x.Line(n.Pos()) <= p.Line && p.Line <= x.Line(n.End()) && !hasCall(literal) {
			return n, true // each entry is added at its own line
		}
		pos, rank := allocates(p.File, n)
		d := x.distance(p, pos)
		if rank > 0 && (d == 0 || rank > 1) && (best == nil || d < bestDistance || d == bestDistance && rank > bestRank) {
			best, bestDistance, bestRank = n, d, rank
		}
	}
	// Almost any statement can allocate a small value.
	const small = 256
	switch {
	case best != nil && bestDistance == 0:
		return best, true
	case x.exact || size <= small && p.Line <= x.Line(p.Func.End()):
		return nil, true
	}
	return best, best != nil
}

// allocates returns where n allocates, and how likely it is to be what a profile
// means by that line: 0 if it does not allocate, and 1 if it seldom allocates much.
func allocates(f *source.File, n ast.Node) (pos token.Pos, rank int) {
	info := f.Pkg.TypesInfo
	switch n := n.(type) {
	case *ast.CallExpr:
		if info.Types[n.Fun].IsType() && len(n.Args) == 1 && isString(info.TypeOf(n)) != isString(info.TypeOf(n.Args[0])) {
			return n.Args[0].Pos(), 2
		}
		if n.Ellipsis.IsValid() && f.Callee(n) == "append" {
			return n.Lparen, 6 // the compiler leaves out a make that is spread here
		}
		return n.Lparen, map[string]int{"make": 5, "append": 4, "new": 3}[f.Callee(n)]
	case *ast.UnaryExpr:
		if _, ok := ast.Unparen(n.X).(*ast.CompositeLit); ok && n.Op == token.AND {
			return n.OpPos, 3
		}
	case *ast.BinaryExpr:
		if n.Op == token.ADD && isString(info.TypeOf(n)) && info.Types[n].Value == nil {
			return n.OpPos, 2
		}
	case *ast.AssignStmt:
		if isMapElement(info, n.Lhs[0]) || n.Tok == token.ADD_ASSIGN && isString(info.TypeOf(n.Lhs[0])) {
			return n.TokPos, 2
		}
		if n.Tok == token.DEFINE {
			return n.Pos(), 1
		}
	case *ast.IncDecStmt:
		if isMapElement(info, n.X) {
			return n.TokPos, 2
		}
	case *ast.CompositeLit:
		return n.Lbrace, 1
	case *ast.ValueSpec, *ast.FuncLit:
		return n.Pos(), 1
	}
	return token.NoPos, 0
}

func isMapElement(info *types.Info, e ast.Expr) bool {
	index, ok := ast.Unparen(e).(*ast.IndexExpr)
	return ok && isMap(info.TypeOf(index.X))
}

func isMap(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Map)
	return ok
}

func hasCall(n ast.Node) bool {
	for inner := range ast.Preorder(n) {
		if _, ok := inner.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}

func isString(t types.Type) bool {
	return t != nil && types.Identical(t.Underlying(), types.Typ[types.String])
}

// PlaceOf returns the place of a piece of syntax, given the nodes around it from the file inward.
func (x *Index) PlaceOf(f *source.File, around []ast.Node) Place {
	pkg, name := f.Pkg.PkgPath, "init"
	if f.Pkg.Name == "main" {
		pkg = "main"
	}
	if decl, ok := around[1].(*ast.FuncDecl); ok {
		name = nameOf(decl)
	}
	last := strings.LastIndexByte(pkg, '/') + 1
	p := Place{Frame: allocs.Frame{Function: pkg[:last] + strings.ReplaceAll(pkg[last:], ".", "%2e") + "." + name}, Owner: ownerOf(f.Pkg), File: f, Func: around[1]}
	for _, n := range around {
		if isClosure(f, n) {
			p.Func = n
		}
	}
	return p
}
