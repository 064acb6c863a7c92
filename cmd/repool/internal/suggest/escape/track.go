package escape

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// maxFacts bounds the work of one question.
const maxFacts = 20_000

// A fact says that a value may lead to the memory, by a path.
type fact struct {
	value ssa.Value
	path  *path
}

// A tracker finds all the facts about some memory.
type tracker struct {
	*Analyzer
	pkg      *packages.Package
	origin   ssa.Value
	isBuffer bool

	paths   map[path]*path
	known   map[fact]bool
	todo    []fact
	entered map[*ssa.Function]*visit

	escapes    []Escape
	uses       []Use
	assertions []Assertion
	defers     bool
}

func (a *Analyzer) track(pkg *packages.Package, origin ssa.Value, isBuffer bool) *tracker {
	t := &tracker{Analyzer: a, pkg: pkg, origin: origin, isBuffer: isBuffer,
		paths: map[path]*path{}, known: map[fact]bool{}, entered: map[*ssa.Function]*visit{}}
	t.add(origin, nil)
	for ; len(t.todo) > 0; t.todo = t.todo[1:] {
		f := t.todo[0]
		for _, instr := range *f.value.Referrers() {
			t.apply(instr, f.value, f.path)
		}
	}
	return t
}

func (t *tracker) add(v ssa.Value, p *path) {
	switch f := (fact{v, p}); {
	case t.known[f]:
	case len(t.known) >= maxFacts || p != nil && p.depth > maxDepth:
		t.escapes = append(t.escapes, Escape{Way: Untracked, Pos: v.Pos()})
	default:
		t.known[f], t.todo = true, append(t.todo, f)
	}
}

func (t *tracker) escape(at ssa.Instruction, e Escape) {
	if !e.Pos.IsValid() {
		e.Pos = at.Pos()
	}
	if v := t.entered[at.Parent()]; v != nil && at.Parent() != t.origin.Parent() {
		e.Through, e.ThroughPos = v.through, v.throughPos
	}
	t.escapes = append(t.escapes, e)
}

// apply finds what one instruction does with v, which has the path p. Each case
// returns if it knows. So anything else escapes.
func (t *tracker) apply(instr ssa.Instruction, v ssa.Value, p *path) {
	e := Escape{Way: Untracked}
	switch instr := instr.(type) {
	case *ssa.DebugRef, *ssa.BinOp: // which can only compare it
		return
	case *ssa.Phi, *ssa.Slice, *ssa.SliceToArrayPointer, *ssa.IndexAddr, *ssa.Index, *ssa.ChangeInterface, *ssa.ChangeType:
		t.add(instr.(ssa.Value), p)
		return
	case *ssa.FieldAddr:
		switch {
		case p == nil:
			t.add(instr, nil)
			return
		case p.is(viaWrapper) && fieldOf(instr) != nil && fieldOf(instr).Exported(): // a setting
			return
		case p.is(viaPointer) && p.rest.is(viaField):
			if p.rest.index == instr.Field {
				t.add(instr, t.pointerTo(p.rest.rest))
			}
			return
		}
	case *ssa.Field:
		if t.selectField(instr, instr.Field, p) {
			return
		}
	case *ssa.Extract:
		if t.selectField(instr, instr.Index, p) {
			return
		}
	case *ssa.UnOp:
		switch {
		case instr.Op != token.MUL:
		case p == nil && !t.isBuffer: // a copy of an element
			return
		case p.is(viaPointer):
			t.add(instr, p.rest)
			return
		}
	case *ssa.Convert:
		if basic, ok := instr.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 {
			return
		}
		e.Way = Unsafe
	case *ssa.MakeInterface:
		if !p.is(viaWrapper) {
			p = t.prepend(step{kind: viaInterface, boxed: v.Type()}, p)
		}
		t.add(instr, p)
		return
	case *ssa.TypeAssert:
		if t.assert(instr, p) {
			return
		}
	case *ssa.MakeClosure:
		for i, bound := range instr.Bindings {
			if bound == v {
				t.add(instr, t.prepend(step{kind: viaClosure, index: i, closure: instr.Fn.(*ssa.Function)}, p))
			}
		}
		return
	case *ssa.Store:
		if instr.Val == v {
			t.store(instr, instr.Addr, p)
		}
		return
	case *ssa.Return:
		if instr.Parent() != t.origin.Parent() {
			t.leave(instr, v, p)
			return
		}
		e.Way = Returned
	case *ssa.Call:
		t.call(instr, v, p)
		return
	case *ssa.Defer:
		t.call(instr, v, p)
		inOrigin := instr.Parent() == t.origin.Parent()
		t.defers = t.defers || inOrigin
		// In the body of a loop over a function, a defer is that of the function around it.
		if instr.DeferStack == nil && (!inOrigin || t.followsOrigin(instr)) {
			return
		}
		e.Way = Deferred
	case *ssa.Go:
		e.Way = Spawned
	case *ssa.Send, *ssa.Select:
		e.Way = Sent
	case *ssa.MapUpdate:
		e = Escape{Way: Stored, Name: "a map"}
	case *ssa.Panic:
		e.Way = Panicked
	}
	t.escape(instr, e)
}

func (t *tracker) followsOrigin(instr ssa.Instruction) bool {
	origin, ok := t.origin.(ssa.Instruction)
	return !ok || dominates(origin, instr) // a parameter is there from the start
}

func (t *tracker) selectField(selection ssa.Value, i int, p *path) bool {
	if p.is(viaField) && p.index == i {
		t.add(selection, p.rest)
	}
	return p.is(viaField)
}

func (t *tracker) assert(instr *ssa.TypeAssert, p *path) bool {
	switch {
	case p.is(viaWrapper):
	case !p.is(viaInterface) || isGeneric(instr.Parent()): // a type parameter could be any type
		return false
	default:
		if t.isBuffer && p.rest == nil {
			t.assertions = append(t.assertions, Assertion{instr.AssertedType, instr.Pos()})
		}
		if !types.AssignableTo(p.boxed, instr.AssertedType) && !hasTypeParameter(p.boxed) {
			return true
		}
		if !types.IsInterface(instr.AssertedType) {
			p = p.rest
		}
	}
	if instr.CommaOk {
		p = t.inField(0, p)
	}
	t.add(instr, p)
	return true
}

// store follows a value with the path p to the address that it is stored at. If
// that is inside something which a tracked call has made, all that leads to that
// thing is followed from then on. Anywhere else, others may already lead to it.
func (t *tracker) store(instr ssa.Instruction, address ssa.Value, p *path) {
	e := Escape{Way: Stored}
	for {
		switch at := address.(type) {
		case *ssa.Alloc, *ssa.MakeSlice:
			t.add(at, t.pointerTo(p))
			return
		case *ssa.FieldAddr:
			if e.Field == nil {
				e.Field = fieldOf(at)
			}
			address, p = at.X, t.inField(at.Field, p)
			continue
		case *ssa.IndexAddr:
			address, e.Name = at.X, "a slice"
			continue
		case *ssa.Slice:
			address = at.X
			continue
		case *ssa.FreeVar:
			if e.Name = "the variable " + at.Name(); at.Parent() != t.origin.Parent() {
				if address = bindingOf(at); address != nil {
					continue
				}
			}
		case *ssa.Global:
			e.Name = "the variable " + at.Name()
		}
		if e.Field != nil {
			e.Name = "the field " + e.Field.Name()
		}
		t.escape(instr, e)
		return
	}
}

// fieldOf returns nil for a field of a type parameter.
func fieldOf(address *ssa.FieldAddr) *types.Var {
	if pointer, ok := address.X.Type().Underlying().(*types.Pointer); ok {
		if fields, ok := pointer.Elem().Underlying().(*types.Struct); ok {
			return fields.Field(address.Field)
		}
	}
	return nil
}

// bindingOf returns the variable that a literal has captured, or nil.
func bindingOf(free *ssa.FreeVar) ssa.Value {
	literal := free.Parent()
	if literal.Parent() == nil || len(*literal.Referrers()) == 0 {
		return nil
	}
	var bindings []ssa.Value
	for _, instr := range *literal.Referrers() {
		if closure, ok := instr.(*ssa.MakeClosure); ok {
			bindings = append(bindings, closure.Bindings[slices.Index(literal.FreeVars, free)])
		}
	}
	if len(bindings) != 1 {
		return nil
	}
	return bindings[0]
}

// isGeneric reports whether the types in f's body may have type parameters.
func isGeneric(f *ssa.Function) bool {
	return f.TypeParams().Len() > 0 && (len(f.TypeArgs()) == 0 || slices.ContainsFunc(f.TypeArgs(), hasTypeParameter))
}

func hasTypeParameter(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return false
	case *types.Named:
		local := t.Obj().Pkg() != nil && t.Obj().Parent() != t.Obj().Pkg().Scope() // it may use those of its function
		return local || slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), hasTypeParameter)
	case *types.Map:
	case interface{ Elem() types.Type }:
		return hasTypeParameter(t.Elem())
	}
	return true // or it is too rare to look into
}
