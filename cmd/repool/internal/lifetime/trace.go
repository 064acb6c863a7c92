package lifetime

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A trace is where some value may come from.
type trace struct {
	// The instructions that make it: for an interface a MakeInterface, for a func a
	// Function or a MakeClosure, and for a pointer or a slice an object or a FieldAddr.
	sources []at

	unseen  bool // or unseen code may make it
	unknown bool // or anything at all

	unseenAs []types.Type // the types that unseen code gives it as; nil stands for any
}

const (
	maxTraced  = 5000 // steps of one trace
	maxCallers = 16   // of a function, for a pointer that it is given to be traced to them

	// After this many steps of a search, objects are no longer followed to find their contents.
	preciseSteps = 300_000
)

// A tracer works out one trace. To know what a load gives, it must know what the pointer
// points to, and that may depend on the load. So it has a query for each such value, and
// tells those that wait on a query of each thing that is found, until nothing is new.
type tracer struct {
	*search
	isSource func(at) bool // ends the search early; may be nil
	queries  map[at]*query
	todo     []func()
}

// A query is the trace of one value. Its facts say that the value is at the end of a path,
// which has only fields and results.
type query struct {
	trace
	*tracer
	known   map[fact]bool
	loaded  map[fact]bool
	waiting []listener
}

// A listener gets each source of a query, and then the query itself when that is unseen or unknown.
type listener struct {
	found func(source at)
	lost  func(*query)
}

// trace returns where v comes from.
func (s *search) trace(v at) *trace {
	if s.traced[v] == nil {
		s.traced[v] = &trace{unknown: true} // for a question that depends on itself
		s.traced[v] = s.traceUntil(v, nil)
	}
	return s.traced[v]
}

func (s *search) traceUntil(v at, isSource func(at) bool) *trace {
	t := &tracer{search: s, isSource: isSource, queries: map[at]*query{}}
	q := t.queryOf(v)
	for done := 0; done < len(t.todo) && !q.unknown; done++ {
		if s.steps++; done >= maxTraced || s.steps >= maxSteps {
			return &trace{unknown: true}
		}
		t.todo[done]()
	}
	return new(q.trace)
}

func (t *tracer) queryOf(v at) *query {
	if t.queries[v] == nil {
		t.queries[v] = &query{tracer: t, known: map[fact]bool{}, loaded: map[fact]bool{}}
		t.queries[v].add(v, nil)
	}
	return t.queries[v]
}

// await calls found for each source of v. Where those are not all known, q takes p to begin
// at an unknown value.
func (q *query) await(v at, p *path, found func(source at)) {
	q.listen(v, listener{found, func(other *query) {
		if other.unknown {
			q.giveUp(p)
		} else {
			q.fromUnseen(p)
		}
	}})
}

func (q *query) listen(v at, l listener) {
	other := q.queryOf(v)
	other.waiting = append(other.waiting, l)
	for _, source := range other.sources {
		q.todo = append(q.todo, func() { l.found(source) })
	}
	if other.unknown || other.unseen {
		l.lost(other)
	}
}

func (q *query) found(source at) {
	q.sources = append(q.sources, source)
	for _, l := range q.waiting {
		q.todo = append(q.todo, func() { l.found(source) })
	}
}

// lose sets one of the two flags of q.
func (q *query) lose(flag *bool) {
	if !*flag {
		*flag = true
		for _, l := range q.waiting {
			q.todo = append(q.todo, func() { l.lost(q) })
		}
	}
}

func (q *query) add(v at, p *path) {
	if _, isGlobal := v.Value.(*ssa.Global); isGlobal {
		v.frame = nil
	}
	if f := (fact{v, p}); !q.known[f] && !q.unknown {
		q.known[f], q.todo = true, append(q.todo, func() { q.stepBack(v, p) })
	}
}

// stepBack finds what v is made from. Each case returns if it knows.
func (q *query) stepBack(v at, p *path) {
	from := func(operand ssa.Value, p *path) { q.add(at{operand, v.frame}, p) }
	if p == nil && q.isSource != nil && q.isSource(v) {
		q.found(v)
		return
	}
	switch x := v.Value.(type) {
	case *ssa.Const:
		return
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.Global, *ssa.Function, *ssa.MakeClosure:
		q.found(v)
		return
	case *ssa.FieldAddr:
		if structOf(x) != nil {
			q.found(v)
			return
		}
	case *ssa.MakeInterface:
		if !hasTypeParameter(x.X.Type()) {
			q.found(v)
			return
		}
	case *ssa.Convert:
		if source.IsKind[*types.Slice](x.Type()) && source.IsKind[*types.Basic](x.X.Type()) { // a copy of a string
			q.found(v)
			return
		}
	case *ssa.Phi:
		for _, edge := range x.Edges {
			from(edge, p)
		}
		return
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.Slice, *ssa.SliceToArrayPointer, *ssa.IndexAddr, *ssa.Index:
		operand := *x.(ssa.Instruction).Operands(nil)[0]
		if !isTypeParameter(operand.Type()) && !isTypeParameter(x.Type()) { // or this may box it
			from(operand, p)
			return
		}
	case *ssa.Extract:
		from(x.Tuple, q.inResult(x.Index, p))
		return
	case *ssa.Field:
		if of, ok := x.X.Type().Underlying().(*types.Struct); ok {
			from(x.X, q.inField(of, x.Field, p))
			return
		}
	case *ssa.UnOp:
		if x.Op == token.MUL {
			q.load(at{x.X, v.frame}, p)
			return
		}
	case *ssa.TypeAssert:
		if x.CommaOk {
			p = p.rest
		}
		if !types.IsInterface(x.AssertedType) {
			q.unbox(at{x.X, v.frame}, x.AssertedType, p)
			return
		} else if !isTypeParameter(x.AssertedType) {
			from(x.X, p)
			return
		}
	case *ssa.Parameter:
		q.fromCallers(v.frame, x, p)
		return
	case *ssa.FreeVar:
		q.fromClosure(v.frame, slices.Index(x.Parent().FreeVars, x), p)
		return
	case *ssa.Call:
		q.fromCall(siteOf(x, v.frame), p)
		return
	}
	q.giveUp(p)
}

// unbox traces what an interface holds, where that is of type t.
func (q *query) unbox(v at, t types.Type, p *path) {
	found := func(source at) {
		if box, ok := source.Value.(*ssa.MakeInterface); !ok {
			q.giveUp(p)
		} else if mayBeIdentical(t, box.X.Type()) {
			q.add(at{box.X, source.frame}, p)
		}
	}
	if !q.isOfTest(t) {
		q.await(v, p, found)
		return
	}
	q.listen(v, listener{found, func(other *query) { // unseen code has no value of a test's type
		if other.unknown {
			q.giveUp(p)
		}
	}})
}

// fromCallers traces a parameter of a frame.
func (q *query) fromCallers(f *frame, param *ssa.Parameter, p *path) {
	i := slices.Index(f.fn.Params, param)
	if f.caller != nil {
		q.fromArgument(site{CallCommon: f.call, frame: f.caller}, f.fn, i, p)
		return
	}
	calls, unseen := q.callersOf(f.fn)
	isInvoked := slices.ContainsFunc(calls, func(c ssa.CallInstruction) bool { return c.Common().IsInvoke() })
	if i == 0 && f.fn.Signature.Recv() != nil && isInvoked || // the interface may hold a struct that has it embedded
		len(calls) > maxCallers && source.IsKind[*types.Pointer](param.Type()) { // the stores to its fields are fewer
		q.giveUp(p)
		return
	}
	if unseen && p == nil {
		q.giveToUnseen(param.Type())
	} else if unseen {
		q.fromUnseen(p)
	}
	for _, call := range calls {
		q.fromArgument(siteOf(call, q.sharedFrame(call.Parent())), f.fn, i, p)
	}
}

func (q *query) fromArgument(c site, callee *ssa.Function, i int, p *path) {
	switch arg, ok := c.argument(i); {
	case !ok: // a contract says that the call is made
		q.giveUp(p)
	case i == 0 && c.IsInvoke():
		q.unbox(at{arg, c.frame}, callee.Params[0].Type(), p)
	default:
		q.add(at{arg, c.frame}, p)
	}
}

// fromClosure traces free variable i of a frame.
func (q *query) fromClosure(f *frame, i int, p *path) {
	if f.caller == nil {
		for _, closure := range q.closures[f.fn] {
			q.add(at{closure.Bindings[i], q.sharedFrame(closure.Parent())}, p)
		}
		return
	}
	q.await(at{f.call.Value, f.caller}, p, func(source at) {
		if closure, ok := source.Value.(*ssa.MakeClosure); ok && closure.Fn == f.fn {
			q.add(at{closure.Bindings[i], source.frame}, p)
		}
	})
}

// fromCall traces the result of a call.
func (q *query) fromCall(c site, p *path) {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		switch result, _ := c.result(); builtin.Name() {
		case "append": // which may make an array
			q.found(result)
			fallthrough
		case "ssa:wrapnilchk":
			q.add(at{c.Args[0], c.frame}, p)
		default:
			q.giveUp(p)
		}
		return
	}
	if callee := c.StaticCallee(); callee != nil && callee.Syntax() != nil && rowOf(callee).Effect == contract.Takes {
		q.fromPool(c)
		return
	}
	callees := q.calleesOf(c)
	if callees.unknown || callees.coarse || slices.ContainsFunc(callees.all, func(f *ssa.Function) bool { return f.Blocks == nil || isReflection(f) }) {
		q.giveUp(p)
		return
	}
	if callees.unseen || slices.ContainsFunc(callees.all, func(f *ssa.Function) bool { return q.variesByBuild(f, c.frame.fn) }) {
		q.fromUnseen(p)
	}
	result := 0
	if p.is(viaResult) {
		result, p = p.index, p.rest
	}
	for _, callee := range callees.all {
		f := q.calledFrame(c, callee)
		if f == nil {
			f = q.sharedFrame(callee)
		}
		for _, exit := range exitsOf(callee) {
			q.add(at{exit.Results[result], f}, p)
		}
	}
}
