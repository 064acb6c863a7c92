package rewrite

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/patch"
)

// A printer writes a type, and leaves its names to others.
type printer struct {
	renaming renaming
	name     func(types.Object) string
	pkg      types.Qualifier           // for the inside of a struct, function or interface
	length   func(*types.Array) string // nil for the number
	aliases  bool                      // are kept
}

func (w printer) print(t types.Type) string {
	if !w.aliases {
		t = types.Unalias(t)
	}
	switch t := t.(type) {
	case *types.Basic:
		if !w.aliases {
			t = types.Typ[t.Kind()] // byte is uint8
		}
		if t.Kind() == types.UnsafePointer {
			return types.TypeString(t, w.pkg)
		}
		return t.Name()
	case *types.Pointer:
		return "*" + w.print(t.Elem())
	case *types.Slice:
		return "[]" + w.print(t.Elem())
	case *types.Array:
		if w.length != nil {
			return "[" + w.length(t) + "]" + w.print(t.Elem())
		}
		return fmt.Sprintf("[%d]%s", t.Len(), w.print(t.Elem()))
	case *types.Map:
		return "map[" + w.print(t.Key()) + "]" + w.print(t.Elem())
	case *types.Chan:
		if inner, ok := t.Elem().(*types.Chan); !ok || inner.Dir() != types.RecvOnly {
			return []string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + w.print(t.Elem())
		}
	case *types.TypeParam:
		if other, ok := w.renaming[t.Obj().Name()]; ok {
			w.renaming = nil
			return w.print(other)
		}
		return t.Obj().Name()
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, w.print(argument))
		}
		if arguments == nil {
			return w.name(t.Obj())
		}
		return w.name(t.Obj()) + "[" + strings.Join(arguments, ", ") + "]"
	case *types.Interface:
		if t.Empty() && !w.aliases {
			return "any"
		}
	}
	return types.TypeString(t, w.pkg)
}

// key writes a type so that it is the same in every package and build.
func (p *planner) key(t types.Type, r renaming) string {
	return printer{renaming: r, name: func(object types.Object) string {
		if object.Pkg() == nil {
			return object.Name()
		}
		return object.Pkg().Path() + "." + object.Name()
	}}.print(t)
}

// spell writes T as the source at a place must, and imports what that needs.
func (p *planner) spell(at node) string {
	return printer{
		renaming: p.renaming(at), aliases: true,
		name: func(object types.Object) string { return p.spellName(at, object) },
		pkg: func(pkg *types.Package) string {
			return strings.TrimSuffix(p.qualifier(at, pkg.Path(), pkg.Name()), ".")
		},
		length: func(array *types.Array) string { return p.spellLength(at, array) },
	}.print(p.Element)
}

func (p *planner) spellName(at node, object types.Object) string {
	if why := p.whyHidden(at, object); why != "" {
		p.refuse(at, "its type %s %s", object.Name(), why)
	}
	if object.Pkg() == nil {
		return object.Name()
	}
	return p.qualifier(at, object.Pkg().Path(), object.Pkg().Name()) + object.Name()
}

// whyHidden returns why a name from the place of T's evidence cannot be used at another, or "".
func (p *planner) whyHidden(at node, object types.Object) string {
	if object.Pkg() == nil {
		return ""
	}
	witness := p.element.at.File
	declared := witness.PlaceOf(object)
	isHere, isLocal := object.Pkg().Path() == at.File.Pkg.PkgPath, object.Parent() != object.Pkg().Scope()
	switch found := lookup(at, object.Name()); {
	case strings.HasSuffix(declared.File, "_test.go") && !at.File.IsTest():
		return "is declared in a test"
	case isLocal && (found == nil || at.File.PlaceOf(found) != declared):
		return "is declared in a function"
	case !isHere && !object.Exported():
		return "is private to another package"
	case isHere && !isLocal && found != nil && found.Parent() != found.Pkg().Scope():
		return "is hidden by a local name"
	case witness.Program.IsConstrained(declared.File) && declared.File != at.File.Name && !witness.IsBuiltWith(at.File):
		return "is not in every build that has the pool"
	}
	return ""
}

// spellLength keeps the constants in an array's length, which may differ between builds.
func (p *planner) spellLength(at node, array *types.Array) string {
	number := strconv.FormatInt(array.Len(), 10)
	length, ok := p.inventory.Lengths[array]
	if !ok || length.Text() == "..." {
		return number
	}
	var names []node
	for n := range length.Inside() {
		if _, isPackage := n.Object().(*types.PkgName); n.Object() != nil && !isPackage && n.Parent().Object() != n.Object() {
			names = append(names, n)
		}
	}
	if slices.ContainsFunc(names, func(n node) bool {
		_, isConstant := n.Object().(*types.Const)
		return !isConstant || p.whyHidden(at, n.Object()) != ""
	}) {
		return number
	}
	text, start := length.Text(), length.Place().Start
	for _, n := range slices.Backward(names) {
		text = text[:n.Place().Start-start] + p.spellName(at, n.Object()) + text[n.Place().End-start:]
	}
	return text
}

// qualifier returns what goes before a package's names at a place, as in "bytes.". It
// imports the package if need be.
func (p *planner) qualifier(at node, path, name string) string {
	if path == at.File.Pkg.PkgPath {
		return ""
	}
	for _, spec := range at.File.Imports {
		switch imported := at.Info().PkgNameOf(spec); {
		case imported == nil || imported.Imported().Path() != path:
		case imported.Name() == ".":
			return ""
		case lookup(at, imported.Name()) == imported:
			return imported.Name() + "."
		}
	}
	name = firstFree(name, func(name string) bool { return lookup(at, name) != nil })
	p.imports = append(p.imports, patch.Import{File: at.File.Name, Name: name, Path: path})
	return name + "."
}

// lookup returns what a name means at a place, or nil.
func lookup(at node, name string) types.Object {
	scope := at.Info().Scopes[at.File.File]
	if scope == nil {
		return nil
	}
	_, object := scope.Innermost(at.Node().Pos()).LookupParent(name, at.Node().Pos())
	return object
}

// firstFree returns name, with a number if it is taken.
func firstFree(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}
