package source

import "go/types"

// Deref returns what t points to, or t if it is no pointer.
func Deref(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// IsKind reports whether the underlying type of t is a T.
func IsKind[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}
