package find

import (
	"go/types"
	"slices"
)

// IsPool reports whether t is sync.Pool, or a type that is defined as one.
func IsPool(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() > 0 && isMember(s.Field(s.NumFields()-1), "New")
}

// IsSyncPool reports whether t is sync.Pool itself.
func IsSyncPool(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Pool" && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync"
}

// IsAny reports whether t is an interface that every type implements.
func IsAny(t types.Type) bool {
	return IsInterface(t) && t.Underlying().(*types.Interface).Empty()
}

// IsInterface is that of package types, but a type parameter is none.
func IsInterface(t types.Type) bool {
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	return types.IsInterface(t) && !isParameter
}

// isMember reports whether object is the field or method of sync.Pool that has this name.
func isMember(object types.Object, name string) bool {
	switch object := object.(type) {
	case *types.Func:
		return object.Name() == name && object.FullName() == "(*sync.Pool)."+name
	case *types.Var: // no other struct of package sync has an exported field of that name
		return object.IsField() && object.Name() == name && object.Pkg() != nil && object.Pkg().Path() == "sync"
	}
	return false
}

// leadsToPool reports whether t has sync.Pool in it, other than in a struct's field.
// Fields are declarations, and are followed on their own.
func (s *search) leadsToPool(t types.Type) bool {
	leads, known := s.leads[t]
	if known {
		return leads
	}
	s.leads[t] = false // for a type that is made of itself
	switch u := t.Underlying().(type) {
	case *types.Struct:
		leads = IsPool(t)
	case *types.Map:
		leads = s.leadsToPool(u.Key()) || s.leadsToPool(u.Elem())
	case interface{ Elem() types.Type }:
		leads = s.leadsToPool(u.Elem())
	case *types.Signature:
		leads = len(s.poolsOf(u)) > 0
	}
	s.leads[t] = leads
	return leads
}

// poolsOf returns the parameters and results that lead to a pool.
func (s *search) poolsOf(signature *types.Signature) []*types.Var {
	all := slices.AppendSeq(slices.Collect(signature.Params().Variables()), signature.Results().Variables())
	return slices.DeleteFunc(all, func(v *types.Var) bool { return !s.leadsToPool(v.Type()) })
}

// fieldsWithPools returns the fields whose pools are a part of a t.
func fieldsWithPools(t types.Type) (all []*types.Var) {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return fieldsWithPools(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if HoldsPools(field.Type()) {
				all = append(all, field)
			} else {
				all = append(all, fieldsWithPools(field.Type())...)
			}
		}
	}
	return all
}

// HoldsPools reports whether t is a pool, or an array of them.
func HoldsPools(t types.Type) bool {
	if array, ok := t.Underlying().(*types.Array); ok {
		return HoldsPools(array.Elem())
	}
	return IsPool(t)
}
