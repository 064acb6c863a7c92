package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// sprintf leaves out a string that is only copied somewhere else.
//
//	b.WriteString(fmt.Sprintf("%d", n))    →    fmt.Fprintf(&b, "%d", n)
//	w.Write([]byte(fmt.Sprintf("%d", n)))  →    fmt.Fprintf(w, "%d", n)
//	[]byte(fmt.Sprintf("%d", n))           →    fmt.Appendf(nil, "%d", n)
//
// The turns of a loop append to one buffer, if each is the last to use its text.
func sprintf(s *Site) *Candidate {
	printed := s.value()
	if isConversionToBytes(printed) {
		printed = printed.At(printed.Node().(*ast.CallExpr).Args[0])
	}
	call, ok := callOf(printed, "fmt.Sprintf", "fmt.Sprint", "fmt.Sprintln")
	if !ok || !is[*ast.SelectorExpr](call.Fun) || hasTuple(printed, call) {
		return nil
	}
	whole := printed
	if isConversionToBytes(printed.Parent()) {
		whole = printed.Parent()
	}
	write, _ := source.Is[*ast.CallExpr](whole.Parent())
	if write == nil || !is[*ast.SelectorExpr](write.Fun) || !isWrite(whole.Parent()) {
		if write = nil; whole == printed {
			return nil
		}
	}
	p := &printing{s, call, whole, write}
	c := &Candidate{Cure: "fmt." + p.function("Append"), Saves: 0.5, Advice: "The text is made as a string, and then copied. Package fmt can write it where it is needed.", Fix: p.appendText}
	if write != nil {
		c.Cure, c.Saves, c.Fix = "fmt."+p.function("Fprint"), 0.8, p.writeDirectly
	}
	return c
}

func isConversionToBytes(n source.Node) bool {
	call, ok := source.Is[*ast.CallExpr](n)
	return ok && n.At(call.Fun).IsType() && types.Identical(n.Type(), types.NewSlice(types.Typ[types.Byte]))
}

// isWrite reports whether n is a Write of an interface, or a Write or WriteString of a buffer.
func isWrite(n source.Node) bool {
	call := n.Node().(*ast.CallExpr)
	method, _ := n.At(call.Fun).Object().(*types.Func)
	to := n.At(call.Fun.(*ast.SelectorExpr).X).Type()
	isBuffer := contract.Lists("bytes.Buffer strings.Builder", strings.TrimPrefix(to.String(), "*"))
	return method != nil && (method.Name() == "Write" && contract.IsStream(method) && (isBuffer || types.IsInterface(to)) || method.Name() == "WriteString" && isBuffer)
}

type printing struct {
	*Site
	sprint *ast.CallExpr
	whole  source.Node   // that call, or its conversion
	write  *ast.CallExpr // that it is the argument of, or nil
}

// function returns the name of the function that prints in the same way, such as Fprintf for Sprintf.
func (p *printing) function(prefix string) string {
	return prefix + strings.TrimPrefix(p.sprint.Fun.(*ast.SelectorExpr).Sel.Name, "Sprint")
}

func (p *printing) replace(old ast.Node, prefix, first string) (source.Change, error) {
	e := p.edit()
	if e.HasComment(old.Pos(), p.sprint.Lparen) || e.HasComment(p.sprint.Rparen, old.End()) {
		return source.Change{}, errors.New("a comment is in the way")
	}
	e.Replace(old.Pos(), p.sprint.Lparen+1, e.Text(p.sprint.Fun.(*ast.SelectorExpr).X)+"."+p.function(prefix)+"("+first+", ")
	e.Replace(p.sprint.End(), old.End(), "")
	return *e.Change, nil
}

func (p *printing) writeDirectly() (source.Change, error) {
	to := p.whole.Parent().At(p.write.Fun.(*ast.SelectorExpr).X)
	first := to.Text()
	if types.IsInterface(to.Type()) { // which is now given fmt's own buffer
		fate := p.Lifetime.Lent(p.write, 0, "Write")
		if err := cmp.Or(p.escapes("fmt's buffer", fate), p.checkCapacity("the slice", fate)); err != nil {
			return source.Change{}, err
		}
	} else if !source.IsKind[*types.Pointer](to.Type()) {
		first = "&" + first
	}
	if _, field, _ := p.whole.Parent().Up(); field == edge.DeferStmt_Call || field == edge.GoStmt_Call {
		return source.Change{}, errors.New("the text would be made later")
	}
	if !isSteady(to) && slices.ContainsFunc(p.sprint.Args, func(arg ast.Expr) bool { return !p.isPure(p.whole.At(arg)) }) {
		return source.Change{}, errors.New("an argument may change where the text goes")
	}
	return p.replace(p.write, "Fprint", first)
}

// isSteady reports whether no call can make n another stream: it is a local variable that only its
// own function sets, or a buffer that lies in what such a variable points to.
func isSteady(n source.Node) bool {
	if field, ok := source.Is[*ast.SelectorExpr](n); ok {
		return source.IsKind[*types.Struct](n.Type()) && isSteady(n.At(field.X))
	}
	v, _ := n.Object().(*types.Var)
	return v != nil && (source.IsKind[*types.Struct](v.Type()) || v.Kind() != types.PackageVar && !slices.ContainsFunc(usesOf(v, topOf(n)), func(use source.Node) bool {
		return mayChange(use) && (use.ParentEdgeKind() != edge.AssignStmt_Lhs || !inSameFunction(use, n.File.NodeAt(v.Pos())))
	}))
}

// appendText needs a text that is never empty, or the result would be nil.
func (p *printing) appendText() (source.Change, error) {
	isNeverEmpty := p.function("") == "ln"
	if p.function("") == "f" {
		format := p.Info().Types[p.sprint.Args[0]].Value
		isNeverEmpty = format != nil && verbs.ReplaceAllString(constant.StringVal(format), "") != ""
	}
	switch {
	case !p.File.HasGo("go1.19"):
		return source.Change{}, errors.New("fmt.Appendf is newer than the module's go line")
	case !isNeverEmpty:
		return source.Change{}, errors.New("an empty text would become nil")
	}
	if err := p.checkCapacity("it", p.Lifetime.Capacity(p.whole.Node())); err != nil {
		return source.Change{}, err
	}
	if change, ok := p.appendInLoop(); ok {
		return change, nil
	}
	return p.replace(p.whole.Node(), "Append", "nil")
}

// appendInLoop prints to a buffer that is declared before the loop, in a statement of its own.
func (p *printing) appendInLoop() (source.Change, bool) {
	e, whole := p.edit(), p.whole.Node()
	stmt, at, _ := source.Enclosing[ast.Stmt](p.whole)
	loop, _, ok := loopAround(p.whole)
	if !ok || isOverFunction(loop) || !is[*ast.ExprStmt](stmt) && !is[*ast.AssignStmt](stmt) || at.ParentEdgeIndex() < 0 || e.HasComment(whole.Pos(), whole.End()) {
		return source.Change{}, false
	}
	mayPrecede := func(other ast.Expr) bool {
		binary, _ := other.(*ast.BinaryExpr)
		return other.End() <= whole.Pos() && mayRunCode(at.At(other)) || binary != nil && (binary.Op == token.LAND || binary.Op == token.LOR)
	}
	block, fate := statementsOf(at.Parent().Node()), p.Lifetime.InCall(whole)
	start, hasStart := startOf(loop)
	if !hasStart || has(at, mayPrecede) || fate.Escape != nil || fate.Compared.IsValid() || !fate.DiesWithin(block[slices.Index(block, stmt):], p.Info()) {
		return source.Change{}, false
	}
	name := e.localFor(p.whole, "printed")
	e.insertBefore(start, "var "+name+" []byte")
	e.insertBefore(stmt.Pos(), fmt.Sprintf("%s = %s.%s(%[1]s[:0], %[4]s", name, e.Text(p.sprint.Fun.(*ast.SelectorExpr).X), p.function("Append"), e.Between(p.sprint.Lparen+1, p.sprint.End())))
	e.ReplaceNode(whole, name)
	return *e.Change, true
}

// verbs matches the parts of a format that may print nothing.
var verbs = regexp.MustCompile(`%[^a-zA-Z%]*([a-ce-zA-Z]|\.[^a-zA-Z%]*d)`)
