package lifetime

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// Holds reports whether a value of type t is of a type that matches, or leads to one
// through fields, elements and pointers. Those are the ways that reflection can go,
// apart from interfaces.
func Holds(t types.Type, matches func(types.Type) bool) bool { return Holding(matches)(t) }

// Holding is Holds for a series of types, up to the first that holds one. It asks matches about no type twice.
func Holding(matches func(types.Type) bool) func(types.Type) bool {
	seen := map[types.Type]bool{}
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		if t = types.Unalias(t); seen[t] || matches(t) {
			return !seen[t]
		}
		seen[t] = true
		switch t := t.Underlying().(type) {
		case *types.Map:
			return holds(t.Key()) || holds(t.Elem())
		case interface{ Elem() types.Type }:
			return holds(t.Elem())
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holds(f.Type()) })
		}
		return false
	}
	return holds
}

// isPlain reports whether t is a number or a bool.
func isPlain(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0
}

// canPoint reports whether a value of type t may lead to memory that can change.
func canPoint(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Array:
		return canPoint(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return canPoint(f.Type()) })
	}
	return true
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// resultOf returns the type of result i of a tuple. Any other type is its own first result.
func resultOf(t types.Type, i int) types.Type {
	if tuple, ok := t.(*types.Tuple); ok {
		return tuple.At(i).Type()
	}
	return t
}

// cellOf returns the type of what a pointer or a slice points to. For an array that is
// its element. It returns nil for a type parameter.
func cellOf(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return withoutArrays(t.Elem())
	case *types.Slice:
		return withoutArrays(t.Elem())
	}
	return nil
}

func withoutArrays(t types.Type) types.Type {
	for source.IsKind[*types.Array](t) {
		t = t.Underlying().(*types.Array).Elem()
	}
	return t
}

// structOf returns the struct that a field is selected from, or nil for a type parameter.
func structOf(address *ssa.FieldAddr) *types.Struct {
	if cell := cellOf(address.X.Type()); cell != nil && source.IsKind[*types.Struct](cell) {
		return cell.Underlying().(*types.Struct)
	}
	return nil
}

// A fieldKey is the same for the fields of all structs that can be converted to each other.
type fieldKey struct {
	pkg           *types.Package
	name          string
	index, fields int
}

func keyOf(of *types.Struct, i int) fieldKey {
	key := fieldKey{nil, of.Field(i).Name(), i, of.NumFields()}
	if !of.Field(i).Exported() {
		key.pkg = of.Field(i).Pkg()
	}
	return key
}

// isGeneric reports whether the types in f's body may have type parameters.
func isGeneric(f *ssa.Function) bool {
	return f.TypeParams().Len() > 0 && (len(f.TypeArgs()) == 0 || slices.ContainsFunc(f.TypeArgs(), hasTypeParameter))
}

func hasTypeParameter(t types.Type) bool {
	anyOf := func(vars func(func(*types.Var) bool)) bool {
		return slices.ContainsFunc(slices.Collect(vars), func(v *types.Var) bool { return hasTypeParameter(v.Type()) })
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return false
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), hasTypeParameter)
	case *types.Map:
		return hasTypeParameter(t.Key()) || hasTypeParameter(t.Elem())
	case interface{ Elem() types.Type }:
		return hasTypeParameter(t.Elem())
	case *types.Struct:
		return anyOf(t.Fields())
	case *types.Signature:
		return anyOf(t.Params().Variables()) || anyOf(t.Results().Variables())
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.Methods()), func(m *types.Func) bool { return hasTypeParameter(m.Type()) })
	}
	return true
}

// mayBeIdentical is true of any two types that some type arguments could make the same.
func mayBeIdentical(a, b types.Type) bool {
	return types.IdenticalIgnoreTags(a, b) || hasTypeParameter(a) || hasTypeParameter(b)
}
