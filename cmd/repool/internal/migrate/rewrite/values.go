package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// rewriteValues adapts each use of what Get returns.
func (p *planner) rewriteValues() {
	for _, get := range p.Gets {
		p.rewriteValue(get, nil)
	}
	for _, v := range p.Variables {
		if v.Type.Valid() {
			p.replace(v.Type, p.spell(v.Type))
		}
		tried := p.rewriteAsTryGet(v)
		for _, read := range v.Reads {
			if !tried || !isNilTest(read) {
				p.rewriteValue(read, v)
			}
		}
	}
}

// rewriteValue adapts the use of a call of Get, or of the variable v. Its cases are all the uses that are allowed.
func (p *planner) rewriteValue(value node, v *find.Variable) {
	parent, field, _ := value.Up()
	to := find.AssignedTo(value)
	switch {
	case field == edge.ExprStmt_X, field == edge.GoStmt_Call, field == edge.DeferStmt_Call, to.Valid() && to.Text() == "_":
	case to.Valid() && p.isVariable(to):
	case field == edge.CallExpr_Args && find.IsPut(parent):
		if !p.canBeNil() && !p.isPresent(value) {
			p.refuse(value, "what Get returns is Put, even if there was no value")
		}
	case isNilTest(value):
		p.checkNilTest(value, v)
	case field == edge.TypeAssertExpr_X && parent.Node().(*ast.TypeAssertExpr).Type != nil:
		p.rewriteAssertion(parent, value, v)
	case field == edge.TypeAssertExpr_X && find.IsInterface(p.Element): // a type switch
	case find.IsInterface(p.Element), p.fitsInterface() && p.isPresent(value):
		p.before(value, p.builtin(value, "any")+"(")
		p.after(value, ")")
	case field == edge.TypeAssertExpr_X:
		p.refuse(value, "what Get returns is used in a type switch")
	default:
		p.refuse(value, "what Get returns is used as an any")
	}
}

func (p *planner) isVariable(n node) bool {
	return n.Object() != nil && slices.ContainsFunc(p.Variables, func(v *find.Variable) bool { return v.Name.Place() == n.File.PlaceOf(n.Object()) })
}

// fitsInterface reports whether a T goes into an interface with no allocation.
func (p *planner) fitsInterface() bool {
	return p.canBeNil() && !source.IsKind[*types.Slice](p.Element)
}

// isNilTest reports whether a value is compared with nil.
func isNilTest(value node) bool {
	parent := value.Parent()
	test, ok := source.Is[*ast.BinaryExpr](parent)
	return ok && (parent.At(test.X).IsNil() || parent.At(test.Y).IsNil())
}

// checkNilTest refuses unless a test for nil will have the same result on a T.
func (p *planner) checkNilTest(value node, v *find.Variable) {
	switch {
	case !p.canBeNil():
		p.refuse(value, "what Get returns is tested for nil, and a %s cannot be nil", p.Spelling)
	case !p.nilMeansNoValue():
		p.refuse(value, "what Get returns is tested, and New may return a nil %s, which that test takes for a value", p.Spelling)
	case v != nil && !find.IsInterface(p.Element) && !p.ask(value, false).NeverHolds(value):
		p.refuse(value, "%s is tested, and may hold a nil %s, which that test takes for a value", v.Name.Text(), p.Spelling)
	}
}

// rewriteAsTryGet applies where no pool has a New, and the if that follows tests for nil.
//
//	if v := p.Get(); v != nil {    →    if v, ok := p.TryGet(); ok {
func (p *planner) rewriteAsTryGet(v *find.Variable) bool {
	statement := v.Name.Parent()
	assign, ok := source.Is[*ast.AssignStmt](statement)
	if !ok || len(assign.Lhs) != 1 || p.hasNew() {
		return false
	}
	get, condition := statement.At(assign.Rhs[0]), conditionAfter(statement)
	tests := slices.DeleteFunc(slices.Clone(v.Reads), func(read node) bool { return !isNilTest(read) })
	if !condition.Valid() || len(tests) == 0 || !p.canTry(get) || slices.ContainsFunc(tests, func(test node) bool { return !condition.Contains(test.Cursor) }) {
		return false
	}
	if len(tests) == len(v.Reads) { // v would be unused
		return false
	}
	hit := source.FirstFree("ok", func(name string) bool {
		return statement.File.Lookup(name, statement.Node().Pos()) != nil || source.Mentions(statement.Parent().Node(), name)
	})
	p.after(v.Name, ", "+hit)
	p.try(get)
	for _, test := range tests {
		if comparison := test.Parent(); comparison.Node().(*ast.BinaryExpr).Op == token.EQL {
			p.replace(comparison, "!"+hit)
		} else {
			p.replace(comparison, hit)
		}
	}
	return true
}

// conditionAfter returns that of the if which a statement begins, or which follows it.
// If there is none, it is not Valid.
func conditionAfter(statement node) node {
	outer := statement.Parent()
	if statement.ParentEdgeKind() != edge.IfStmt_Init {
		next, ok := statement.NextSibling()
		if !ok || !isInBlock(statement) {
			return node{}
		}
		outer = node{Cursor: next, File: statement.File}
	}
	if test, ok := source.Is[*ast.IfStmt](outer); ok && (test.Init == nil || test.Init == statement.Node()) {
		return outer.At(test.Cond)
	}
	return node{}
}

// isInBlock reports whether another statement can follow this one.
func isInBlock(statement node) bool {
	return slices.Contains([]edge.Kind{edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body}, statement.ParentEdgeKind())
}

func selectorOf(get node) *ast.SelectorExpr {
	return ast.Unparen(get.Node().(*ast.CallExpr).Fun).(*ast.SelectorExpr)
}

// canTry reports whether a Get can become a TryGet. A struct that embeds the pool may have its own.
func (p *planner) canTry(get node) bool {
	return selectorOf(get).Sel.Name == "Get" && !hasMember(get.At(selectorOf(get).X), "TryGet")
}

func hasMember(n node, name string) bool {
	member, _, _ := types.LookupFieldOrMethod(n.Type(), true, nil, name)
	return member != nil
}

func (p *planner) try(get node) { p.replace(get.At(selectorOf(get).Sel), "TryGet") }

// rewriteAssertion takes out an assertion that the value is a T.
//
//	p.Get().(*T)    →    p.Get()
func (p *planner) rewriteAssertion(assertion, value node, v *find.Variable) {
	typ := assertion.At(assertion.Node().(*ast.TypeAssertExpr).Type)
	if !p.isElement(typ, typ.Type()) {
		return // T is an interface
	}
	if result, ok := commaOK(assertion); ok.Valid() {
		p.rewriteCommaOK(assertion, value, v, result, ok)
		return
	}
	// The assertion panics if there is no value, and a typed Get would not.
	switch why := p.whyEmpty(); {
	case p.ask(value, why == "").IsNever(value):
		p.unassert(assertion)
	case find.IsInterface(p.Element): // the assertion still compiles, and means the same
	default:
		p.refuse(assertion, "%s, so an assertion on Get may panic, and a typed Get would not", cmp.Or(why, "its variable may be nil"))
	}
}

// unassert leaves the value of an assertion.
//
// A pointer to an array gets a conversion in its place. Go 1.26's compiler crashes
// if one is sliced that comes from a generic method which was not inlined.
func (p *planner) unassert(assertion node) {
	syntax, closing := assertion.Node().(*ast.TypeAssertExpr), ""
	if pointer, ok := p.Element.Underlying().(*types.Pointer); ok && source.IsKind[*types.Array](pointer.Elem()) {
		p.before(assertion, "("+assertion.At(syntax.Type).Text()+")(")
		closing = ")"
	}
	p.edit(assertion, syntax.X.End(), syntax.End(), closing)
	p.dropNolint(assertion)
}

// dropNolint removes the comment that excused an assertion, which a linter would now report.
func (p *planner) dropNolint(assertion node) {
	src, _ := assertion.File.Program.ReadFile(assertion.Place().File) // it was loaded
	at := assertion.Place()
	start := strings.LastIndexByte(string(src[:at.Start]), '\n') + 1
	line, _, _ := strings.Cut(string(src[start:]), "\n")
	line = strings.TrimRight(line, " \t\r")
	if code, ok := strings.CutSuffix(line, "//nolint:forcetypeassert"); ok && strings.Count(code, ".(") == 1 {
		position := func(offset int) token.Pos { return assertion.Node().Pos() + token.Pos(start+offset-at.Start) }
		p.edit(assertion, position(len(strings.TrimRight(code, " \t"))), position(len(line)), "")
	}
}
