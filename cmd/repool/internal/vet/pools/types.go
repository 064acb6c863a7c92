package pools

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// IsScalar reports whether t is a number, a boolean or a string.
func IsScalar(t types.Type) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Kind() != types.UnsafePointer
}

// IsBool reports whether t is bool.
func IsBool(t types.Type) bool { return types.Identical(t, types.Typ[types.Bool]) }

// IsBytes reports whether t is a slice of bytes.
func IsBytes(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(s.Elem(), types.Typ[types.Byte])
}

// IsBuffer reports whether t is bytes.Buffer or a pointer to it.
func IsBuffer(t types.Type) bool {
	named, ok := types.Unalias(source.Deref(t)).(*types.Named)
	return ok && named.Obj().Name() == "Buffer" && named.Obj().Pkg().Path() == "bytes"
}

// ResetMethod returns the Reset method of a variable of type t, or nil.
func ResetMethod(t types.Type) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "Reset")
	fn, _ := obj.(*types.Func)
	return fn
}

// FieldOf returns the field that addr selects, or nil inside a type parameter.
func FieldOf(addr *ssa.FieldAddr) *types.Var {
	if s, ok := source.Deref(addr.X.Type()).Underlying().(*types.Struct); ok {
		return s.Field(addr.Field).Origin()
	}
	return nil
}

// Loaded returns the address that v was loaded from, or nil.
func Loaded(v ssa.Value) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

// Unboxed returns v as it was before its conversion to an interface.
func Unboxed(v ssa.Value) ssa.Value {
	for {
		switch box := v.(type) {
		case *ssa.MakeInterface:
			return box.X
		case *ssa.ChangeInterface:
			v = box.X
		case *ssa.ChangeType:
			if !types.IsInterface(box.Type()) {
				return v
			}
			v = box.X
		default:
			return v
		}
	}
}

// Int returns the value of v if it is an integer constant.
func Int(v ssa.Value) (int64, bool) {
	if c, ok := v.(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.Int {
		return constant.Int64Val(c.Value)
	}
	return 0, false
}

// IsZero reports whether v is the constant 0.
func IsZero(v ssa.Value) bool {
	n, ok := Int(v)
	return ok && n == 0
}

// Builtin returns the name of the built-in function that call calls, or "".
func Builtin(call *ssa.CallCommon) string {
	if b, ok := call.Value.(*ssa.Builtin); ok {
		return b.Name()
	}
	return ""
}
