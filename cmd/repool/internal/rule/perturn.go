package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/cfg"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// perTurn moves a map or a slice out of a loop, if each turn makes one and is the last to use it.
//
//	                                     seen := map[*Node]bool{}
//	for _, s := range samples {          for _, s := range samples {
//	    seen := map[*Node]bool{}    →        clear(seen)
//
// A slice that starts empty is cut to [:0], and one of a fixed length is cleared.
func perTurn(s *Site) *Candidate {
	l := s.variableThatGrows()
	if l == nil || !l.declares || !isSlice(l.variable.Type()) && !source.IsKind[*types.Map](l.variable.Type()) {
		return nil
	}
	stmt := s.File.Root().At(l.stmt)
	loop, _, ok := loopAround(stmt)
	if !ok {
		return nil
	}
	t := &turn{Site: s, local: l, at: stmt, loop: loop}
	if t.check() != nil { // a cure that does not apply is no advice either
		return nil
	}
	return &Candidate{
		Cure: "make it once, and clear it", Saves: 0.9,
		Advice: fmt.Sprintf("Each turn of the loop makes a new %s, and is the last to use it. One can serve them all.", l.name.Name),
		Fix:    t.fix,
	}
}

// variableThatGrows returns the declaration of the variable that the site makes, or adds to.
func (s *Site) variableThatGrows() *local {
	if element, ok := s.mapElement(); ok {
		return declarationOf(s.At(element.X))
	}
	if grown, ok := appendAt(s.value()); ok {
		return declarationOf(grown.to)
	}
	if value, ok := source.Is[ast.Expr](s.value()); ok && (s.value().Builtin() == "make" || is[*ast.CompositeLit](value)) {
		return localAt(s.File, value)
	}
	return nil
}

type turn struct {
	*Site
	*local
	at, loop source.Node
	origins  []ast.Node // that may make its array
}

// length returns the length that a slice is made with, or nil if it starts empty.
func (t *turn) length() ast.Expr {
	if call, ok := t.local.value.(*ast.CallExpr); ok && isSlice(t.variable.Type()) {
		if n := t.Info().Types[call.Args[1]].Value; n == nil || constant.Sign(n) != 0 {
			return call.Args[1]
		}
	}
	return nil
}

func (t *turn) check() error {
	value, top := t.local.value, topOf(t.loop)
	switch literal, _ := value.(*ast.CompositeLit); {
	case value == nil && isSlice(t.variable.Type()):
	case t.typ != nil:
		return errors.New("its variable may have another type than its value")
	case literal != nil && literal.Elts == nil, value != nil && t.at.At(value).Builtin() == "make" && t.hasHarmlessSizes(value.(*ast.CallExpr)):
		t.origins = append(t.origins, value)
	default:
		return errors.New("it does not start empty")
	}
	_, hasStart := startOf(t.loop)
	uses := usesOf(t.variable, top)
	isOther := func(id *ast.Ident) bool {
		return id.Name == t.name.Name && t.Info().ObjectOf(id) != t.variable && !isMember(t.Info().ObjectOf(id))
	}
	if !hasStart || isOverFunction(t.loop) || has(top, isOther) || slices.ContainsFunc(uses, func(use source.Node) bool { return !inSameFunction(use, t.at) }) {
		return errors.New("its variable cannot move out of the loop")
	}
	for _, use := range slices.DeleteFunc(slices.Clone(uses), func(use source.Node) bool { return !mayChange(use) }) {
		stmt, field, _ := use.Up()
		if field != edge.AssignStmt_Lhs || t.length() != nil {
			return errors.New("its variable is given another value")
		}
		grown, ok := appendAt(stmt.At(stmt.Node().(*ast.AssignStmt).Rhs[0]))
		if t.origins = append(t.origins, grown.call); !ok {
			return errors.New("its variable is given another value")
		}
	}
	if value == nil && t.isUsedWhileNil(uses) {
		return errors.New("the turn could tell it from a nil slice")
	}
	for _, origin := range t.origins {
		fate := t.Lifetime.InCall(origin)
		if fate.Escape != nil || !fate.DiesWithin(t.rest, t.Info()) || t.length() == nil && fate.Extended.IsValid() || value == nil && fate.NilTested.IsValid() {
			return errors.New("the turn could tell it from a new one")
		}
	}
	return nil
}

// isUsedWhileNil reports whether the slice has a use that none of its appends leads to. Such a use has
// only the constant nil, which package lifetime does not follow.
func (t *turn) isUsedWhileNil(uses []source.Node) bool {
	function, _ := t.at.Function()
	graph := cfg.New(bodyOf(function), func(call *ast.CallExpr) bool { return function.At(call).Builtin() != "panic" })
	seen := map[*cfg.Block]bool{}
	var reached []ast.Node
	var walk func(block *cfg.Block, from int)
	walk = func(block *cfg.Block, from int) {
		for _, n := range block.Nodes[from:] {
			if n.Pos() <= t.name.Pos() && t.name.Pos() < n.End() { // the next turn
				return
			}
			reached = append(reached, n)
		}
		for _, next := range block.Succs {
			if !seen[next] {
				seen[next] = true
				walk(next, 0)
			}
		}
	}
	for _, block := range graph.Blocks {
		for i, n := range block.Nodes {
			if stmt, ok := n.(*ast.AssignStmt); ok && block.Live && slices.Contains(t.origins, ast.Node(stmt.Rhs[0])) {
				walk(block, i+1)
			}
		}
	}
	return slices.ContainsFunc(uses, func(use source.Node) bool {
		parent, field, index := use.Up()
		isOwn := field == edge.AssignStmt_Lhs || field == edge.CallExpr_Args && index == 0 && slices.Contains(t.origins, parent.Node())
		return !isOwn && parent.Builtin() != "len" && !anyInside([]token.Pos{use.Node().Pos()}, reached)
	})
}

func isMember(object types.Object) bool { return object == nil || object.Parent() == nil }

// hasHarmlessSizes reports whether the sizes of a make can be left out, or taken before the loop.
func (t *turn) hasHarmlessSizes(call *ast.CallExpr) bool {
	return !slices.ContainsFunc(call.Args[1:], func(size ast.Expr) bool {
		n := t.at.At(size)
		isLength := n.Builtin() == "len" && t.isPure(n) && !has(n, always[*ast.IndexExpr]) && !has(n, always[*ast.SliceExpr])
		return !isConstant(n) && (t.length() != nil || !isLength)
	})
}

func (t *turn) fix() (source.Change, error) {
	e, name := t.edit(), t.name.Name
	start, _ := startOf(t.loop)
	spelling, err := e.Spell(start, t.variable.Type())
	declaration, renew := name+" := "+spelling+"{}", "clear("+name+")"
	if call, ok := t.local.value.(*ast.CallExpr); ok && !slices.ContainsFunc(call.Args[1:], func(size ast.Expr) bool { return !isConstant(t.at.At(size)) }) {
		declaration = name + " := " + e.Text(call)
	} else if t.local.value == nil {
		declaration = "var " + name + " " + spelling
	}
	switch of, isMap := t.variable.Type().Underlying().(*types.Map); {
	case !isMap && t.length() == nil:
		renew = name + " = " + name + "[:0]"
	case !isMap && len(t.local.value.(*ast.CallExpr).Args) > 2:
		err = errors.New("its spare capacity would not be cleared")
	case e.HasGo("go1.21") && e.IsBuiltin("clear", t.stmt.Pos()):
	case isMap && !lifetime.Holds(of.Key(), mayDifferFromItself):
		renew = fmt.Sprintf("for %s := range %s {\n\tdelete(%[2]s, %[1]s)\n}", source.FreshLocal("key", topOf(t.loop).Node()), name)
	default:
		err = cmp.Or(err, errors.New("clear is newer than the module's go line"))
	}
	e.insertBefore(start, declaration)
	e.ReplaceNode(t.stmt, renew)
	if err == nil {
		err = t.owners.reuse(t.origins...)
	}
	return *e.Change, err
}

// mayDifferFromItself is true of the types that can hold a NaN, which delete does not find.
func mayDifferFromItself(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 || types.IsInterface(t)
}
