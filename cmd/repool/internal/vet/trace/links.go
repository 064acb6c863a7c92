package trace

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// links are the ways in which a package passes values on, other than as operands.
type links struct {
	stores  map[place][]Step
	sent    map[string][]Step // by type
	methods map[string][]*ssa.Function
	callers map[*ssa.Function][]ssa.CallInstruction
}

// A place is a variable or a field, or any element of one. The zero place is unknown.
type place struct {
	variable ssa.Value
	field    *types.Var
	element  bool
}

func placeOf(addr ssa.Value) place {
	switch addr := addr.(type) {
	case nil:
		return place{}
	case *ssa.FieldAddr:
		return place{field: pools.FieldOf(addr)}
	case *ssa.IndexAddr:
		return elementOf(addr.X)
	case *ssa.FreeVar:
		return placeOf(pools.Binding(addr))
	}
	return place{variable: addr}
}

func elementOf(list ssa.Value) place {
	base, _, _ := pools.SliceBase(list)
	p := placeOf(base)
	if addr := pools.Loaded(base); addr != nil {
		p = placeOf(addr)
	}
	p.element = true
	return p
}

// SamePlace reports whether two addresses are of one variable or field, or of elements of one.
func SamePlace(a, b ssa.Value) bool { return a != nil && b != nil && placeOf(a) == placeOf(b) }

// Funcs returns the package's functions, without those of its tests.
func (t *Tracer) Funcs() []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(t.inv.Funcs), func(fn *ssa.Function) bool { return t.inv.InTest(fn.Pos()) })
}

func (t *Tracer) linked() *links {
	if t.links != nil {
		return t.links
	}
	l := &links{map[place][]Step{}, map[string][]Step{}, map[string][]*ssa.Function{}, map[*ssa.Function][]ssa.CallInstruction{}}
	t.links = l
	funcs := t.Funcs()
	for _, fn := range funcs {
		if fn.Signature.Recv() != nil {
			l.methods[fn.Name()] = append(l.methods[fn.Name()], fn)
		}
	}
	for instr := range pools.Instrs[ssa.Instruction](funcs...) {
		switch instr := instr.(type) {
		case *ssa.Store:
			l.store(placeOf(instr.Addr), instr.Val, instr)
		case *ssa.Send:
			l.send(instr.X, instr)
		case *ssa.Select:
			for _, state := range instr.States {
				if state.Send != nil {
					l.send(state.Send, instr)
				}
			}
		case ssa.CallInstruction:
			l.noteAppend(instr.Common())
			for _, callee := range t.Callees(instr) {
				l.callers[callee] = append(l.callers[callee], instr)
			}
		}
	}
	return l
}

func (l *links) store(at place, v ssa.Value, via ssa.Instruction) {
	if at.variable != nil || at.field != nil {
		l.stores[at] = append(l.stores[at], Step{Value: v, Via: via})
	}
}

func (l *links) send(v ssa.Value, via ssa.Instruction) {
	key := pools.TypeKey(v.Type())
	l.sent[key] = append(l.sent[key], Step{Value: v, Via: via})
}

// noteAppend counts what is appended to a list as stored in its elements. The compiler
// has put that in an array just before.
func (l *links) noteAppend(call *ssa.CallCommon) {
	if pools.Builtin(call) == "append" {
		for _, added := range l.stores[elementOf(call.Args[1])] {
			l.store(elementOf(call.Args[0]), added.Value, added.Via)
		}
	}
}

// Callees returns the functions of the package that call may run, also through an interface.
func (t *Tracer) Callees(call ssa.CallInstruction) []*ssa.Function {
	common := call.Common()
	if callee := common.StaticCallee(); callee != nil {
		if callee.Origin() != nil {
			callee = callee.Origin()
		}
		if pools.FuncOf(callee) != nil {
			return []*ssa.Function{callee}
		}
	}
	// An interface of another package, such as io.Writer, mostly holds that package's values too.
	if !common.IsInvoke() || common.Method.Pkg() != call.Parent().Pkg.Pkg {
		return nil
	}
	iface, _ := common.Value.Type().Underlying().(*types.Interface)
	return slices.DeleteFunc(slices.Clone(t.linked().methods[common.Method.Name()]), func(fn *ssa.Function) bool {
		return !types.Implements(fn.Signature.Recv().Type(), iface)
	})
}

// Callers returns the calls in the package that may run fn.
func (t *Tracer) Callers(fn *ssa.Function) []ssa.CallInstruction { return t.linked().callers[fn] }
