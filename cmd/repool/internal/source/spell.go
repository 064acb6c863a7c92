package source

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// Spell writes a type of the file's own build as the source at pos must, and imports
// what that needs. It fails if one of the type's names cannot be used there.
func (e Editor) Spell(pos token.Pos, t types.Type) (text string, err error) {
	text = Printer{
		KeepAliases: true,
		Package:     func(pkg *types.Package) string { return e.PackageName(pos, pkg) },
		Name: func(object types.Object) string {
			if why := e.WhyHidden(pos, object, e.File); why != "" && err == nil {
				err = fmt.Errorf("the type %s %s", object.Name(), why)
			}
			return e.Qualified(pos, object)
		},
	}.Print(t)
	return text, err
}

// PackageName returns the name that a package has at pos, and imports it if need be.
// It is empty for the file's own package, and for a dot import.
func (e Editor) PackageName(pos token.Pos, pkg *types.Package) string {
	return strings.TrimSuffix(e.importNamed(pos, pkg.Path(), pkg.Name()), ".")
}

// Qualified returns an object's name with that of its package, and imports that if need be.
func (e Editor) Qualified(pos token.Pos, object types.Object) string {
	if !isGlobal(object) {
		return object.Name()
	}
	return e.importNamed(pos, object.Pkg().Path(), object.Pkg().Name()) + object.Name()
}

func isGlobal(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// WhyHidden returns why an object cannot be named at pos, as in "is declared in a test",
// or "". The object is of from's build, which need not be f's.
func (f *File) WhyHidden(pos token.Pos, object types.Object, from *File) string {
	if object.Pkg() == nil {
		if !f.IsBuiltin(object.Name(), pos) {
			return "is hidden by another name"
		}
		return ""
	}
	declared, isHere := from.PlaceOf(object), object.Pkg().Path() == f.Pkg.PkgPath
	switch found := f.Lookup(object.Name(), pos); {
	case strings.HasSuffix(declared.File, "_test.go") && !f.IsTest():
		return "is declared in a test"
	case !isGlobal(object) && (found == nil || f.PlaceOf(found) != declared):
		return "is declared in a function"
	case !isHere && !object.Exported():
		return "is private to another package"
	case isHere && isGlobal(object) && found != nil && !isGlobal(found):
		return "is hidden by a local name"
	}
	return ""
}

// A Printer writes a type, and leaves its names to others.
type Printer struct {
	Name        func(types.Object) string // is called for each name in the type
	Package     types.Qualifier           // for the inside of a struct, function or interface
	KeepAliases bool

	// These may be nil.
	Length func(*types.Array) string
	Param  func(*types.TypeParam) string // in place of Name
}

// Print writes t.
func (w Printer) Print(t types.Type) string {
	if !w.KeepAliases {
		t = types.Unalias(t)
	}
	switch t := t.(type) {
	case *types.Basic:
		if !w.KeepAliases {
			t = types.Typ[t.Kind()] // byte is uint8
		}
		if object := types.Universe.Lookup(t.Name()); object != nil {
			return w.Name(object)
		}
	case *types.Pointer:
		return "*" + w.Print(t.Elem())
	case *types.Slice:
		return "[]" + w.Print(t.Elem())
	case *types.Array:
		if w.Length != nil {
			return "[" + w.Length(t) + "]" + w.Print(t.Elem())
		}
		return fmt.Sprintf("[%d]%s", t.Len(), w.Print(t.Elem()))
	case *types.Map:
		return "map[" + w.Print(t.Key()) + "]" + w.Print(t.Elem())
	case *types.Chan:
		elem := w.Print(t.Elem())
		if inner, ok := t.Elem().(*types.Chan); ok && inner.Dir() == types.RecvOnly {
			elem = "(" + elem + ")"
		}
		return []string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + elem
	case *types.TypeParam:
		if w.Param != nil {
			return w.Param(t)
		}
		return w.Name(t.Obj())
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, w.Print(argument))
		}
		if arguments == nil {
			return w.Name(t.Obj())
		}
		return w.Name(t.Obj()) + "[" + strings.Join(arguments, ", ") + "]"
	case *types.Interface:
		if t.Empty() && !w.KeepAliases {
			return "any"
		}
	}
	for _, part := range partsOf(t) {
		w.Print(part) // so that Name sees what go/types is about to write
	}
	return types.TypeString(t, w.Package)
}

// partsOf returns the types that the literal of a struct, function or interface mentions.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				parts = append(parts, v.Type())
			}
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			parts = append(parts, embedded)
		}
	}
	return parts
}
