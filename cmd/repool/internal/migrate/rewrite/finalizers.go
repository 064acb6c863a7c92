package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// checkFinalizers refuses a pool that could delay a finalizer, a cleanup or the end of a weak pointer.
func (p *planner) checkFinalizers() {
	for _, value := range p.inventory.Finalized {
		for _, finalized := range p.instancesOf(value, value.Type()) {
			if p.mayHold(finalized) {
				p.refuse(value, "its values may have a finalizer, or lead to one that has, and collections would no longer let them go")
			}
		}
	}
}

// mayHold reports whether a value in the pool may be of a type, or lead to one.
func (p *planner) mayHold(finalized find.TypeArgument) bool {
	elements := []find.TypeArgument{{At: p.element.at, Type: p.Element}}
	if lifetime.Holds(p.Element, isTypeParameter) {
		elements = append(elements, p.argumentsOf(p.element.at)...)
	}
	return slices.ContainsFunc(elements, func(element find.TypeArgument) bool {
		return lifetime.Holds(element.Type, func(t types.Type) bool {
			isElement := t == types.Unalias(element.Type)
			switch {
			case isTypeParameter(t), !isElement && finalized.At.File.IsTest(): // a test may look for leaks, but the program does not depend on that
				return false
			case types.IsInterface(t):
				return isElement && (types.IsInterface(finalized.Type) || hasMethodsOf(finalized.Type, t))
			case types.IsInterface(finalized.Type):
				return source.IsKind[*types.Pointer](t) && hasMethodsOf(t, finalized.Type)
			}
			return p.key(element.At, t, nil) == p.key(finalized.At, finalized.Type, nil)
		})
	})
}

// instancesOf returns the types that a T or a *T may stand for, if T is a type parameter. Any
// other type stands for itself.
func (p *planner) instancesOf(at node, t types.Type) []find.TypeArgument {
	if !isTypeParameter(source.Deref(t)) {
		return []find.TypeArgument{{At: at, Type: t}}
	}
	all := p.argumentsOf(at)
	for i, a := range all {
		if isTypeParameter(a.Type) { // from another package, so it could be anything
			all[i].Type = types.NewInterfaceType(nil, nil)
		} else if !isTypeParameter(t) {
			all[i].Type = types.NewPointer(a.Type)
		}
	}
	return all
}

// argumentsOf returns what the type parameters at n may stand for. Those are the type arguments
// of the declaration that n is in, and of those in its package that pass theirs on to it.
func (p *planner) argumentsOf(n node) (all []find.TypeArgument) {
	path, generics := n.File.Pkg.PkgPath, []string{genericAround(n)}
	for i := 0; i < len(generics); i++ { // it grows
		for _, a := range p.inventory.TypeArguments {
			switch object := a.At.Object(); {
			case object.Name() != generics[i] || object.Pkg().Path() != path:
			case !isTypeParameter(a.Type) || a.At.File.Pkg.PkgPath != path:
				all = append(all, a)
			case !slices.Contains(generics, genericAround(a.At)):
				generics = append(generics, genericAround(a.At))
			}
		}
	}
	return all
}

// genericAround returns the name of the function or the type whose type parameters n can see.
func genericAround(n node) string {
	if decl, at, ok := source.Enclosing[*ast.FuncDecl](n); ok {
		if decl.Recv != nil && len(decl.Recv.List) > 0 && decl.Type.TypeParams == nil {
			if receiver, ok := types.Unalias(source.Deref(at.At(decl.Recv.List[0].Type).Type())).(*types.Named); ok {
				return receiver.Obj().Name()
			}
		}
		return decl.Name.Name
	}
	if spec, _, ok := source.Enclosing[*ast.TypeSpec](n); ok {
		return spec.Name.Name
	}
	return ""
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}
