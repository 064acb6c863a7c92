package flow

import (
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A handler is a function whose caller gives one of its parameters back to a pool
// as soon as it returns. Package contract lists the well-known frameworks. Others
// are found from their code: they take a value, call a function value with it,
// and put it.
type handler struct {
	contract.Framework
	param int
}

// A handlerFact is about a type of context. It has the signatures of its handlers.
type handlerFact struct{ Signatures []string }

func (*handlerFact) AFact() {}

// A handlerCall is a call of a function value with a context.
type handlerCall struct {
	Context   string // a type that this package declares
	Signature string
}

type handlerValue struct {
	handlerCall
	value *node
}

// contextOf returns the named struct that t points to, or the named interface that it is.
func contextOf(t types.Type) *types.TypeName {
	named, ok := types.Unalias(source.Deref(t)).(*types.Named)
	if ok && named.Obj().Pkg() != nil && (types.IsInterface(t) || source.IsKind[*types.Pointer](t) && source.IsKind[*types.Struct](named)) {
		return named.Obj()
	}
	return nil
}

// signatureKey spells sig without its names.
func signatureKey(sig *types.Signature) (key string) {
	for param := range sig.Params().Variables() {
		key += pools.TypeKey(param.Type()) + ","
	}
	for result := range sig.Results().Variables() {
		key += ";" + pools.TypeKey(result.Type())
	}
	return key
}

// noteHandlerCalls notes the contexts that c passes to a function value, itself or
// through its callee.
func (m *machine) noteHandlerCalls(c call, callee *Summary) {
	note := func(hc handlerCall, arg *node) {
		if arg.above() != nil || m.spawned {
			return
		}
		if f := (fact[handlerCall]{arg.step, hc}); arg.origin == input && !slices.Contains(m.draft.handlerCalls, f) {
			m.draft.handlerCalls = append(m.draft.handlerCalls, f)
		} else if arg.origin == taken {
			m.contexts = append(m.contexts, handlerValue{hc, arg})
		}
	}
	if callee != nil && (c.callee == nil || c.callee.Pkg() == m.pass.Pkg) {
		for _, f := range callee.handlerCalls {
			if i, _ := strconv.Atoi(f.Path); i < len(c.args) {
				note(f.Is, c.args[i])
			}
		}
	} else if c.callee == nil {
		for i, arg := range c.args {
			if name := contextOf(c.operands[i].Type()); name != nil && name.Parent() == m.pass.Pkg.Scope() {
				note(handlerCall{name.Name(), signatureKey(c.instr.Common().Signature())}, arg)
			}
		}
	}
}

// recordHandlerCalls notes whether each context has been given back on this path.
func (m *machine) recordHandlerCalls() {
	for _, context := range m.contexts {
		always, seen := m.reuses[context.handlerCall]
		m.reuses[context.handlerCall] = (always || !seen) && context.value.released() != nil
	}
}

// exportHandlers tells which contexts were given back on every path.
func (r *Result) exportHandlers() {
	signatures := map[string][]string{}
	for hc, always := range r.reuses {
		if always {
			signatures[hc.Context] = append(signatures[hc.Context], hc.Signature)
		}
	}
	for name, all := range signatures {
		slices.Sort(all)
		r.pass.ExportObjectFact(r.pass.Pkg.Scope().Lookup(name), &handlerFact{all})
	}
}

// handlerOf describes fn as a handler, or returns nil. A function that the package
// calls itself may be given a copy, and is judged at its calls.
func (r *Result) handlerOf(fn *ssa.Function) *handler {
	if fn.Blocks == nil || fn.Synthetic != "" {
		return nil
	}
	var h *handler
	first := len(fn.Params) - fn.Signature.Params().Len()
	if framework, ok := contract.FrameworkOf(fn.Signature); ok {
		h = &handler{framework, first}
	} else if fn.Object() == nil || !fn.Object().Exported() {
		for i := first; i < len(fn.Params); i++ {
			var fact handlerFact
			if name := contextOf(fn.Params[i].Type()); name != nil && r.pass.ImportObjectFact(name, &fact) && slices.Contains(fact.Signatures, signatureKey(fn.Signature)) {
				h = &handler{contract.Framework{Name: "package " + name.Pkg().Name()}, i}
			}
		}
	}
	if h == nil || slices.ContainsFunc(r.inv.Callers[fn], func(call ssa.CallInstruction) bool { return !r.inv.InTest(call.Pos()) || r.inv.InTest(fn.Pos()) }) {
		return nil
	}
	return h
}

// checkHandlerExit gives the context back, as the handler's caller is about to.
func (m *machine) checkHandlerExit() {
	context := m.values[m.fn.Params[m.handler.param]]
	if m.detached || context.released() != nil {
		return
	}
	r := &release{Put: Put{Framework: m.handler.Name}, value: context, given: context, when: moment{index: len(m.history)}}
	m.edit(context).put = r
	for _, name := range m.handler.Fields {
		if field := context.member(name); field.content != nil && !field.storedAt.IsValid() {
			m.edit(field.content).put = r
		}
	}
	m.checkHandoffs(r)
	m.checkStores()
}
