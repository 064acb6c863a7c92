package rewrite

import (
	"go/ast"
	"go/token"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// commaOK returns the left side of "x, ok := v.(T)". For anything else they are not Valid.
func commaOK(assertion node) (result, ok node) {
	if _, is := source.Is[*ast.TypeAssertExpr](assertion); !is {
		return node{}, node{}
	}
	switch parent := assertion.Parent(); syntax := parent.Node().(type) {
	case *ast.AssignStmt:
		if len(syntax.Lhs) == 2 && len(syntax.Rhs) == 1 {
			return parent.At(syntax.Lhs[0]), parent.At(syntax.Lhs[1])
		}
	case *ast.ValueSpec:
		if len(syntax.Names) == 2 && len(syntax.Values) == 1 {
			return parent.At(syntax.Names[0]), parent.At(syntax.Names[1])
		}
	}
	return node{}, node{}
}

// rewriteCommaOK adapts an assertion that says whether there was a value.
//
//	x, _ := p.Get().(*T)     →    x := p.Get()
//	x, ok := p.Get().(*T)    →    x, ok := p.TryGet()           if there is no New
//	x, ok := v.(*T)          →    x, ok := v, v != nil
func (p *planner) rewriteCommaOK(assertion, value node, v *find.Variable, result, ok node) {
	syntax := assertion.Node().(*ast.TypeAssertExpr)
	switch {
	case ok.Text() == "_":
		p.edit(ok, result.Node().End(), ok.Node().End(), "")
		p.unassert(assertion)
	case v == nil && !p.hasNew() && p.canTry(value):
		p.try(value)
		p.edit(assertion, syntax.X.End(), syntax.End(), "")
	case find.IsInterface(p.Element): // the assertion still compiles, and means the same
	case v == nil && p.nilMeansNoValue() && p.testResult(assertion, result, ok):
		p.unassert(assertion)
	case p.isPresent(value):
		p.unassert(assertion)
		p.after(assertion.Parent(), ", "+p.builtin(assertion, "true"))
	case v != nil:
		p.checkNilTest(value, v)
		p.unassert(assertion)
		p.after(assertion.Parent(), ", "+value.Text()+" != "+p.builtin(assertion, "nil"))
	default:
		p.checkNilTest(value, nil)
		p.refuse(assertion, "an assertion asks whether Get gave a value, in a form that repool does not rewrite")
	}
}

// testResult has ok come from a test of the result, if the statement allows that.
//
//	if x, ok := p.Get().(*T); ok {    →    if x := p.Get(); x != nil {
//	x, ok := p.Get().(*T)             →    x := p.Get()
//	                                       ok := x != nil
func (p *planner) testResult(assertion, result, ok node) bool {
	statement := assertion.Parent()
	assign, isAssign := source.Is[*ast.AssignStmt](statement)
	x, isName := source.Is[*ast.Ident](result)
	flag, okIsName := source.Is[*ast.Ident](ok)
	if !isAssign || !isName || !okIsName || x.Name == "_" || !p.isElement(result, result.Type()) {
		return false
	}
	p.builtin(statement, "nil")
	operator := func(name *ast.Ident) string {
		if statement.Info().Defs[name] != nil {
			return ":="
		}
		return "="
	}
	switch condition, test := p.onlyTest(statement, ok); {
	case condition.Valid():
		p.replace(condition, x.Name+test)
	case isInBlock(statement):
		p.addLine(statement, flag.Name+" "+operator(flag)+" "+x.Name+" != nil")
	default:
		return false
	}
	p.edit(statement, x.End(), assign.TokPos+token.Pos(len(assign.Tok.String())), " "+operator(x))
	return true
}

// onlyTest returns the condition that follows a statement, if that is ok or !ok and
// nothing else uses ok. It also returns the same test of a value.
func (p *planner) onlyTest(statement, ok node) (condition node, test string) {
	declared := statement.Info().Defs[ok.Node().(*ast.Ident)]
	if condition = conditionAfter(statement); !condition.Valid() || declared == nil {
		return node{}, ""
	}
	operand, test := condition, " != nil"
	if not, is := source.Is[*ast.UnaryExpr](condition); is && not.Op == token.NOT {
		operand, test = condition.At(not.X), " == nil"
	}
	if operand.Object() != declared {
		return node{}, ""
	}
	for n := range statement.Parent().Inside() {
		if n.Object() == declared && n != ok && n != operand {
			return node{}, ""
		}
	}
	return condition, test
}
