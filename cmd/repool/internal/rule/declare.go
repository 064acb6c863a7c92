package rule

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// An editor collects the edits of one change in one file.
type editor struct {
	*Build
	source.Editor
}

func (s *Site) edit() editor { return editor{s.Build, s.File.Edit()} }

// A naming is one name that a change needs for a piece of syntax.
type naming struct {
	of   ast.Node
	want string
}

// globalFor returns a free name like want for a declaration of the package. It is the same each
// time that it is asked for the same syntax, so two sites with one cure make the same edits.
func (e editor) globalFor(of ast.Node, want string) string {
	return e.nameFor(naming{of, want}, e.Pkg.PkgPath, func(taken func(string) bool) string { return e.FreshGlobal(want, taken) })
}

// localFor is globalFor for a variable in the function that has n.
func (e editor) localFor(n source.Node, want string) string {
	top := topOf(n).Node()
	return e.nameFor(naming{n.Node(), want}, fmt.Sprint(top.Pos()), func(taken func(string) bool) string {
		return source.FirstFree(want, func(name string) bool { return taken(name) || source.Mentions(top, name) })
	})
}

func (b *Build) nameFor(key naming, space string, free func(taken func(string) bool) string) string {
	if b.names[key] == "" {
		b.names[key] = free(func(name string) bool { return b.taken[space+" "+name] })
		b.taken[space+" "+b.names[key]] = true
	}
	return b.names[key]
}

// declare adds declarations above the one that has n, and above that one's comment.
func (e editor) declare(n source.Node, text string) error {
	above := e.File.File.Name.End()
	if at := slices.Index(e.Decls, topOf(n).Node().(ast.Decl)); at > 0 {
		above = e.Decls[at-1].End()
	}
	e.AddLines(above, "", strings.TrimSpace(text))
	return e.checkInitialization(n, n)
}

// library returns what goes before a name of repool's, anywhere in n's declaration.
func (e editor) library(n source.Node) (string, error) {
	if !e.HasLanguage(source.Generics) {
		// A constraint sets the language of one file. That of Go 1.21 has the old loop variables.
		if e.Program.IsConstrained(e.Name) || !bytes.HasPrefix(e.Bytes(), []byte("/")) && !bytes.HasPrefix(e.Bytes(), []byte("package")) {
			return "", errors.New("its module's go line is below 1.18, so it cannot use a generic pool")
		}
		e.insertBefore(e.FileStart, "//go:build go1.21\n")
	}
	return e.Import(n.Node().Pos(), source.Library), checkEditable(e.File)
}

// A slicePool is a variable that changes declare. All those that use it have its
// declaration, so that any of them can be left out.
type slicePool struct {
	name        string
	elem        types.Type
	above       source.Node
	declaration source.Change
}

// poolFor returns the name of the package's pool for slices of elem, and declares it above n.
func (e editor) poolFor(n source.Node, elem types.Type) (string, error) {
	at := slices.IndexFunc(e.pools, func(p *slicePool) bool {
		return p.above.File.Pkg == e.Pkg && types.Identical(p.elem, elem) && (p.above.File == e.File || !e.Program.IsConstrained(p.above.File.Name)) &&
			e.checkInitialization(n, p.above) == nil
	})
	if at < 0 {
		pool, err := editor{e.Build, e.File.Edit()}.newPool(n, elem)
		if err != nil {
			return "", err
		}
		at, e.pools = len(e.pools), append(e.pools, pool)
	}
	e.Change.Add(e.pools[at].declaration)
	return e.pools[at].name, nil
}

func (e editor) newPool(n source.Node, elem types.Type) (*slicePool, error) {
	repool, err := e.library(n)
	if err != nil {
		return nil, err
	}
	spelling, err := e.Spell(e.File.File.Name.End(), elem)
	if err != nil {
		return nil, fmt.Errorf("a pool cannot name the type %s outside the function", spelling)
	}
	name := e.globalFor(n.Node(), wordFor(elem)+"Pool")
	err = e.declare(n, fmt.Sprintf("// %s holds memory that is no longer in use.\n%s", name, e.poolVariable(name, repool+"Slices["+spelling+"]")))
	return &slicePool{name, elem, n, *e.Change}, err
}

// poolVariable declares a pool whose zero value would serve.
func (e editor) poolVariable(name, poolType string) string {
	if e.NamesPools {
		return fmt.Sprintf("var %s = %s{%s}", name, poolType, e.nameField(name))
	}
	return "var " + name + " " + poolType
}

// nameField returns the field that names a pool after its variable, or "".
func (e editor) nameField(variable string) string {
	if !e.NamesPools {
		return ""
	}
	return fmt.Sprintf("Name: %q, ", e.Pkg.PkgPath+"."+variable)
}

// wordFor returns a word for a type, to make a name of.
func wordFor(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		return t.Name()
	case interface{ Obj() *types.TypeName }:
		return lowerInitial(t.Obj().Name())
	case *types.Pointer:
		return wordFor(t.Elem())
	case *types.Array:
		return "array"
	}
	return "slice"
}
