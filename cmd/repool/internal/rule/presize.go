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
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// presizeSlice gives a capacity to an empty slice that gets one append in each turn of a loop
// whose count is known. It ends with no spare capacity, so no later append can begin to share it.
//
//	var names []string           var names []string
//	                             if len(users) > 0 {
//	                        →        names = make([]string, 0, len(users))
//	                             }
//	for _, u := range users {    for _, u := range users {
func presizeSlice(s *Site) *Candidate {
	grown, ok := appendAt(s.value())
	if !ok || variableOf(grown.to) == nil {
		return nil
	}
	return &Candidate{
		Cure: "a capacity for append", Saves: 0.6,
		Advice: fmt.Sprintf("The slice %s allocates again each time it grows. Make it with the capacity that it needs.", grown.to.Text()),
		Fix:    func() (source.Change, error) { return s.presize(grown) },
	}
}

// A growth is a statement of the form to = append(to, ...).
type growth struct {
	stmt, to source.Node
	call     *ast.CallExpr
}

func appendAt(n source.Node) (g growth, ok bool) {
	if g.call, ok = callOf(n, "append"); !ok {
		return g, false
	}
	g.stmt, g.to = n.Parent(), n.At(g.call.Args[0])
	stmt, ok := source.Is[*ast.AssignStmt](g.stmt)
	return g, ok && stmt.Tok == token.ASSIGN && len(stmt.Lhs) == 1 && len(g.call.Args) > 1 && types.ExprString(stmt.Lhs[0]) == types.ExprString(g.call.Args[0])
}

// A counted is a loop whose number of turns is known at its start.
type counted struct {
	source.Node
	body     *ast.BlockStmt
	start    token.Pos
	count    string
	of       source.Node // the count, or what it is the length of
	isLength bool        // the count is that of something in memory
}

// countedAround returns the loop that runs stmt once in each turn, unless it returns.
func (b *Build) countedAround(stmt source.Node) (c counted, err error) {
	var ok bool
	if c.Node, c.body, ok = loopAround(stmt); !ok || stmt.Parent().Node() != c.body {
		return c, errors.New("it does not grow once in each turn of a loop")
	}
	c.of, ok = c.countOf()
	var runsEachTurn, mayStop bool
	if c.start, runsEachTurn = startOf(c.Node); !ok || !b.isPure(c.of) || has(c.of, always[*ast.CompositeLit]) {
		return c, errors.New("the count of its loop is not known at the start")
	}
	for n := range c.At(c.body).Inside() {
		branch, isBranch := source.Is[*ast.BranchStmt](n)
		if inner, _, _ := loopAround(n); isBranch && inSameFunction(n, stmt) && branch.Tok != token.FALLTHROUGH && (branch.Label != nil || inner == c.Node && !isInSwitch(n, c.Node)) {
			runsEachTurn = false
		}
		_, isReturn := source.Is[*ast.ReturnStmt](n)
		mayStop = mayStop || isReturn && inSameFunction(n, stmt)
	}
	// A count that the loop never reaches may be one that no memory could hold.
	mayStop = mayStop || has(c.At(c.body), func(call *ast.CallExpr) bool { return c.At(call).Builtin() == "panic" })
	if !runsEachTurn || mayStop && !c.isLength {
		return c, errors.New("its loop may end early, or skip a turn")
	}
	return c, nil
}

// isInSwitch reports whether n is a break that ends a switch or a select inside loop.
func isInSwitch(n, loop source.Node) bool {
	for around := range n.Enclosing((*ast.CaseClause)(nil), (*ast.CommClause)(nil)) {
		return n.Node().(*ast.BranchStmt).Tok == token.BREAK && loop.Contains(around)
	}
	return false
}

// countOf sets the count, and returns the expression that it is made of.
func (c *counted) countOf() (source.Node, bool) {
	if loop, ok := source.Is[*ast.RangeStmt](c.Node); ok {
		over := c.At(loop.X)
		switch t := over.Type().Underlying().(type) {
		case *types.Slice, *types.Array, *types.Map:
			c.count, c.isLength = "len("+over.Text()+")", true
			return over, c.File.IsBuiltin("len", loop.Pos())
		case *types.Basic:
			c.count, c.isLength = over.Text(), over.Builtin() == "len"
			return over, t.Info()&types.IsInteger != 0
		}
		return over, false
	}
	loop := c.Node.Node().(*ast.ForStmt)
	first, _ := loop.Init.(*ast.AssignStmt)
	test, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if first == nil || test == nil || step == nil || first.Tok != token.DEFINE || len(first.Lhs) != 1 || test.Op != token.LSS || step.Tok != token.INC {
		return c.Node, false
	}
	index, limit, zero := c.At(first.Lhs[0]).Object(), c.At(test.Y), c.Info().Types[first.Rhs[0]].Value
	c.count, c.isLength = limit.Text(), limit.Builtin() == "len"
	isChanged := func(id *ast.Ident) bool {
		v, ok := c.Info().Uses[id].(*types.Var)
		return ok && (v == index || slices.ContainsFunc(usesOf(v, c.At(c.body)), mayChange))
	}
	basic, _ := limit.Type().Underlying().(*types.Basic)
	return limit, zero != nil && constant.Sign(zero) == 0 && c.At(test.X).Object() == index && c.At(step.X).Object() == index &&
		basic != nil && basic.Info()&types.IsInteger != 0 && !has(limit, isChanged) && !slices.ContainsFunc(usesOf(index, c.At(c.body)), mayChange)
}

// presize gives a capacity to the slice, and to each other that grows with it.
func (s *Site) presize(grown growth) (source.Change, error) {
	loop, err := s.countedAround(grown.stmt)
	if err = cmp.Or(err, s.checkPresized(grown, loop)); err != nil {
		return source.Change{}, err
	}
	e, count := s.edit(), loop.count
	test := ""
	if !loop.isLength && strings.Contains(count, "(") {
		count = source.FreshLocal("n", topOf(s.Node).Node())
		test = count + " := " + loop.count + "; "
	}
	test += count + " > 0"
	// A count that is not a length may be a false one from the input, which a panic keeps the loop from reaching.
	most := "1<<20"
	var lines []string
	for _, stmt := range loop.body.List {
		assign, ok := stmt.(*ast.AssignStmt)
		if !ok {
			continue
		}
		g, ok := appendAt(loop.At(assign.Rhs[0]))
		if !ok || variableOf(g.to) == nil || g.call != grown.call && s.checkPresized(g, loop) != nil {
			continue
		}
		spelling, err := e.Spell(loop.start, g.to.Type())
		if err != nil {
			return source.Change{}, err
		}
		if elem := elemOf(g.to.Type()); !source.IsKind[*types.Basic](elem) && !source.IsKind[*types.Pointer](elem) {
			most = "1<<16"
		}
		size := count
		if n := len(g.call.Args) - 1; n > 1 && (loop.isLength || isInt(loop.of.Type())) {
			size = fmt.Sprintf("%d*(%s)", n, count)
		} else if n > 1 {
			size = fmt.Sprintf("%d*int(%s)", n, count)
		}
		made := fmt.Sprintf("make(%s, 0, %s)", spelling, size)
		if l := declarationOf(g.to); l != nil && l.value != nil && loop.isLength && len(l.rest) > 1 && l.rest[1] == loop.Node.Node() && !s.File.Root().At(l.value).IsNil() {
			e.ReplaceNode(l.value, made)
		} else {
			lines = append(lines, g.to.Text()+" = "+made)
		}
	}
	fixed := s.Info().Types[loop.of.Node().(ast.Expr)].Value
	if !loop.isLength && fixed == nil && s.File.Pkg.TypesSizes.Sizeof(loop.of.Type()) > 2 {
		test += " && " + count + " <= " + most
	}
	switch {
	case lines == nil:
	case fixed != nil && constant.Sign(fixed) > 0:
		e.insertBefore(loop.start, strings.Join(lines, "\n"))
	default:
		e.insertBefore(loop.start, "if "+test+" {\n\t"+strings.Join(lines, "\n\t")+"\n}")
	}
	return *e.Change, nil
}

// checkPresized refuses a slice that is not empty at the loop, or whose capacity may matter.
func (s *Site) checkPresized(g growth, loop counted) error {
	v := variableOf(g.to)
	l := declarationOf(g.to)
	if g.call.Ellipsis.IsValid() || !isSlice(v.Type()) || loop.body == nil || v.Kind() != types.ResultVar && (l == nil || !isEmpty(s.File, l.value)) {
		return errors.New("its length at the end of the loop is not known")
	}
	declared := s.File.NodeAt(v.Pos())
	if outer, _, ok := loopAround(loop.Parent()); ok && !outer.Contains(declared.Cursor) || loop.Contains(declared.Cursor) || !inSameFunction(declared, loop.Node) {
		return errors.New("it is not empty at the start of the loop")
	}
	function, _ := loop.Function()
	if v.Kind() == types.ResultVar && (has(function, always[*ast.DeferStmt]) || has(loop.Node, func(exit *ast.ReturnStmt) bool { return exit.Results == nil })) {
		return errors.New("it may be returned before it is full")
	}
	for _, use := range usesOf(v, function) {
		parent, field, _ := use.Up()
		isHarmless := g.stmt.Contains(use.Cursor) && (field == edge.AssignStmt_Lhs || use == g.to) || field == edge.IndexExpr_X || parent.Builtin() == "len"
		if use.Node().Pos() < loop.Node.Node().End() && (!isHarmless || !loop.At(loop.body).Contains(use.Cursor) || !inSameFunction(use, loop.Node)) {
			return fmt.Errorf("it is used before it is full (%s)", use)
		}
	}
	fate := s.Lifetime.Capacity(g.call)
	fate.Regrown = token.NoPos // nothing can tell whether that append moves it
	return s.checkCapacity("it", fate)
}

// isEmpty reports whether a variable's first value, which may be missing, is a slice or a map with no room.
func isEmpty(f *source.File, value ast.Expr) bool {
	if value == nil || f.Root().At(value).IsNil() {
		return true
	}
	if literal, ok := value.(*ast.CompositeLit); ok {
		return literal.Elts == nil
	}
	call, ok := callOf(f.Root().At(value), "make")
	return ok && !slices.ContainsFunc(call.Args[1:], func(size ast.Expr) bool {
		n := f.Pkg.TypesInfo.Types[size].Value
		return n == nil || constant.Sign(n) != 0
	})
}

// presizeMap gives a size to an empty map that gets a new key in each turn of a loop.
//
//	byID := map[int]*User{}    →    byID := make(map[int]*User, len(users))
//	for _, u := range users {
//	    byID[u.ID] = u
func presizeMap(s *Site) *Candidate {
	element, ok := s.mapElement()
	if !ok {
		return nil
	}
	return &Candidate{
		Cure: "a size for the map", Saves: 0.5,
		Advice: "The map allocates again each time it grows. Make it with the number of entries that you expect, or clear it and use it again.",
		Fix: func() (source.Change, error) {
			e, l := s.edit(), declarationOf(s.At(element.X))
			loop, err := s.countedAround(s.Node)
			switch stmt, _ := source.Is[*ast.AssignStmt](s.Node); {
			case err != nil:
			case stmt == nil || stmt.Tok != token.ASSIGN || has(s.At(stmt.Rhs[0]), func(id *ast.Ident) bool { return s.At(id).Object() == s.At(element.X).Object() }):
				err = errors.New("its keys may repeat, so the count of the loop may be far too large")
			case l == nil || l.value == nil || !isEmpty(s.File, l.value) || s.File.Root().At(l.value).IsNil() || !loop.isLength || !s.isSameAt(loop, l):
				err = errors.New("it is not made empty just before a loop over a slice or a map")
			default:
				spelling, _ := e.Spell(l.stmt.Pos(), l.variable.Type())
				e.ReplaceNode(l.value, fmt.Sprintf("make(%s, %s)", spelling, loop.count))
			}
			return *e.Change, err
		},
	}
}

// mapElement returns the element of a map that the site assigns to.
func (s *Site) mapElement() (*ast.IndexExpr, bool) {
	var target ast.Expr
	switch stmt := s.Node.Node().(type) {
	case *ast.AssignStmt:
		target = stmt.Lhs[0]
	case *ast.IncDecStmt:
		target = stmt.X
	}
	element, ok := target.(*ast.IndexExpr)
	return element, ok && source.IsKind[*types.Map](s.At(element.X).Type())
}

// isSameAt reports whether the count of a loop can be taken at an earlier statement of its block.
// Only declarations of empty values may lie between, so it cannot begin to panic sooner.
func (s *Site) isSameAt(loop counted, l *local) bool {
	at := slices.Index(l.rest, loop.Node.Node().(ast.Stmt))
	return at > 0 && !slices.ContainsFunc(l.rest[1:at], func(stmt ast.Stmt) bool {
		assign, isAssign := stmt.(*ast.AssignStmt)
		return !is[*ast.DeclStmt](stmt) && (!isAssign || assign.Tok != token.DEFINE) || has(s.File.Root().At(stmt), func(call *ast.CallExpr) bool { return s.File.Callee(call) != "make" }) ||
			has(s.File.Root().At(stmt), func(id *ast.Ident) bool { return s.Info().Defs[id] != nil && strings.Contains(loop.count, id.Name) })
	})
}
