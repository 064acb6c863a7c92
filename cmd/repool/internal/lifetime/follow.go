package lifetime

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

const (
	maxSteps = 1_000_000 // of one search
	maxFacts = 100_000   // of the tracker that a question begins with
	maxAside = 5000      // of one that finds an object's contents
)

// A fact says that a value may lead to the memory, by a path.
type fact struct {
	at
	path *path
}

// A question says how far a tracker follows the memory, and what it takes for a part of it.
type question struct {
	forEver   bool             // the start frame's return is no escape
	forWrites bool             // it is for a trace, which needs only the writes
	boxOnly   bool             // the memory is an interface's word, and ends where that is unboxed
	deep      bool             // all that the memory points to is a part of it
	isLast    bool             // it is released after all that the start frame defers
	byType    bool             // a slice that is stored is followed from all loads that may give it
	isSole    bool             // the asker proves that a slice in a field has no copy when it grows
	handle    *contract.Handle // its methods are not read

	cut func(ssa.Instruction) bool // instructions of the start frame that are left out
}

// A tracker finds all the facts about some memory.
type tracker struct {
	*search
	*Fate
	question
	origin at
	start  *frame // nil if the search begins in a shared frame

	chain    []ssa.Instruction // the calls from the start frame to the origin's
	lending  *ssa.CallCommon   // in place of a start frame: the call that has the memory until it returns
	inMemory map[at]bool       // see isInMemory

	known  map[fact]bool
	todo   []fact
	merged map[entry]*frame

	escaped   bool
	handedOut bool // unseen code may get it
	defers    bool // a call that the start frame defers has it
	writes    []write
	touches   []touch
}

// A write stores a value, or the elements of a slice, in the memory.
type write struct {
	value   at
	isSlice bool
	cell    types.Type // of what is stored
	field   *fieldKey  // that it is stored in, if the instruction says so
}

func (s *search) newTracker(q question, start *frame, fate *Fate) *tracker {
	return &tracker{search: s, Fate: fate, question: q, start: start, known: map[fact]bool{}, merged: map[entry]*frame{}, inMemory: map[at]bool{}}
}

// begin takes what v points to for the memory. Of several results it takes the first.
func (t *tracker) begin(v at) {
	t.origin, t.inMemory[v] = v, true
	if call, ok := v.Value.(*ssa.Call); ok && t.handle != nil && t.handle.Stream != "" {
		t.lend(siteOf(call, v.frame).implied(call.Call.Args[0], t.handle.Stream))
	}
	if source.IsKind[*types.Tuple](v.Type()) {
		t.add(v, t.inResult(0, nil))
	} else {
		t.add(v, nil)
	}
}

func (t *tracker) run() {
	for ; len(t.todo) > 0; t.todo = t.todo[1:] {
		f := t.todo[0]
		if t.escaped && !t.boxOnly && (t.forWrites || t.Escape.Way <= Stored && f.frame != t.start) {
			continue // the rest could only explain it better
		}
		for _, instr := range t.referrers(f.Value) {
			if _, isGlobal := f.Value.(*ssa.Global); isGlobal {
				f.frame = t.sharedFrame(instr.Parent())
			}
			if t.cut == nil || f.frame != t.start || !t.cut(instr) {
				t.apply(instr, f.at, f.path)
			}
		}
	}
}

func (t *tracker) add(v at, p *path) {
	most := maxFacts
	if t.forWrites || t.boxOnly {
		most = maxAside
	}
	switch f := (fact{v, p}); {
	case t.known[f]:
	case p.is(viaCycle):
		for _, next := range p.cycle.next {
			t.add(v, next)
		}
	case len(t.known) >= most || t.steps >= maxSteps || p.isTooLong():
		t.escape(v.frame, v.Pos(), Escape{Way: Untracked})
	default:
		t.steps++
		t.known[f], t.todo = true, append(t.todo, f)
		if global, ok := v.Value.(*ssa.Global); ok && t.isOpen(global.Object()) && !t.handOut(p) {
			t.escape(nil, v.Pos(), Escape{Way: Stored, Name: "the variable " + v.Name()})
		}
	}
}

// apply finds what one instruction does with v, which has the path p. Each case
// returns if it knows. So anything else escapes.
func (t *tracker) apply(instr ssa.Instruction, v at, p *path) {
	e := Escape{Way: Untracked}
	result, _ := instr.(ssa.Value)
	to := at{result, v.frame}
	switch instr := instr.(type) {
	case *ssa.BinOp:
		if !source.IsKind[*types.Basic](instr.Type()) || instr.Type().Underlying().(*types.Basic).Info()&types.IsBoolean == 0 { // it computes an address
			if instr.Op != token.REM && instr.Op != token.AND || !isSmall(instr.Y) { // or else only its alignment
				t.add(to, p)
			}
			return
		}
		if p.isCompared() && !isConstant(instr.X) && !isConstant(instr.Y) {
			t.note(&t.Compared, instr.Pos(), v.frame)
		} else if p == nil && !t.isHandle(v.Type()) {
			t.note(&t.NilTested, instr.Pos(), v.frame)
		}
		return
	case *ssa.Slice:
		if p == nil && !t.isStandard(v.frame.fn) && !staysWithinLength(instr) {
			t.note(&t.Extended, instr.Pos(), v.frame)
		}
		t.add(to, p)
		return
	case *ssa.Phi, *ssa.SliceToArrayPointer, *ssa.IndexAddr, *ssa.Index, *ssa.ChangeInterface, *ssa.ChangeType:
		t.add(to, p)
		return
	case *ssa.FieldAddr:
		switch {
		case p == nil && !t.isHandle(v.Type()):
			t.add(to, nil)
			return
		case p.is(viaPointer) && p.rest.is(viaField):
			if p.rest.index == instr.Field {
				t.add(to, t.pointerTo(p.rest.rest))
			}
			return
		}
	case *ssa.Field:
		if t.selects(to, viaField, instr.Field, p) {
			return
		}
	case *ssa.Extract:
		if t.selects(to, viaResult, instr.Index, p) {
			return
		}
	case *ssa.UnOp:
		switch {
		case instr.Op != token.MUL:
		case p == nil && !t.isHandle(v.Type()):
			t.read(instr, v.frame, instr.Type())
			return
		case p.is(viaPointer):
			t.add(to, p.rest)
			return
		}
	case *ssa.Lookup:
		if instr.Index == v.Value {
			t.note(&t.Compared, instr.Pos(), v.frame)
			return
		}
		t.read(instr, v.frame, instr.Type()) // a map that leads to the memory is the memory
		return
	case *ssa.Range:
		t.add(to, nil)
		return
	case *ssa.Next:
		t.read(instr, v.frame, instr.Type())
		return
	case *ssa.Convert:
		if basic, ok := instr.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 && source.IsKind[*types.Slice](v.Type()) {
			t.touch(instr, v.frame, cellOf(v.Type()))
			return
		}
		// An address of plain data is followed as an unsafe.Pointer and as a number.
		if from, into := cellOf(v.Type()), cellOf(instr.Type()); p == nil && t.handle == nil && !t.forWrites && (from == nil || isPlain(from)) && (into == nil || isPlain(into)) {
			t.add(to, nil)
			return
		}
		e.Way = Unsafe
	case *ssa.MakeInterface:
		if t.byType && p == nil && source.IsKind[*types.Slice](v.Type()) && t.ssa.MethodSets.MethodSet(v.Type()).Len() == 0 {
			t.followLoads(v.Type(), nil)
			return
		}
		t.add(to, t.prepend(step{kind: viaInterface, typ: v.Type()}, p))
		return
	case *ssa.TypeAssert:
		if t.assert(instr, v.frame, p) {
			return
		}
	case *ssa.MakeClosure:
		for i, bound := range instr.Bindings {
			if bound == v.Value && !t.boxOnly {
				t.add(to, t.prepend(step{kind: viaClosure, index: i, closure: instr.Fn.(*ssa.Function)}, p))
			} else if bound == v.Value { // reflection cannot look into a closure, so only its code has the value
				t.add(at{instr.Fn.(*ssa.Function).FreeVars[i], t.sharedFrame(instr.Fn.(*ssa.Function))}, p)
			}
		}
		return
	case *ssa.Store:
		if instr.Addr == v.Value && p == nil {
			if t.isHandle(v.Type()) && !isConstant(instr.Val) { // it takes over the memory of another
				break
			}
			t.overwrite(instr, v.frame)
		}
		if instr.Val == v.Value {
			t.store(instr, at{instr.Addr, v.frame}, p)
		}
		return
	case *ssa.MapUpdate:
		if instr.Key != v.Value && instr.Value != v.Value {
			t.note(&t.Written, instr.Pos(), v.frame)
			return
		}
		if t.byType && p == nil && source.IsKind[*types.Slice](v.Type()) {
			t.followLoads(v.Type(), nil)
			return
		}
		e = Escape{Way: Stored, Name: "a map"}
	case *ssa.Return:
		if t.forEver || v.frame != t.start {
			t.leave(instr, v, p)
			return
		}
		e.Way = Returned
	case *ssa.Call:
		t.call(siteOf(instr, v.frame), v.Value, p)
		return
	case *ssa.Defer:
		t.call(siteOf(instr, v.frame), v.Value, p)
		t.defers = t.defers || v.frame == t.start
		// In the body of a loop over a function, a defer is that of the function around it.
		if t.forEver || instr.DeferStack == nil && (v.frame != t.start || t.isLast || t.followsOrigin(instr)) {
			return
		}
		e.Way = Deferred
	case *ssa.Go:
		if t.forEver {
			t.call(siteOf(instr, v.frame), v.Value, p)
			return
		}
		e.Way = Spawned
	case *ssa.Send, *ssa.Select:
		if send, ok := instr.(*ssa.Send); ok && send.X == v.Value && t.receive(v.Type(), p) {
			return
		}
		e.Way = Sent
	case *ssa.Panic:
		e.Way = Panicked
	}
	t.escape(v.frame, instr.Pos(), e)
}

// isHandle reports whether a value that points into the memory is the handle, and not a
// slice of bytes that one of its methods has returned.
func (t *tracker) isHandle(value types.Type) bool {
	return t.handle != nil && (cellOf(value) == nil || !isPlain(cellOf(value)))
}

// isSmall reports whether v is a constant that is too small to mask an address.
func isSmall(v ssa.Value) bool {
	n, ok := v.(*ssa.Const)
	return ok && n.Value != nil && n.Value.Kind() == constant.Int && n.Uint64() <= 4096
}

func isConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

// note sets a position of the Fate, if it has none yet.
func (t *tracker) note(where *token.Pos, pos token.Pos, f *frame) {
	if !where.IsValid() {
		*where = t.posOutsideStandard(pos, f)
	}
}

// posOutsideStandard returns pos, or else the call that leads from other code to its frame.
func (t *tracker) posOutsideStandard(pos token.Pos, f *frame) token.Pos {
	for ; f.cameFrom() != nil && (!pos.IsValid() || t.isStandard(f.fn)); f = f.cameFrom() {
		pos = f.pos
	}
	return cmp.Or(pos, f.fn.Pos(), t.origin.Pos())
}

// selects follows a field or a result, and reports whether p has such a step.
func (t *tracker) selects(selection at, kind stepKind, i int, p *path) bool {
	switch {
	case p == nil && t.deep:
		if canPoint(selection.Type()) {
			t.add(selection, nil)
		}
	case !p.is(kind):
		return false
	case p.index == i:
		t.add(selection, p.rest)
	}
	return true
}

// read notes that instr copies a value out of the memory.
func (t *tracker) read(instr ssa.Instruction, f *frame, cell types.Type) {
	if t.touch(instr, f, cell); t.deep && canPoint(cell) {
		t.add(at{instr.(ssa.Value), f}, nil)
	}
}

func (t *tracker) overwrite(store *ssa.Store, f *frame) {
	w := write{value: at{store.Val, f}, cell: withoutArrays(store.Val.Type())}
	if field, ok := store.Addr.(*ssa.FieldAddr); ok && structOf(field) != nil {
		w.field = new(keyOf(structOf(field), field.Field))
	}
	t.written(store, w)
}

func (t *tracker) written(instr ssa.Instruction, w write) {
	t.note(&t.Written, instr.Pos(), w.value.frame)
	t.touch(instr, w.value.frame, w.cell)
	if w.cell != nil && canPoint(w.cell) {
		t.writes = append(t.writes, w)
	}
}

func (t *tracker) assert(instr *ssa.TypeAssert, f *frame, p *path) bool {
	switch {
	case p == nil && (t.deep || t.handle != nil): // it is an interface whose type is not known
	case !p.is(viaInterface) || isGeneric(f.fn): // a type parameter could be any type
		return false
	default:
		if p.rest == nil {
			t.Tests = append(t.Tests, TypeTest{instr.AssertedType, instr.Pos()})
		}
		if !types.AssignableTo(p.typ, instr.AssertedType) && !hasTypeParameter(p.typ) {
			return true
		}
		if !types.IsInterface(instr.AssertedType) {
			if p = p.rest; p == nil && t.boxOnly {
				return true
			}
		}
	}
	if instr.CommaOk {
		p = t.inResult(0, p)
	}
	t.add(at{instr, f}, p)
	return true
}

// leave follows a result to the calls that it may be returned to.
func (t *tracker) leave(exit *ssa.Return, v at, p *path) {
	for i, result := range exit.Results {
		if result != v.Value {
			continue
		}
		returned := p
		if len(exit.Results) > 1 {
			returned = t.inResult(i, p)
		}
		switch f := v.frame; {
		case f.caller != nil && f.instr == nil:
			t.escape(f, exit.Pos(), Escape{Way: Returned})
		case f.caller != nil:
			if call, ok := siteOf(f.instr, f.caller).result(); ok {
				t.add(call, returned)
			}
		case f.merge != nil && f.merge.owner == t:
			f.merge.returned = append(f.merge.returned, returned)
			for _, call := range f.merge.calls {
				t.arrive(call, f, returned)
			}
		default:
			t.leaveToAll(f, exit, returned)
		}
	}
}

// arrive gives a result to a call, which has no value if only a contract says that it is made.
func (t *tracker) arrive(call at, from *frame, p *path) {
	if call.Value == nil {
		t.escape(from, from.fn.Pos(), Escape{Way: Returned})
	} else {
		t.add(call, p)
	}
}

func (t *tracker) leaveToAll(f *frame, exit *ssa.Return, p *path) {
	if !t.forEver {
		t.escape(f, exit.Pos(), Escape{Way: Returned})
		return
	}
	calls, unseen := t.callersOf(f.fn)
	if unseen && !t.handOut(p) {
		t.escape(f, exit.Pos(), Escape{Way: Returned})
	}
	for _, call := range calls {
		c := siteOf(call, t.sharedFrame(call.Parent()))
		result, ok := c.result()
		if !ok {
			continue
		}
		callees := t.calleesOf(c)
		isGuess := callees.unknown || callees.coarse
		switch {
		case isGuess && t.boxOnly: // it could make a place seem sure that is not
			t.escape(f, exit.Pos(), Escape{Way: Returned})
		case isGuess || callees.unseen || slices.ContainsFunc(callees.all, func(callee *ssa.Function) bool { return mayRun(callee, f.fn) }):
			t.add(result, p)
		}
	}
}

// handOut notes that unseen code gets a value with the path p. It reports whether the
// search can go on. It cannot if that code may bring the memory back inside something.
func (t *tracker) handOut(p *path) bool {
	t.handedOut = true
	if p.is(viaResult) {
		p = p.rest
	}
	return t.forEver && (t.forWrites || t.boxOnly || p == nil || p.is(viaInterface) && p.rest == nil && isPlainSlice(p.typ))
}
