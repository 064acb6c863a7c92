package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// Memory that a helper returns may still die in the helper's caller. That caller is then its
// owner. It gets a repool.Scope, and passes it down:
//
//	func Parse(text string) *Tree {         func Parse(text string) *Tree {
//	                                            var scope repool.Scope
//	                                            defer scope.Release()
//	    p := newParser(text)           →        p := newParserIn(&scope, text)
//
// Other callers keep the old function, which passes a nil Scope. An owner that makes the
// memory in a loop releases it at the end of each turn.

// A loan is memory that a rule would take from a pool.
type loan struct {
	source.Node // that makes it
	handle      *contract.Handle
	check       func(fate lifetime.Fate, callers int) error // may be nil
}

// scopes is what earlier changes have done to the functions of a build. A function passes one
// Scope to all its loans and calls. So a new call must be proved for the loans of earlier changes.
type scopes struct {
	loans map[*ast.FuncDecl][]loan     // that use the function's parameter
	calls map[*ast.FuncDecl][]handOver // that give the function a Scope
	owns  map[ast.Node]bool            // the function declares one
}

// A handOver is a call that passes a Scope: its function's own, or that one's parameter.
type handOver struct {
	source.Node
	isOwn bool
}

const mostCallers = 4 // between a loan and its owner

// lend finds the owners of a loan, and gives them a Scope. It returns the expression for that
// Scope at the loan, and the share of the site that it serves.
func (s *Site) lend(e editor, l loan) (scope string, share float64, err error) {
	fate := s.Lifetime.InCaller(l.Node.Node(), nil, l.handle)
	if fate.Escape == nil {
		if err := cmp.Or(checkEditable(s.File), l.checked(fate, 0)); err != nil {
			return "", 0, err
		}
		if scope, err = e.own(l.Node, fate); err != nil {
			return "", 0, err
		}
		return scope, 1, s.owners.reuse(l.Node.Node())
	}
	err = s.escapes("it", fate)
	for i, chain := range s.Callers {
		for n := 1; fate.Escape.Way == lifetime.Returned && n <= min(len(chain.Calls), mostCallers) && checkEditable(s.File) == nil; n++ {
			there := s.Lifetime.InCaller(l.Node.Node(), syntaxOf(chain.Calls[:n]), l.handle)
			if there.Escape != nil && there.Escape.Way == lifetime.Returned {
				continue
			}
			var change source.Change
			why := s.escapes("it", there)
			if why == nil {
				why = s.passDown(&change, l, chain.Calls[:n])
			}
			if why == nil && e.Change.Add(change) {
				share += chain.Share
			} else if i == 0 && why != nil && (there.Escape == nil || l.handle != nil) {
				err = fmt.Errorf("it is returned to %s, and there %s", chain.Calls[n-1], why.Error())
			}
			break
		}
	}
	if share == 0 {
		return "", 0, err
	}
	function, _ := l.Function()
	return parameterOf(function), share, s.owners.reuse(l.Node.Node())
}

func (l loan) checked(fate lifetime.Fate, callers int) error {
	switch {
	case fate.Escape != nil || fate.RepeatsInside():
		return errors.New("it may outlive its owner")
	case l.check != nil:
		return l.check(fate, callers)
	}
	return nil
}

func syntaxOf(calls []source.Node) (all []*ast.CallExpr) {
	for _, call := range calls {
		all = append(all, call.Node().(*ast.CallExpr))
	}
	return all
}

func parameterOf(function source.Node) string {
	return source.FreshLocal("scope", topOf(function).Node())
}

// own gives a Scope to the function that has n, and returns the expression for it. The Fate is
// that of the memory which n leads to.
func (e editor) own(n source.Node, fate lifetime.Fate) (string, error) {
	function, ok := n.Function()
	repool, err := e.library(n)
	if declaration, _ := source.Is[*ast.FuncDecl](topOf(n)); err != nil || !ok || e.IsTest() || len(e.scopes.calls[declaration]) > 0 {
		return "", cmp.Or(err, errors.New("there is no function to release it in"))
	}
	e.scopes.owns[topOf(n).Node()] = true
	if !fate.Repeats() {
		name, body := parameterOf(function), bodyOf(function)
		if function.Node() != topOf(n).Node() {
			name = e.localFor(function, "inner")
		}
		lines := []string{fmt.Sprintf("\tvar %s %sScope", name, repool), "\tdefer " + name + ".Release()"}
		if e.Fset.Position(body.List[0].Pos()).Line == e.Fset.Position(body.Lbrace).Line {
			lines = append(lines, "")
		}
		e.AddLines(body.Lbrace+1, lines...)
		return "&" + name, nil
	}
	_, stmt, _ := source.Enclosing[ast.Stmt](n)
	block := statementsOf(stmt.Parent().Node())
	at := slices.Index(block, stmt.Node().(ast.Stmt))
	if at < 0 {
		return "", errOutlivesTurn
	}
	name := e.localFor(stmt, "turn")
	e.Insert(stmt.Node().Pos(), fmt.Sprintf("var %s %sScope\n", name, repool))
	return "&" + name, e.releaseEachTurn(block[at:], fate, name+".Release()", always)
}

func bodyOf(function source.Node) *ast.BlockStmt {
	if literal, ok := source.Is[*ast.FuncLit](function); ok {
		return literal.Body
	}
	return function.Node().(*ast.FuncDecl).Body
}

// passDown passes a Scope from the function of the last call, through the others, to a loan.
func (b *Build) passDown(c *source.Change, l loan, calls []source.Node) (err error) {
	before := scopes{maps.Clone(b.scopes.loans), maps.Clone(b.scopes.calls), maps.Clone(b.scopes.owns)}
	defer func() {
		if err != nil {
			b.scopes = before
		}
	}()
	inner := l.Node
	for i, call := range calls {
		function, _ := inner.Function()
		declaration, ok := source.Is[*ast.FuncDecl](function)
		if _, field, _ := call.Up(); !ok || b.scopes.owns[declaration] || field == edge.GoStmt_Call || field == edge.DeferStmt_Call ||
			call.File.Pkg.PkgPath != inner.File.Pkg.PkgPath || call.File != inner.File && call.File.Program.IsConstrained(inner.File.Name) || checkEditable(call.File) != nil {
			return errors.New("its Scope cannot be passed down")
		}
		if i == 0 {
			b.scopes.loans[declaration] = append(slices.Clip(b.scopes.loans[declaration]), l)
		}
		next := handOver{call, i == len(calls)-1}
		if slices.Contains(b.scopes.calls[declaration], handOver{call, !next.isOwn}) {
			return errors.New("another change passes another Scope there")
		} else if !slices.Contains(b.scopes.calls[declaration], next) {
			b.scopes.calls[declaration] = append(slices.Clip(b.scopes.calls[declaration]), next)
		}
		name, err := editor{b, inner.File.EditIn(c)}.takeScope(function, call)
		if err != nil {
			return err
		}
		caller, _ := call.Function()
		e, scope := editor{b, call.File.EditIn(c)}, parameterOf(caller)
		if next.isOwn {
			if scope, err = e.own(call, b.Lifetime.InCaller(l.Node.Node(), syntaxOf(calls), l.handle)); err != nil {
				return err
			}
		}
		if err := e.giveScope(call, name, scope); err != nil {
			return err
		}
		inner = call
	}
	return b.proveScopes()
}

// proveScopes proves each loan for each way in which it can get a Scope.
func (b *Build) proveScopes() error {
	var prove func(l loan, calls []source.Node, function source.Node) error
	prove = func(l loan, calls []source.Node, function source.Node) error {
		declaration, _ := source.Is[*ast.FuncDecl](function)
		for _, call := range b.scopes.calls[declaration] {
			longer := append(slices.Clip(calls), call.Node)
			caller, _ := call.Function()
			var err error
			if !call.isOwn && len(longer) < mostCallers {
				err = prove(l, longer, caller)
			} else if fate := b.Lifetime.InCaller(l.Node.Node(), syntaxOf(longer), l.handle); !call.isOwn || l.checked(fate, len(longer)) != nil {
				err = errors.New("it may outlive its owner")
			} else {
				_, err = editor{b, call.File.Edit()}.own(call.Node, fate) // which proves the end of a turn
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for _, loans := range b.scopes.loans {
		for _, l := range loans {
			function, _ := l.Function()
			if err := prove(l, nil, function); err != nil {
				return err
			}
		}
	}
	return nil
}

// takeScope gives a function a Scope as its first parameter, and returns its name from then on.
// If it may have other callers, it gets a new name, and the old one calls it.
func (e editor) takeScope(function, call source.Node) (string, error) {
	f := function.Node().(*ast.FuncDecl)
	repool, err := e.library(function)
	if err != nil || f.Type.TypeParams != nil || source.Mentions(f, "recover") || source.Mentions(f, "Caller") || f.Doc != nil && strings.Contains(e.Text(f.Doc), "//go:") {
		return "", cmp.Or(err, errors.New("its body cannot move to another function"))
	}
	var args []string
	for _, field := range slices.Concat(cmp.Or(f.Recv, new(ast.FieldList)).List, f.Type.Params.List) {
		for _, name := range field.Names {
			args = append(args, name.Name)
		}
		if _, isVariadic := field.Type.(*ast.Ellipsis); isVariadic && field.Names != nil {
			args[len(args)-1] += "..."
		}
		if field.Names == nil || slices.Contains(args, "_") {
			return "", errors.New("a parameter has no name")
		}
	}
	parameter := fmt.Sprintf("%s *%sScope", parameterOf(function), repool)
	if f.Type.Params.NumFields() > 0 {
		parameter += ", "
	}
	e.Insert(f.Type.Params.Opening+1, parameter)
	if !f.Name.IsExported() && e.timesNamed(f.Name.Name) == 2 && source.Mentions(call.Node().(*ast.CallExpr).Fun, f.Name.Name) { // here, and in the one call
		return f.Name.Name, nil
	}

	name := e.globalFor(f, lowerInitial(f.Name.Name)+"In")
	passOn := name + "(" + strings.Join(slices.Concat([]string{"nil"}, args), ", ") + ")"
	if f.Recv != nil {
		passOn = args[0] + "." + name + "(" + strings.Join(slices.Concat([]string{"nil"}, args[1:]), ", ") + ")"
	}
	old := fmt.Sprintf("%s {\n\treturn %s\n}\n\n// %s is %s, with memory that is reused when %s is released.\n",
		e.Between(f.Pos(), f.Type.End()), passOn, name, f.Name.Name, parameterOf(function))
	e.Replace(f.Pos(), f.Name.End(), old+e.Between(f.Pos(), f.Name.Pos())+name)
	return name, nil
}

// timesNamed counts a name in all the files of the package.
func (e editor) timesNamed(name string) (times int) {
	for _, file := range e.Siblings() {
		for n := range ast.Preorder(file) {
			if id, ok := n.(*ast.Ident); ok && id.Name == name {
				times++
			}
		}
	}
	return times
}

// giveScope makes a call go to the function of that name, with a Scope as its first argument.
func (e editor) giveScope(n source.Node, name, scope string) error {
	call := n.Node().(*ast.CallExpr)
	callee := call.Fun
	if method, ok := callee.(*ast.SelectorExpr); ok && n.Info().Selections[method] != nil && n.Info().Selections[method].Kind() == types.MethodVal && !types.IsInterface(n.At(method.X).Type()) {
		callee = method.Sel
	}
	_, isName := callee.(*ast.Ident)
	if variable, isVariable := n.At(callee).Object().(*types.Var); !isName || isVariable && variable.Kind() != types.PackageVar {
		return errors.New("its function is not called by name")
	} else if hasTuple(n, call) {
		return errors.New("its arguments are not written one by one")
	}
	if len(call.Args) > 0 {
		scope += ", "
	}
	e.Replace(callee.Pos(), call.Lparen+1, name+"("+scope)
	return nil
}
