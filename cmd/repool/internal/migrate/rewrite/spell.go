package rewrite

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// key writes a type of at's build so that it is the same in every package and build.
func (p *planner) key(at node, t types.Type, r renaming) string {
	return r.print(t, source.Printer{Name: func(object types.Object) string {
		if object.Pkg() == nil {
			return object.Name()
		}
		if object.Parent() != object.Pkg().Scope() { // two functions may each have a type of one name
			return fmt.Sprint(at.File.PlaceOf(object))
		}
		return object.Pkg().Path() + "." + object.Name()
	}})
}

// print writes t with its type parameters renamed.
func (r renaming) print(t types.Type, w source.Printer) string {
	w.Param = func(param *types.TypeParam) string {
		if other, ok := r[param.Obj().Name()]; ok {
			return renaming(nil).print(other, w)
		}
		return param.Obj().Name()
	}
	return w.Print(t)
}

// spell writes T as the source at a place must, and imports what that needs.
func (p *planner) spell(at node) string {
	return p.renaming(at).print(p.Element, source.Printer{
		KeepAliases: true,
		Name:        func(object types.Object) string { return p.spellName(at, object) },
		Package:     func(pkg *types.Package) string { return p.editor(at).PackageName(at.Node().Pos(), pkg) },
		Length:      func(array *types.Array) string { return p.spellLength(at, array) },
	})
}

func (p *planner) spellName(at node, object types.Object) string {
	if why := p.whyHidden(at, object); why != "" {
		p.refuse(at, "its type %s %s", object.Name(), why)
	}
	return p.editor(at).Qualified(at.Node().Pos(), object)
}

// whyHidden returns why a name from the place of T's evidence cannot be used at another, or "".
func (p *planner) whyHidden(at node, object types.Object) string {
	witness := p.element.at.File
	if why := at.File.WhyHidden(at.Node().Pos(), object, witness); why != "" || object.Pkg() == nil {
		return why
	}
	if declared := witness.PlaceOf(object).File; witness.Program.IsConstrained(declared) && declared != at.File.Name && !builds.IsBuiltWith(witness, at.File) {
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
