package pools

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Family is one of the pool types.
type Family uint8

const (
	None    Family = iota
	Sync           // sync.Pool
	Typed          // repool.Pool
	Local          // repool.Local
	Slices         // repool.Slices
	Buffers        // repool.Buffers
	Dynamic        // an interface with a matching Get and Put, such as httputil.BufferPool
)

// A Verb is what a method does with pooled values.
type Verb uint8

const (
	Other Verb = iota
	Get
	TryGet
	GetMany
	Make
	Put
	PutMany
)

var (
	families = map[[2]string]Family{
		{"sync", "Pool"}:            Sync,
		{source.Library, "Pool"}:    Typed,
		{source.Library, "Local"}:   Local,
		{source.Library, "Slices"}:  Slices,
		{source.Library, "Buffers"}: Buffers,
	}
	verbs = map[string]Verb{
		"Get": Get, "TryGet": TryGet, "GetMany": GetMany, "Make": Make, "Put": Put, "PutMany": PutMany,
	}
)

// Takes reports whether the verb takes values out of a pool.
func (v Verb) Takes() bool { return Get <= v && v <= Make }

// Gives reports whether the verb gives values back.
func (v Verb) Gives() bool { return v == Put || v == PutMany }

// FamilyOf returns the family of t, which is None for a pointer to a pool.
func FamilyOf(t types.Type) Family {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return None
	}
	return families[[2]string{named.Obj().Pkg().Path(), named.Obj().Name()}]
}

// Classify says which pool method fn is, if any.
func Classify(fn *types.Func) (Family, Verb) {
	if fn == nil || fn.Signature().Recv() == nil {
		return None, Other
	}
	recv := fn.Signature().Recv().Type()
	if family := FamilyOf(source.Deref(recv)); family != None {
		return family, verbs[fn.Name()]
	}
	if verb := verbs[fn.Name()]; (verb == Get || verb == Put) && isPoolInterface(recv) {
		return Dynamic, verb
	}
	return None, Other
}

// isPoolInterface tells a pool from a queue or a cache, whose methods have
// the same names, by its few methods and by what it trades in: buffers.
func isPoolInterface(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || iface.NumMethods() != 2 || iface.Method(0).Name() != "Get" || iface.Method(1).Name() != "Put" {
		return false
	}
	got, put := iface.Method(0).Signature().Results(), iface.Method(1).Signature()
	if got.Len() != 1 || put.Params().Len() != 1 || put.Results().Len() != 0 {
		return false
	}
	value := got.At(0).Type()
	return types.Identical(value, put.Params().At(0).Type()) && (IsBytes(source.Deref(value)) || IsBuffer(value))
}

// Callee returns the declared function or interface method that call names.
func Callee(call *ssa.CallCommon) *types.Func {
	if call.IsInvoke() {
		return call.Method
	}
	if fn, ok := call.Value.(*ssa.Function); ok {
		if obj, ok := fn.Object().(*types.Func); ok {
			return obj.Origin()
		}
	}
	return nil
}

// Operands returns the arguments of call, its receiver first.
func Operands(call *ssa.CallCommon) []ssa.Value {
	if call.IsInvoke() {
		return append([]ssa.Value{call.Value}, call.Args...)
	}
	return call.Args
}

// NameStarts reports whether name starts with one of some lower-case words, in any case.
func NameStarts(name, words string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.HasPrefix(name, word) })
}

// SaysPut reports whether a function's name says that it gives a value back.
func SaysPut(name string) bool {
	return NameStarts(name, "put release free recycle return dispose close")
}
