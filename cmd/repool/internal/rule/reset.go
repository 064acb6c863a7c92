package rule

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/semver"
	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// resettable rewrites the constructor of a value that has a Reset, and that dies in its function
// or in a caller: see scope.go. The new function has the text of reset.tmpl.
//
//	w := brotli.NewWriterLevel(out, 4)    →    w := pooledBrotliWriter(&scope, out)
func resettable(s *Site) *Candidate {
	constructor := s.callee(s.value())
	if constructor == nil || contract.ResettableOf(constructor.FullName()) == nil {
		return nil
	}
	r := &reuse{Site: s, Resettable: contract.ResettableOf(constructor.FullName()), made: s.value(), constructor: constructor}
	name := s.TypeName(constructor.Signature().Results().At(0).Type())
	c := &Candidate{Cure: "repool.Pool[" + name + "]", Saves: 1, Pools: true, HasTwins: true,
		Advice: fmt.Sprintf("Each %s costs about %s, and its Reset makes it like a new one.", name, unit.Size(s.PerCall)),
		ByHand: "Keep them in a repool.Pool. Call Reset on one after Get, and Put it back where its last user is done."}
	c.Fix = func() (change source.Change, err error) {
		e := s.edit()
		c.Saves, err = r.fix(e)
		return *e.Change, err
	}
	return c
}

// A reuse is one call of a constructor, and the function that takes its place.
type reuse struct {
	*Site
	*contract.Resettable
	made        source.Node
	constructor *types.Func

	// For reset.tmpl.
	Func, Pool, Entry, Repool string
	NameField                 string
	Value, Maker, Make        string // the type, the constructor's name, and its call
	Stream                    *parameter
	Keys                      []parameter // the arguments that are not constant
	Fails, ResetFails         bool        // the constructor, and Reset, return an error
	MayBeKept                 bool        // the Scope may be nil
}

type parameter struct{ Name, Type, Argument string }

//go:embed reset.tmpl
var resetText string

var resetTemplate = template.Must(template.New("").Parse(resetText))

func (r *reuse) call() *ast.CallExpr { return r.made.Node().(*ast.CallExpr) }

func (r *reuse) isStateless() bool { return !r.IsHash && r.made.At(r.call().Args[0]).IsNil() }

func (r *reuse) fix(e editor) (share float64, err error) {
	if err := r.checkVersion(); err != nil {
		return 0, err
	}
	var closes []source.Node
	scope, share, err := r.lend(e, loan{r.made, &r.Handle, func(fate lifetime.Fate, callers int) (err error) {
		closes, err = r.checkUses(fate, callers)
		return err
	}})
	if err != nil {
		return 1, err
	}
	if err := r.describe(e); err != nil {
		return 1, err
	}
	r.MayBeKept = !strings.HasPrefix(scope, "&")
	var text strings.Builder
	if err := resetTemplate.Execute(&text, r); err != nil {
		return 1, err
	}
	if err := e.declare(r.made, text.String()); err != nil {
		return 1, err
	}
	args := []string{scope}
	if r.Stream != nil {
		args = append(args, r.Stream.Argument)
	}
	for _, key := range r.Keys {
		args = append(args, key.Argument)
	}
	e.ReplaceNode(r.call(), r.Func+"("+strings.Join(args, ", ")+")")
	for _, stmt := range closes {
		e.RemoveStatement(stmt.Node())
	}
	return share, nil
}

func (r *reuse) checkVersion() error {
	for _, pkg := range r.File.Program.Packages {
		if m := pkg.Module; r.Module != "" && pkg.PkgPath == r.constructor.Pkg().Path() && (m.Replace != nil || semver.Compare(m.Version, r.Since) < 0) {
			return fmt.Errorf("repool knows what Reset does only in %s %s and later", r.Module, r.Since)
		}
	}
	return nil
}

// checkUses refuses what Reset would not undo. It returns the calls of Close that must go.
func (r *reuse) checkUses(fate lifetime.Fate, callers int) (closes []source.Node, err error) {
	allowed, isClosedAtEnd := r.Methods, false
	if r.isStateless() {
		allowed = r.Stateless
	}
	for _, u := range fate.Uses {
		if !contract.Lists(allowed, u.Method) {
			return nil, fmt.Errorf("it calls %s (%s), and repool does not know that Reset undoes that", u.Method, r.Where(u.Pos))
		}
		if u.Method != "Close" {
			continue
		}
		isClosedAtEnd = isClosedAtEnd || u.IsDeferred()
		if !r.DiesAtClose {
			continue
		}
		_, call, ok := source.Enclosing[*ast.CallExpr](r.File.NodeAt(u.Pos))
		if stmt, ok := source.Is[*ast.DeferStmt](r.File.NodeAt(u.Pos)); ok {
			call = r.File.NodeAt(u.Pos).At(stmt.Call)
		}
		if !ok && !u.IsDeferred() || !r.isOwnClose(call) || callers > 0 || slices.ContainsFunc(fate.Uses, func(other lifetime.Use) bool { return other.Method != "Close" && other.MayFollow(u) }) {
			return nil, fmt.Errorf("it cannot be used after Close, and that call (%s) cannot be left out", r.Where(u.Pos))
		}
		closes = append(closes, call.Parent())
	}
	if r.Waits && !r.isStateless() && !isClosedAtEnd && !isInMemory(r.made.At(r.call().Args[0]).Type()) {
		return nil, errors.New("its Close is not deferred, so Reset could wait for a stream that nobody serves")
	}
	return closes, nil
}

// isOwnClose reports whether n is a statement's whole call of Close, on a variable that has only the value.
func (r *reuse) isOwnClose(n source.Node) bool {
	call, ok := source.Is[*ast.CallExpr](n)
	if !ok || !is[*ast.SelectorExpr](call.Fun) || call.Fun.(*ast.SelectorExpr).Sel.Name != "Close" || !inSameFunction(n, r.made) {
		return false
	}
	v, made := variableOf(n.At(call.Fun.(*ast.SelectorExpr).X)), r.made.Parent().Node()
	stmt, field, _ := n.Up()
	return v != nil && made.Pos() <= v.Pos() && v.Pos() < made.End() && !slices.ContainsFunc(usesOf(v, topOf(n)), mayChange) &&
		(field == edge.ExprStmt_X || field == edge.DeferStmt_Call) && stmt.ParentEdgeIndex() >= 0
}

func isInMemory(stream types.Type) bool {
	return contract.Lists("*bytes.Buffer *bytes.Reader *strings.Builder *strings.Reader", stream.String())
}

// describe fills in the fields for the template.
func (r *reuse) describe(e editor) (err error) {
	top, signature := e.File.File.Name.End(), r.constructor.Signature()
	value := signature.Results().At(0).Type()
	word := upperInitial(r.constructor.Pkg().Name()) + strings.TrimPrefix(upperInitial(wordFor(value)), "Hash")
	r.Func, r.Pool, r.Entry = e.globalFor(r.call(), "pooled"+word), e.globalFor(r.call(), lowerInitial(word)+"Pool"), e.globalFor(r.call(), "idle"+word)
	r.NameField = e.nameField(r.Pool)
	if r.Repool, err = e.library(r.made); err != nil {
		return err
	}
	if r.Value, err = e.Spell(top, value); err != nil || r.call().Ellipsis.IsValid() || len(r.call().Args) < signature.Params().Len()-1 {
		return cmp.Or(err, errors.New("its arguments are not written one by one"))
	}
	reset, _, _ := types.LookupFieldOrMethod(value, false, nil, "Reset")
	r.Fails, r.ResetFails = signature.Results().Len() > 1, reset.(*types.Func).Signature().Results().Len() > 0

	var args []string
	for i, arg := range r.call().Args {
		text := "nil"
		if param := signature.Params().At(min(i, signature.Params().Len()-1)); i > 0 {
			text, err = r.option(e, r.made.At(arg), param)
		} else if !r.isStateless() {
			r.Stream = &parameter{Name: "stream", Argument: e.Text(arg)}
			r.Stream.Type, err = e.Spell(top, param.Type())
			text = r.Stream.Name
		}
		if args = append(args, text); err != nil {
			return err
		}
	}
	r.Maker = path.Base(e.Qualified(top, r.constructor))
	r.Make = r.Maker + "(" + strings.Join(args, ", ") + ")"
	return nil
}

// option returns the text of an argument for the new function. What is not constant in it
// becomes a key: a parameter that an idle value must match.
func (r *reuse) option(e editor, arg source.Node, param *types.Var) (string, error) {
	if isConstant(arg) {
		return arg.Text(), nil
	}
	if maker := r.callee(arg); maker != nil && contract.Lists(r.Options, maker.FullName()) && !namesLocal(arg.At(arg.Node().(*ast.CallExpr).Fun)) {
		var args []string
		for i, inner := range arg.Node().(*ast.CallExpr).Args {
			text, err := r.option(e, arg.At(inner), maker.Signature().Params().At(i))
			if args = append(args, text); err != nil {
				return "", err
			}
		}
		return e.Qualified(e.File.File.Name.End(), maker) + "(" + strings.Join(args, ", ") + ")", nil
	}
	if !isPlainData(param.Type()) {
		return "", fmt.Errorf("repool does not know what the option %s does", arg.Text())
	}
	want := param.Name()
	if name := arg.Object(); name != nil {
		want = lowerInitial(name.Name())
	}
	key := parameter{Argument: arg.Text(), Name: source.FirstFree(want, func(name string) bool {
		return contract.Lists("scope stream idle ok value err", name) || token.IsKeyword(name) || e.Lookup(name, e.File.File.Name.End()) != nil ||
			slices.ContainsFunc(r.Keys, func(p parameter) bool { return p.Name == name })
	})}
	var err error
	key.Type, err = e.Spell(e.File.File.Name.End(), param.Type())
	r.Keys = append(r.Keys, key)
	return key.Name, err
}
