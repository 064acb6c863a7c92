package lifetime

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A load gives a value that was put somewhere earlier: in memory, in a map, in an interface
// or on a channel. Where a tracker cannot follow the container, it goes on from the loads.
type load struct {
	value  ssa.Value
	result int       // if the value is a tuple
	field  *fieldKey // that it is from, if the instruction says so
}

// readLoad notes instr if it receives from a channel, or loads a slice.
func (r *reader) readLoad(instr ssa.Instruction) {
	v, _ := instr.(ssa.Value)
	l, isReceive := load{value: v}, false
	switch instr := instr.(type) {
	case *ssa.UnOp:
		if isReceive = instr.Op == token.ARROW; isPrivate(instr.X) {
			return
		}
		if source.IsKind[*types.Slice](v.Type()) {
			l.field = keyAt(instr.X)
		}
	case *ssa.Field:
		if of, ok := instr.X.Type().Underlying().(*types.Struct); ok && source.IsKind[*types.Slice](v.Type()) {
			l.field = new(keyOf(of, instr.Field))
		}
	case *ssa.Select:
		for l.result = 2; l.result < v.Type().(*types.Tuple).Len(); l.result++ { // after the case's index, and ok
			r.receives = append(r.receives, l)
		}
		return
	case *ssa.Next:
		l.result = 2
	case *ssa.Index, *ssa.Lookup, *ssa.TypeAssert:
	default:
		return
	}
	if isReceive {
		r.receives = append(r.receives, l)
	} else if t := resultOf(v.Type(), l.result); source.IsKind[*types.Slice](t) || isTypeParameter(t) {
		r.sliceLoads = append(r.sliceLoads, l)
	}
}

// isPrivate reports whether address is a variable that is only loaded and stored, in its own function.
func isPrivate(address ssa.Value) bool {
	variable, ok := address.(*ssa.Alloc)
	return ok && !variable.Heap && source.IsKind[*types.Slice](cellOf(variable.Type())) && !source.IsKind[*types.Array](variable.Type().Underlying().(*types.Pointer).Elem())
}

func keyAt(address ssa.Value) *fieldKey {
	if field, ok := address.(*ssa.FieldAddr); ok && structOf(field) != nil {
		return new(keyOf(structOf(field), field.Field))
	}
	return nil
}

// followLoads follows a slice that is stored in a field, or somewhere else if that is nil.
func (t *tracker) followLoads(slice types.Type, field *fieldKey) {
	t.followAll(t.sliceLoads, slice, nil, func(l load) bool {
		if field == nil {
			return l.field == nil || t.aliased[*l.field]
		}
		return l.field == nil && t.aliased[*field] || l.field != nil && *l.field == *field
	})
}

// receive follows a value that is sent to all that receive its type. It reports whether it did.
func (t *tracker) receive(sent types.Type, p *path) bool {
	if !t.forEver || t.forWrites || t.boxOnly || t.hasLibrary && !t.handOut(p) {
		return false
	}
	t.followAll(t.receives, sent, p, func(load) bool { return true })
	return true
}

func (t *tracker) followAll(loads []load, stored types.Type, p *path, mayGive func(load) bool) {
	t.steps += len(loads) / 64
	for _, l := range loads {
		if t.steps >= maxSteps || !mayGive(l) || !mayBeIdentical(resultOf(l.value.Type(), l.result).Underlying(), stored.Underlying()) {
			continue
		}
		if to := (at{l.value, t.sharedFrame(l.value.Parent())}); source.IsKind[*types.Tuple](l.value.Type()) {
			t.add(to, t.inResult(l.result, p))
		} else {
			t.add(to, p)
		}
	}
	if t.steps >= maxSteps {
		t.escape(nil, token.NoPos, Escape{Way: Untracked})
	}
}

func isBuiltin(call *ssa.Call, names ...string) bool {
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && slices.Contains(names, builtin.Name())
}

// isSameAddress reports whether two values are computed in the same way from the same variables.
func isSameAddress(a, b ssa.Value) bool {
	switch a := a.(type) {
	case *ssa.FieldAddr:
		b, ok := b.(*ssa.FieldAddr)
		return ok && a.Field == b.Field && isSameAddress(a.X, b.X)
	case *ssa.IndexAddr:
		b, ok := b.(*ssa.IndexAddr)
		return ok && a.Index == b.Index && isSameAddress(a.X, b.X)
	case *ssa.UnOp:
		b, ok := b.(*ssa.UnOp)
		return ok && a.Op == b.Op && isSameAddress(a.X, b.X)
	}
	return a == b
}
