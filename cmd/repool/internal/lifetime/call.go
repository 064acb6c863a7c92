package lifetime

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// call follows v into a call. It may be the callee, the receiver and any of the arguments.
func (t *tracker) call(c site, v ssa.Value, p *path) {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		t.builtin(c, builtin.Name(), v, p)
		return
	}
	if c.Value == v {
		t.callValue(c, p)
	}
	for i, arg := range c.Args {
		if arg == v && c.IsInvoke() {
			t.callWith(c, i+1, p)
		} else if arg == v {
			t.callWith(c, i, p)
		}
	}
}

// callValue follows a call of a closure that leads to the memory, or of a method
// of an interface that does.
func (t *tracker) callValue(c site, p *path) {
	switch {
	case p.is(viaInterface) && c.IsInvoke():
		if p.rest == nil && t.boxOnly {
			return
		}
		if callee := t.method(p.typ, c.Method); callee != nil {
			t.pass(c, entry{fn: callee}, 0, p.rest)
			return
		}
	case p == nil && t.handle != nil && c.IsInvoke():
		t.use(c, c.Method.Name())
		return
	case p.is(viaClosure) && !c.IsInvoke():
		t.enter(c, entry{fn: p.closure}, p.closure.FreeVars[p.index], p.rest)
		return
	}
	t.escape(c.frame, c.pos, Escape{Way: Passed, Name: calleeName(c.CallCommon)})
}

// callWith follows the memory into parameter i of each function that c may call. A
// receiver is parameter 0.
func (t *tracker) callWith(c site, i int, p *path) {
	callees := callees{unseen: true}
	// Unseen code has given this object, and is trusted for the streams that it holds too.
	if !c.frame.isSupposed || !c.IsInvoke() || !contract.Of(c.Method).Covers(i) {
		callees = t.calleesOf(c)
	}
	if callees.unknown || callees.unseen && !t.passToUnseen(c, i, p) {
		t.escape(c.frame, c.pos, Escape{Way: Passed, Name: calleeName(c.CallCommon)})
	}
	for _, callee := range callees.all {
		t.pass(c, entry{callee, callees.coarse, false}, i, p)
	}
	for _, callee := range callees.supposed {
		t.pass(c, entry{callee, true, true}, i, p)
	}
}

// An entry is a function that a call may reach, and how sure that is.
type entry struct {
	fn         *ssa.Function
	isCoarse   bool // it is one of many, so a frame for each chain of calls would be too many
	isSupposed bool // only unseen code can make the call reach it
}

// passToUnseen reports whether a contract says what unseen code does with parameter i.
func (t *tracker) passToUnseen(c site, i int, p *path) bool {
	if !c.IsInvoke() {
		return t.handOut(p)
	}
	if row := contract.Of(c.Method); row.Covers(i) && t.byContract(c, row, c.Method.Name(), p) {
		if p == nil && t.lending != nil {
			t.Streams = append(t.Streams, Stream{Method: c.Method.Name()})
		}
		return true
	}
	return t.handOut(p)
}

// pass follows the memory into parameter i of a function.
func (t *tracker) pass(c site, e entry, i int, p *path) {
	callee := e.fn
	object, _ := callee.Object().(*types.Func)
	if isWrapper := callee.Syntax() == nil && callee.Blocks != nil; object != nil && !isWrapper {
		if row := contract.Of(object); row.Covers(i) && t.byContract(c, row, functionName(callee), p) {
			return
		}
		switch isMethod := callee.Signature.Recv() != nil; {
		case isMethod && i == 0 && p == nil && t.isHandle(callee.Signature.Recv().Type()):
			t.use(c, object.Name())
			return
		case isReflection(callee):
			t.escape(c.frame, c.pos, Escape{Way: Reflected, Name: functionName(callee)})
			return
		case i == 1 && p == nil && isStream(callee) && t.lending != nil:
			t.Streams = append(t.Streams, Stream{callee.Name(), callee.Signature.Recv().Type()})
		}
	}
	switch {
	case callee.Blocks != nil && (!t.variesByBuild(callee, c.frame.fn) || p == nil && isPlainSlice(callee.Params[i].Type()) && t.isOnlyIndexed(callee, i)):
		t.enter(c, e, callee.Params[i], p)
	case callee.Blocks == nil && isNoEscape(callee) && t.byContract(c, contract.Row{Effect: t.effectOfAssembly(callee)}, "", p):
	default:
		t.escape(c.frame, c.pos, Escape{Way: Passed, Name: functionName(callee)})
	}
}

// isStream reports whether f is a method that package io forbids to keep its argument.
func isStream(f *ssa.Function) bool {
	method, ok := f.Object().(*types.Func)
	return ok && f.Signature.Recv() != nil && contract.IsStream(method)
}

// isNoEscape reports whether the compiler is told that a function in assembly keeps nothing.
func isNoEscape(f *ssa.Function) bool {
	decl, ok := f.Syntax().(*ast.FuncDecl)
	return ok && decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:noescape" }) &&
		!slices.ContainsFunc(slices.Collect(f.Signature.Results().Variables()), func(v *types.Var) bool { return !isPlain(v.Type()) })
}

func (t *tracker) effectOfAssembly(f *ssa.Function) contract.Effect {
	if t.packageOf(f).PkgPath == "internal/bytealg" { // which searches and compares
		return contract.Reads
	}
	return contract.Fills
}

// byContract reports whether a row covers an argument with the path p, and notes what it says.
func (t *tracker) byContract(c site, row contract.Row, name string, p *path) bool {
	switch row.Effect {
	case contract.Reads, contract.Fills, contract.Appends:
		if p != nil || t.forWrites {
			return false
		}
		t.touch(c.instr, c.frame, nil)
		if row.Effect != contract.Reads {
			t.note(&t.Written, c.pos, c.frame)
		}
		if result, ok := c.result(); ok && row.Effect == contract.Appends {
			t.note(&t.Extended, c.pos, c.frame)
			if source.IsKind[*types.Tuple](result.Type()) {
				p = t.inResult(0, nil)
			}
			t.add(result, p)
		}
		return true
	case contract.Streams, contract.Drains:
		stream, ok := c.argument(row.Arg)
		if ok = ok && p.is(viaInterface); ok {
			t.callValue(c.implied(stream, map[contract.Effect]string{contract.Streams: "Write", contract.Drains: "Read"}[row.Effect]), p)
		}
		return ok
	case contract.Prints:
		if !p.is(viaPointer) || !p.rest.is(viaInterface) || p.rest.rest != nil || !isPlainSlice(p.rest.typ) || t.boxOnly {
			t.escape(c.frame, c.pos, Escape{Way: Reflected, Name: name})
		}
		t.note(&t.NilTested, c.pos, c.frame)
		t.touch(c.instr, c.frame, nil)
		return true
	case contract.Compares:
		t.note(&t.NilTested, c.pos, c.frame)
		t.touch(c.instr, c.frame, nil)
		return t.handle == nil && !t.boxOnly
	case contract.Recycles:
		return t.deep
	}
	return false
}

// isPlainSlice reports whether t is a slice of numbers, with no method that printing could call.
func isPlainSlice(t types.Type) bool {
	slice, ok := types.Unalias(t).(*types.Slice)
	return ok && types.Unalias(slice.Elem()) == slice.Elem().Underlying() && isPlain(slice.Elem())
}

// argument returns argument i of c, where a receiver is argument 0.
func (c site) argument(i int) (ssa.Value, bool) {
	args := c.Args
	if c.IsInvoke() {
		args = slices.Concat([]ssa.Value{c.Value}, args)
	}
	if i >= len(args) {
		return nil, false
	}
	return args[i], true
}

// streamMethods has Read and Write, for the calls that only a contract tells of.
var streamMethods = map[string]*types.Func{"Read": streamMethod("Read"), "Write": streamMethod("Write")}

func streamMethod(name string) *types.Func {
	variable := func(t types.Type) *types.Var { return types.NewParam(token.NoPos, nil, "", t) }
	method := types.NewFunc(token.NoPos, nil, name, types.NewSignatureType(nil, nil, nil,
		types.NewTuple(variable(types.NewSlice(types.Typ[types.Byte]))),
		types.NewTuple(variable(types.Typ[types.Int]), variable(types.Universe.Lookup("error").Type())), false))
	return types.NewInterfaceType([]*types.Func{method}, nil).Complete().Method(0)
}

// implied returns the call of a method of stream that a contract says is made during c.
func (c site) implied(stream ssa.Value, method string) site {
	return site{&ssa.CallCommon{Value: stream, Method: streamMethods[method]}, c.frame, nil, c.pos}
}

// use notes a call of a method of the handle, and follows what that lends or returns.
func (t *tracker) use(c site, method string) {
	t.Uses = append(t.Uses, Use{method, t.posOutsideStandard(c.pos, c.frame), t.momentOf(c.instr, c.frame)})
	if result, ok := c.result(); ok && slices.Contains(t.handle.Views, method) {
		if source.IsKind[*types.Tuple](result.Type()) {
			t.add(result, t.inResult(0, nil))
		} else {
			t.add(result, nil)
		}
	}
	if lent, ok := t.handle.Lends[method]; ok {
		if stream, ok := c.argument(1); ok {
			t.lend(c.implied(stream, lent))
		} else {
			t.escape(c.frame, c.pos, Escape{Way: Untracked})
		}
	}
}

// lend follows a slice of the memory into the implied call c.
func (t *tracker) lend(c site) {
	lent := t.newTracker(question{}, nil, t.Fate)
	lent.origin, lent.lending = t.origin, c.CallCommon
	lent.callWith(c, 1, nil)
	lent.run()
	t.escaped = t.escaped || lent.escaped
}

// enter follows the memory to a parameter or a free variable of a function.
func (t *tracker) enter(c site, e entry, inside ssa.Value, p *path) {
	f := t.calledFrame(c, e.fn)
	if f == nil || e.isCoarse {
		e.isCoarse, e.isSupposed = true, e.isSupposed || c.frame.isSupposed
		if f = t.merged[e]; f == nil {
			f = &frame{fn: e.fn, isSupposed: e.isSupposed, call: c.CallCommon, pos: c.pos, merge: &merge{owner: t, first: c.frame}}
			t.merged[e] = f
		}
		call, hasResult := c.result()
		if c.instr == nil {
			call.Value = nil
		}
		if (hasResult || c.instr == nil) && !slices.Contains(f.merge.calls, call) {
			f.merge.calls = append(f.merge.calls, call)
			for _, returned := range f.merge.returned {
				t.arrive(call, f, returned)
			}
		}
	}
	t.add(at{inside, f}, p)
}

func (t *tracker) builtin(c site, name string, v ssa.Value, p *path) {
	result, hasResult := c.result()
	switch name {
	case "len":
	case "cap":
		t.note(&t.Extended, c.pos, c.frame)
	case "clear", "delete":
		if c.Args[0] != v || name == "delete" && c.Args[1] == v {
			t.note(&t.Compared, c.pos, c.frame)
		} else if p == nil {
			t.written(c.instr, write{value: at{ssa.NewConst(nil, v.Type()), c.frame}, isSlice: true, cell: cellOf(v.Type())})
		}
	case "append", "copy":
		if c.Args[0] == v && p == nil {
			t.written(c.instr, write{value: at{c.Args[1], c.frame}, isSlice: true, cell: cellOf(v.Type())})
		}
		if c.Args[0] == v && name == "append" && hasResult {
			grow := result.Value.(*ssa.Call)
			if t.add(result, p); p == nil && (replaces(grow) || t.isSole && isStoredBack(grow)) && !t.isStandard(c.frame.fn) {
				t.note(&t.Regrown, c.pos, c.frame)
			} else if p == nil {
				t.note(&t.Extended, c.pos, c.frame)
			}
		}
		if c.Args[1] == v {
			t.copyElements(c, name, p)
		}
	case "ssa:wrapnilchk":
		t.add(result, p)
	case "SliceData", "String", "Slice":
		t.escape(c.frame, c.pos, Escape{Way: Unsafe})
	default:
		t.escape(c.frame, c.pos, Escape{Way: Passed, Name: name})
	}
}

// copyElements follows what append or copy takes from its second argument, which has the path p.
func (t *tracker) copyElements(c site, name string, p *path) {
	cell := cellOf(c.Args[1].Type())
	var element *path
	if p != nil {
		element = p.rest
	} else if t.touch(c.instr, c.frame, cell); !t.deep || cell != nil && !canPoint(cell) {
		return
	}
	if result, ok := c.result(); ok && name == "append" {
		t.add(result, t.pointerTo(element))
	}
	t.store(c.instr, at{c.Args[0], c.frame}, element)
}
