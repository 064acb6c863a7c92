// Package trace finds where a value may have come from, anywhere in its package.
//
// Package flow follows one path at a time, and so loses a value that waits in a field
// or a channel, or passes through an interface. A trace goes on there, but ignores order
// and conditions: a field holds whatever is ever stored in that field of any struct.
package trace

import (
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// maxSteps bounds one trace. What lies beyond is missed.
const maxSteps = 500

// A Tracer traces the values of one package. It leaves out the package's tests.
type Tracer struct {
	inv   *pools.Inventory
	flow  *flow.Result
	links *links // made at the first need
	gets  map[ssa.Value][]Get
}

// New returns the Tracer of a package.
func New(inv *pools.Inventory, flow *flow.Result) *Tracer {
	return &Tracer{inv: inv, flow: flow, gets: map[ssa.Value][]Get{}}
}

// A Step is a value that the start of a trace may be made from.
type Step struct {
	Value ssa.Value
	Via   ssa.Instruction // the call, store, send or return that passes it on; may be nil
	Next  *Step           // toward the start

	within *frame
}

// A frame is a call whose result is being traced through its callee.
type frame struct {
	call  *ssa.Call
	outer *frame
}

// Onward yields s, and the steps from there to the start.
func (s *Step) Onward(yield func(*Step) bool) {
	for ; s != nil && yield(s); s = s.Next {
	}
}

// Back yields v and each value that it may be, or be a slice of. It does not look behind a
// value for which stop, which may be nil, is true.
func (t *Tracer) Back(v ssa.Value, stop func(ssa.Value) bool) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		queue, seen := []*Step{{Value: v}}, map[ssa.Value]bool{v: true}
		for i := 0; i < min(len(queue), maxSteps) && yield(queue[i]); i++ {
			if stop != nil && stop(queue[i].Value) {
				continue
			}
			for _, from := range t.sources(queue[i].Value) {
				from = from.after(queue[i])
				if !seen[from.Value] {
					seen[from.Value] = true
					queue = append(queue, &from)
				}
			}
		}
	}
}

// after links s to the step that it is a source of. A parameter that a call returns is that
// call's argument, and no other's.
func (s Step) after(next *Step) Step {
	if s.Next = next; s.within != nil {
		s.within.outer = next.within
	} else if s.Value.Parent() == next.Value.Parent() {
		s.within = next.within
	}
	param, ok := s.Value.(*ssa.Parameter)
	for ; ok && s.within != nil; param, ok = s.Value.(*ssa.Parameter) {
		call := s.within.call
		s.Value, s.Via, s.within = pools.Operands(&call.Call)[slices.Index(param.Parent().Params, param)], call, s.within.outer
	}
	return s
}

// Finds reports whether v may come from a value that matches.
func (t *Tracer) Finds(v ssa.Value, matches func(ssa.Value) bool) bool {
	for step := range t.Back(v, nil) {
		if matches(step.Value) {
			return true
		}
	}
	return false
}

func (t *Tracer) sources(v ssa.Value) []Step {
	switch v := v.(type) {
	case *ssa.Slice, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.TypeAssert, *ssa.SliceToArrayPointer:
		return []Step{{Value: *v.(ssa.Instruction).Operands(nil)[0]}}
	case *ssa.Phi:
		var edges []Step
		for i, edge := range v.Edges {
			from := v.Block().Preds[i]
			edges = append(edges, Step{Value: edge, Via: from.Instrs[len(from.Instrs)-1]})
		}
		return edges
	case *ssa.FreeVar:
		if bound := pools.Binding(v); bound != nil {
			return []Step{{Value: bound}}
		}
	case *ssa.Parameter:
		return t.arguments(v)
	case *ssa.Alloc: // as in Put(&b)
		return t.Stored(v)
	case *ssa.Field:
		return t.linked().stores[place{field: fieldOf(v)}]
	case *ssa.UnOp:
		if ch, ok := v.X.Type().Underlying().(*types.Chan); ok {
			return t.linked().sent[pools.TypeKey(ch.Elem())]
		}
		if v.Op == token.MUL && source.IsKind[*types.Struct](v.Type()) && pools.IsBuffer(v.Type()) { // a copy has the same array
			return []Step{{Value: v.X}}
		}
		if v.Op == token.MUL {
			return t.Stored(v.X)
		}
	case *ssa.Extract:
		return t.extracted(v)
	case *ssa.Call:
		return t.results(v, 0)
	}
	return nil
}

func (t *Tracer) extracted(v *ssa.Extract) []Step {
	switch tuple := v.Tuple.(type) {
	case *ssa.Call:
		return t.results(tuple, v.Index)
	case *ssa.Select:
		return t.linked().sent[pools.TypeKey(v.Type())]
	}
	if v.Index == 0 { // of a value and its ok
		return []Step{{Value: v.Tuple}}
	}
	return nil
}

func (t *Tracer) arguments(param *ssa.Parameter) (args []Step) {
	i := slices.Index(param.Parent().Params, param)
	for _, call := range t.linked().callers[param.Parent()] {
		if operands := pools.Operands(call.Common()); i < len(operands) {
			args = append(args, Step{Value: operands[i], Via: call})
		}
	}
	return args
}

func (t *Tracer) results(call *ssa.Call, i int) (results []Step) {
	callee := pools.Callee(&call.Call)
	if pools.Appends(&call.Call) || callee != nil && callee.FullName() == "bytes.NewBuffer" {
		return []Step{{Value: call.Call.Args[0]}}
	}
	for ret := range pools.Instrs[*ssa.Return](t.Callees(call)...) {
		results = append(results, Step{Value: ret.Results[i], Via: ret, within: &frame{call: call}})
	}
	return results
}

// Stored returns what the package stores at addr.
func (t *Tracer) Stored(addr ssa.Value) []Step { return t.linked().stores[placeOf(addr)] }

func fieldOf(v *ssa.Field) *types.Var {
	if s, ok := v.X.Type().Underlying().(*types.Struct); ok {
		return s.Field(v.Field).Origin()
	}
	return nil
}
