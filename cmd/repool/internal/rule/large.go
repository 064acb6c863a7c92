package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// large rewrites a struct or an array that dies in its function, or in a caller: see scope.go.
// The pool zeroes it.
//
//	p := &parser{text: text}    →    p := parserPool.NewIn(scope)
//	                                 *p = parser{text: text}
//
//	var block [4096]byte        →    block := arrayPool.NewIn(scope)
func large(s *Site) *Candidate {
	made, value := s.value(), types.Type(nil)
	_, isNew := callOf(made, "new")
	address, _ := source.Is[*ast.UnaryExpr](made)
	switch spec, _ := source.Is[*ast.ValueSpec](made); {
	case isNew && made.At(made.Node().(*ast.CallExpr).Args[0]).IsType(), address != nil && address.Op == token.AND && is[*ast.CompositeLit](address.X):
		value = made.Type().Underlying().(*types.Pointer).Elem()
	case spec != nil && len(spec.Names) == 1 && spec.Values == nil:
		made = made.At(spec.Names[0])
		value = made.Type()
	default:
		return nil
	}
	if !source.IsKind[*types.Struct](value) && !source.IsKind[*types.Array](value) || s.File.Pkg.TypesSizes.Sizeof(value) < SmallBytes {
		return nil
	}
	c := &Candidate{Cure: "repool.Slices[" + s.TypeName(value) + "]", Saves: 1, Pools: true,
		Advice: fmt.Sprintf("Each %s has about %s, and is dead when its last caller returns. So it can come from a pool.", s.TypeName(value), unit.Size(s.PerCall))}
	c.Fix = func() (source.Change, error) {
		e := s.edit()
		scope, share, err := s.lend(e, loan{Node: made})
		if err != nil {
			return source.Change{}, err
		}
		pool, err := e.poolFor(made, value)
		if c.Saves = share; err == nil {
			err = e.replaceNew(made, fmt.Sprintf("%s.NewIn(%s)", pool, scope))
		}
		return *e.Change, err
	}
	return c
}

// replaceNew puts a pointer to zeroed memory in the place of made.
func (e editor) replaceNew(made source.Node, zeroed string) error {
	switch n := made.Node().(type) {
	case *ast.Ident:
		return e.replaceVariable(made, zeroed)
	case *ast.UnaryExpr:
		if literal := n.X.(*ast.CompositeLit); literal.Elts != nil {
			return e.replaceLiteral(made, literal, zeroed)
		}
	}
	e.ReplaceNode(made.Node(), zeroed)
	return nil
}

func (e editor) replaceLiteral(made source.Node, literal *ast.CompositeLit, zeroed string) error {
	parent, field, _ := made.Up()
	if l := localAt(e.File, made.Node().(ast.Expr)); l != nil && l.declares && l.typ == nil && !source.Mentions(literal, l.name.Name) {
		e.Replace(made.Node().Pos(), literal.Pos(), fmt.Sprintf("%s\n*%s = ", zeroed, l.name.Name))
		return nil
	}
	exit, _ := source.Is[*ast.ReturnStmt](parent)
	if _, ok := startOf(parent); !ok || field != edge.ReturnStmt_Results || exit.Results[0] != made.Node() ||
		slices.ContainsFunc(exit.Results[1:], func(other ast.Expr) bool { return !made.At(other).IsNil() }) {
		return errors.New("it is not given to a variable or returned, in a statement of its own")
	}
	name := e.localFor(made, "fresh")
	e.Replace(exit.Pos(), literal.Pos(), fmt.Sprintf("%s := %s\n*%[1]s = ", name, zeroed))
	e.Insert(literal.End(), "\nreturn "+name)
	return nil
}

// replaceVariable makes a variable a pointer. Selecting from it, indexing it and slicing it mean the same.
func (e editor) replaceVariable(name source.Node, zeroed string) error {
	l := localAt(e.File, name.Node().(*ast.Ident))
	if l == nil {
		return errors.New("it is not declared in a statement of its own")
	}
	for _, use := range usesOf(l.variable, topOf(name)) {
		parent, field, _ := use.Up()
		address, _ := source.Is[*ast.UnaryExpr](parent)
		switch {
		case address != nil && address.Op == token.AND:
			e.ReplaceNode(address, l.name.Name)
		case field != edge.SelectorExpr_X && field != edge.IndexExpr_X && field != edge.SliceExpr_X && parent.Builtin() != "len":
			return fmt.Errorf("its whole value is used (%s)", use)
		}
	}
	e.ReplaceNode(l.stmt, l.name.Name+" := "+zeroed)
	return nil
}

// lentSlice rewrites a make that scratch cannot: one that dies in a caller, or that is not given
// to a variable.
//
//	out := make([]int64, n)    →    out := int64Pool.MakeIn(scope, n)
func lentSlice(s *Site) *Candidate {
	c := scratch(s)
	if c == nil {
		return nil
	}
	c.Fix = func() (source.Change, error) {
		e, made := s.edit(), s.value()
		call := made.Node().(*ast.CallExpr)
		scope, share, err := s.lend(e, loan{Node: made, check: func(fate lifetime.Fate, _ int) error { return e.checkMake(call, fate) }})
		if err != nil {
			return source.Change{}, err
		}
		pool, err := e.poolFor(made, elemOf(made.Type()))
		var length string
		if len(call.Args) == 3 {
			length = "[:" + e.Text(call.Args[1]) + "]"
		}
		e.replaceMake(call, call.Pos(), fmt.Sprintf("%s.MakeIn(%s, ", pool, scope))
		e.Insert(call.End(), length)
		c.Saves = share
		return *e.Change, err
	}
	return c
}
