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
	"text/template"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// buildOnce moves a value out of its function, if it is built from constants and never changed.
// One whose building would fail stays, so that it fails when it did.
//
//	func valid(s string) bool {                    var word = regexp.MustCompile(`^\w+$`)
//	    word := regexp.MustCompile(`^\w+$`)   →
//	    return word.MatchString(s)                 func valid(s string) bool {
func buildOnce(s *Site) *Candidate {
	f := fixedAt(s.value())
	if _, inFunction := s.Function(); f == nil || !inFunction {
		return nil
	}
	return &Candidate{
		Cure: "build it once", Saves: 1,
		Advice: fmt.Sprintf("The %s is built from constants again in each call. A variable of the package can keep it.", f.kind),
		Fix: func() (source.Change, error) {
			e := s.edit()
			err := cmp.Or(f.invalid, s.checkUnchanged(f))
			if err == nil {
				err = e.hoist(f)
			}
			return *e.Change, err
		},
	}
}

// A fixed is an expression whose value depends on constants alone.
type fixed struct {
	source.Node
	kind    string
	value   string   // what builds it, with one result
	changes []string // for a handle: the methods that may change it. Those of a template are all but the two.
	invalid error

	use func(name string) string // what takes the place of a call with two results
}

// fixedAt returns the fixed value that n builds, or whose method it calls.
func fixedAt(n source.Node) *fixed {
	if literal, ok := source.Is[*ast.CompositeLit](n); ok {
		if kind := kindOf(n.Type()); kind != "" && literal.Type != nil && len(literal.Elts) > 0 && isFixedLiteral(n) {
			return &fixed{Node: n, kind: kind, value: n.Text()}
		}
		return nil
	}
	call, ok := source.Is[*ast.CallExpr](n)
	if !ok {
		return nil
	}
	callee := n.File.Callee(call)
	pkg, name, _ := strings.Cut(callee, ".")
	selector, _ := call.Fun.(*ast.SelectorExpr)
	switch texts, allConstant := constantsOf(n, call.Args); {
	case selector == nil:
	case callee == "strings.NewReplacer" && allConstant:
		f := &fixed{Node: n, kind: "Replacer", value: n.Text(), changes: []string{}}
		if len(texts)%2 == 1 {
			f.invalid = errors.New("it panics")
		}
		return f
	case pkg == "regexp" && len(texts) > 0 && contract.Lists("MustCompile Compile Match MatchString", name):
		return fixedRegexp(n, name, texts[0])
	case strings.HasSuffix(callee, "/template.Must") && len(call.Args) == 1:
		if f := fixedAt(n.At(call.Args[0])); f != nil && (f.Node == n || f.Node.Node() == call.Args[0]) {
			return &fixed{Node: n, kind: f.kind, value: n.Text(), changes: f.changes, invalid: f.invalid}
		}
	case strings.HasSuffix(callee, "/template.Template).Parse") && allConstant:
		if f := fixedTemplate(n, n.At(selector.X), texts[0]); f != nil {
			if _, isMust := callOf(n.Parent(), "text/template.Must", "html/template.Must"); isMust && f.Node == n {
				return &fixed{Node: n.Parent(), kind: f.kind, value: n.Parent().Text(), changes: f.changes, invalid: f.invalid}
			}
			return f
		}
	case n.Info().Selections[selector] != nil: // a Replacer and a template do most of their work at their first use
		receiver := n.At(selector.X)
		if l := declarationOf(receiver); l != nil && l.value != nil {
			receiver = n.File.Root().At(l.value)
		}
		if f := fixedAt(receiver); f != nil && (f.kind == "Replacer" || f.kind == "template" && strings.HasPrefix(callee, "(*html/")) {
			return f
		}
	}
	return nil
}

// constantsOf returns the constant strings that a list begins with, and whether those are all of it.
func constantsOf(n source.Node, args []ast.Expr) (texts []string, all bool) {
	for _, arg := range args {
		value := n.Info().Types[arg].Value
		if !isConstant(n.At(arg)) || value.Kind() != constant.String {
			return texts, false
		}
		texts = append(texts, constant.StringVal(value))
	}
	return texts, true
}

func fixedRegexp(n source.Node, function, pattern string) *fixed {
	call := n.Node().(*ast.CallExpr)
	f := &fixed{Node: n, kind: "regexp", changes: strings.Fields("Longest SubexpNames UnmarshalText"),
		value: n.File.Text(call.Fun.(*ast.SelectorExpr).X) + ".MustCompile(" + n.File.Text(call.Args[0]) + ")"}
	if _, err := regexp.Compile(pattern); err != nil {
		f.invalid = errors.New("its pattern is not valid")
	}
	switch function {
	case "Compile":
		f.use = func(name string) string { return name }
	case "Match", "MatchString":
		f.changes, f.use = nil, func(name string) string { return name + "." + function + "(" + n.File.Text(call.Args[1]) + ")" }
	}
	return f
}

func fixedTemplate(parse, made source.Node, text string) *fixed {
	call, ok := callOf(made, "text/template.New", "html/template.New")
	if !ok || !isConstant(made.At(call.Args[0])) || !is[*ast.SelectorExpr](call.Fun) {
		return nil
	}
	f := &fixed{Node: parse, kind: "template", use: func(name string) string { return name },
		value:   made.File.Text(call.Fun.(*ast.SelectorExpr).X) + ".Must(" + parse.Text() + ")",
		changes: strings.Fields("AddParseTree Clone Delims Funcs Lookup New Option Parse ParseFS ParseFiles ParseGlob Templates")}
	if _, err := template.New(constant.StringVal(made.Info().Types[call.Args[0]].Value)).Parse(text); err != nil {
		f.invalid = errors.New("its text is not valid")
	}
	return f
}

func kindOf(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Map:
		if isPlainData(t.Key()) && isPlainData(t.Elem()) {
			return "map"
		}
	case *types.Slice:
		if isPlainData(t.Elem()) {
			return "slice"
		}
	}
	return ""
}

func isFixedLiteral(n source.Node) bool {
	literal, ok := source.Is[*ast.CompositeLit](n)
	return ok && !namesLocal(n) && !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		parts := []ast.Expr{element}
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if parts[0] = pair.Value; !source.IsKind[*types.Struct](n.Type()) {
				parts = append(parts, pair.Key)
			}
		}
		return slices.ContainsFunc(parts, func(part ast.Expr) bool { return !isConstant(n.At(part)) && !isFixedLiteral(n.At(part)) })
	})
}

// checkUnchanged refuses a value that one call could change for the next, or tell from a new one.
func (s *Site) checkUnchanged(f *fixed) error {
	var fate lifetime.Fate
	switch {
	case f.changes != nil:
		fate = s.Lifetime.ForEver(f.Node.Node(), new(contract.Handle))
	case f.use == nil: // or the function never sees the value
		fate = s.Lifetime.ForEver(f.Node.Node(), nil)
	}
	if at := slices.IndexFunc(fate.Uses, func(u lifetime.Use) bool { return slices.Contains(f.changes, u.Method) }); at >= 0 {
		fate.Written = fate.Uses[at].Pos
	}
	switch {
	case fate.Written.IsValid():
		return fmt.Errorf("it may be changed (%s)", s.Where(fate.Written))
	case fate.Compared.IsValid():
		return fmt.Errorf("its address is compared (%s)", s.Where(fate.Compared))
	case fate.Escape != nil:
		return errors.New("it may be changed where it " + fate.Escape.Explain(s.Where))
	case fate.HandedOut:
		return errors.New("other modules get it, and may change it")
	}
	return nil
}

func (e editor) hoist(f *fixed) error {
	l, top := localAt(e.File, f.Node.Node().(ast.Expr)), topOf(f.Node)
	want := "shared"
	if function, ok := source.Is[*ast.FuncDecl](top); ok {
		want = lowerInitial(function.Name.Name)
	}
	if l != nil {
		want = l.name.Name
	}
	// A variable that is only read can move as it is, if no other code has its name.
	if l != nil && l.declares && l.typ == nil && !e.HasComment(l.stmt.Pos(), e.LineEnd(l.stmt.End())) && !token.IsExported(want) {
		uses := usesOf(l.variable, top)
		if !slices.ContainsFunc(uses, mayChange) && e.timesNamed(want) == len(uses)+1 && !e.taken[e.Pkg.PkgPath+" "+want] || e.names[naming{l.stmt, want}] != "" {
			e.names[naming{l.stmt, want}], e.taken[e.Pkg.PkgPath+" "+want] = want, true
			e.RemoveStatement(l.stmt)
			return e.declare(top, "var "+want+" = "+f.value)
		}
	}
	name := e.globalFor(f.Node.Node(), lowerInitial(want)+upperInitial(f.kind))
	if err := e.declare(top, "var "+name+" = "+f.value); err != nil {
		return err
	}
	if f.use == nil {
		e.ReplaceNode(f.Node.Node(), name)
		return nil
	}
	switch stmt := f.Parent().Node().(type) {
	case *ast.ReturnStmt:
		e.ReplaceNode(f.Node.Node(), f.use(name)+", nil")
	case *ast.AssignStmt:
		if blank, ok := stmt.Lhs[1].(*ast.Ident); ok && blank.Name == "_" {
			e.Replace(stmt.Lhs[0].End(), blank.End(), "")
			e.ReplaceNode(f.Node.Node(), f.use(name))
		} else {
			e.ReplaceNode(f.Node.Node(), f.use(name)+", error(nil)")
		}
	default:
		return errors.New("its two results are not assigned or returned")
	}
	return nil
}
