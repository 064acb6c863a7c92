package trace

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A Put is a pool's own Put, or a call of another package that passes its argument to one.
type Put struct {
	pools.Site // Pool is nil and Family is None for such a call
	Value      ssa.Value
	Reslices   bool // the callee sets the length itself
}

// Puts returns where values leave the package for a pool.
func (t *Tracer) Puts() (puts []Put) {
	for call := range pools.Instrs[ssa.CallInstruction](t.Funcs()...) {
		operands := pools.Operands(call.Common())
		if family, verb := pools.Classify(pools.Callee(call.Common())); verb == pools.Put {
			site := pools.Site{Call: call, Pool: t.inv.Of(operands[0]), Family: family, Verb: verb}
			puts = append(puts, Put{site, site.Value(), family != pools.Sync && family != pools.Typed && family != pools.Local})
		} else if s := t.imported(call); s != nil {
			for _, i := range s.Pools {
				puts = append(puts, Put{pools.Site{Call: call, Verb: pools.Put}, pools.Unboxed(operands[i]), s.Reslices})
			}
		}
	}
	return puts
}

// CallOf returns the position of the call that a reader takes for the Put of s: that of
// the outermost function which only hands its parameter on to put.
func (s *Step) CallOf(put Put) token.Pos {
	var outermost ssa.CallInstruction
	for ; s.Next != nil; s = s.Next {
		switch s.Next.Value.(type) {
		case *ssa.Parameter:
			if outermost == nil {
				outermost = s.Via.(ssa.CallInstruction)
			}
		case *ssa.Slice, *ssa.Alloc, *ssa.MakeInterface:
		default:
			outermost = nil
		}
	}
	if outermost == nil {
		outermost = put.Call
	}
	return outermost.Common().Pos()
}

// A Get is a pool's own Get, or a call of another package that returns what one gave.
type Get struct {
	Pool    string // its ID, or "" if that is unknown
	AsItWas bool   // a slice has the length with which it was Put
}

// GetOf reports whether v is the result of a Get.
func (t *Tracer) GetOf(v ssa.Value) (get Get, ok bool) {
	result := 0
	if part, ok := v.(*ssa.Extract); ok {
		v, result = part.Tuple, part.Index
	}
	call, ok := v.(*ssa.Call)
	if !ok {
		return get, false
	}
	if family, verb := pools.Classify(pools.Callee(&call.Call)); verb.Takes() {
		if pool := t.inv.Of(pools.Operands(&call.Call)[0]); pool != nil {
			get = Get{pool.ID, family != pools.Slices && !pool.Has("Reset")}
		}
		return get, true
	}
	if s := t.imported(call); s != nil {
		get.Pool, get.AsItWas = s.Lends(result)
		return get, get.Pool != "" || s.Takes(result)
	}
	return get, false
}

// Gets returns the Gets that v may come from.
func (t *Tracer) Gets(v ssa.Value) []Get {
	gets, known := t.gets[v]
	if !known {
		for step := range t.Back(v, nil) {
			if get, ok := t.GetOf(step.Value); ok && !slices.Contains(gets, get) {
				gets = append(gets, get)
			}
		}
		t.gets[v] = gets
	}
	return gets
}

// IsPooled reports whether v may come from a Get, or be found in a value that does.
func (t *Tracer) IsPooled(v ssa.Value) bool {
	return t.Gets(v) != nil || t.Finds(v, func(v ssa.Value) bool {
		holder, _ := Holder(pools.Loaded(v))
		return holder != nil && t.Gets(holder) != nil
	})
}

// imported returns the summary of a callee in another package, or nil.
func (t *Tracer) imported(call ssa.CallInstruction) *flow.Summary {
	if callee := call.Common().StaticCallee(); callee != nil && callee.FreeVars == nil && t.Callees(call) == nil {
		return t.flow.SummaryOf(callee)
	}
	return nil
}

// Holder returns the pointer that addr is, or is a field of, and that field or nil.
func Holder(addr ssa.Value) (ssa.Value, *types.Var) {
	if field, ok := addr.(*ssa.FieldAddr); ok {
		holder, _ := Holder(field.X)
		return holder, pools.FieldOf(field)
	}
	return addr, nil
}
