package lifetime

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
)

// A Shared is where the array of a field may have a second reference, or may not be the field's own.
type Shared struct {
	Pos    token.Pos
	Why    string  // words that can follow "it"
	Escape *Escape // in place of those
}

// SoleInField proves that when a call such as x.f = append(x.f, v) outgrows an array, nothing else
// refers to that array, and that its capacity makes no difference. If that is so, it returns
// the places that make the field's arrays.
func (p *Program) SoleInField(grow *ast.CallExpr) (makers []token.Pos, _ *Shared) {
	x := p.index()
	values := x.valuesAt(grow)
	for _, v := range values {
		old, _ := v.(*ssa.Call).Call.Args[0].(*ssa.UnOp)
		if !isStoredBack(v.(*ssa.Call)) || keyAt(old.X) == nil || isGeneric(v.Parent()) || v.Parent().TypeArgs() != nil {
			return nil, &Shared{Pos: grow.Pos(), Why: "is not a plain field"}
		}
		address := old.X.(*ssa.FieldAddr)
		f := field{x, *keyAt(address), structOf(address)}
		if declared := f.of.Field(address.Field); declared.Exported() || x.aliased[f.key] || x.isOpen(declared) {
			return nil, &Shared{Pos: declared.Pos(), Why: "is in a field that other code can reach"}
		}
		for _, store := range f.stores[f.key] {
			if !isOwnArray(store.Val, store, &makers) {
				return nil, &Shared{Pos: store.Pos(), Why: "may be given an array from elsewhere"}
			}
		}
		for _, check := range []func() *Shared{f.checkLoads, f.checkCopies} {
			if shared := check(); shared != nil {
				return nil, shared
			}
		}
	}
	if values == nil {
		return nil, &Shared{Pos: grow.Pos(), Why: "is used in a way that repool cannot follow"}
	}
	return makers, nil
}

// isStoredBack reports whether the result of an append goes where its first argument was loaded from.
func isStoredBack(grow *ssa.Call) bool {
	old, isLoad := grow.Call.Args[0].(*ssa.UnOp)
	return isLoad && slices.ContainsFunc(*grow.Referrers(), func(user ssa.Instruction) bool {
		store, ok := user.(*ssa.Store)
		return ok && isSameAddress(store.Addr, old.X)
	})
}

// Field follows a handle that is a field of a struct, for ever, from each place that selects it.
// The struct must never be copied.
func (p *Program) Field(declared *types.Var, h *contract.Handle) (Fate, *Shared) {
	x := p.index()
	var selections []ssa.Value
	checked := map[*types.Struct]bool{}
	for instr := range x.instructions() {
		if address, ok := instr.(*ssa.FieldAddr); ok && structOf(address) != nil && structOf(address).Field(address.Field).Pos() == declared.Pos() {
			selections = append(selections, address)
			if of := structOf(address); !checked[of] {
				checked[of] = true
				if shared := (field{index: x, of: of}).checkCopies(); shared != nil {
					return Fate{}, shared
				}
			}
		}
	}
	return p.ask(selections, question{forEver: true, handle: h}, (*tracker).begin), nil
}

func (x *index) instructions() iter.Seq[ssa.Instruction] { return instructionsOf(x.functions) }

type field struct {
	*index
	key fieldKey
	of  *types.Struct
}

// isOwnArray reports whether a field gets a new array, or its own from its start.
func isOwnArray(v ssa.Value, store *ssa.Store, makers *[]token.Pos) bool {
	if isConstant(v) {
		return true
	}
	if load, ok := v.(*ssa.UnOp); ok { // nothing may run in between that makes the address another
		return isSameBase(load.X, store.Addr)
	}
	if v.Referrers() == nil || len(*v.Referrers()) != 1 {
		return false
	}
	*makers = append(*makers, v.Pos())
	switch v := v.(type) {
	case *ssa.MakeSlice, *ssa.Alloc:
		return true
	case *ssa.Slice:
		return v.Low == nil && v.Max == nil && isOwnArray(v.X, store, makers)
	case *ssa.Call:
		return isBuiltin(v, "append") && isOwnArray(v.Call.Args[0], store, makers)
	}
	return false
}

// isSameBase is isSameAddress, where the pointers that the two are computed from are surely equal.
func isSameBase(a, b ssa.Value) bool {
	first, isLoad := base(a).(*ssa.UnOp)
	return isSameAddress(a, b) && (!isLoad || first == base(b) || isUnchanged(first, base(b).(*ssa.UnOp)))
}

// isUnchanged reports whether two loads are of one place, and nothing between them can change it.
func isUnchanged(a, b *ssa.UnOp) bool {
	instrs := a.Block().Instrs
	from, to := slices.Index(instrs, ssa.Instruction(a)), slices.Index(instrs, ssa.Instruction(b))
	return to >= 0 && a.Op == token.MUL && b.Op == token.MUL && isSameBase(a.X, b.X) && !slices.ContainsFunc(instrs[min(from, to):max(from, to)], func(instr ssa.Instruction) bool {
		store, isStore := instr.(*ssa.Store)
		call, isCall := instr.(*ssa.Call)
		return isStore && canPoint(store.Val.Type()) && !isFresh(store.Addr) || isCall && !isBuiltin(call, "append", "len")
	})
}

func isFresh(address ssa.Value) bool {
	array, ok := base(address).(*ssa.Alloc)
	return ok && (array.Comment == "varargs" || array.Comment == "complit")
}

// checkLoads sees that what is loaded from the field is dead before the field can grow.
func (f field) checkLoads() *Shared {
	isStore := func(instr ssa.Instruction) bool {
		store, ok := instr.(*ssa.Store)
		return ok && keyAt(store.Addr) != nil && *keyAt(store.Addr) == f.key
	}
	for _, l := range f.sliceLoads {
		if l.field == nil || *l.field != f.key {
			continue
		}
		var fate Fate
		start := &frame{fn: l.value.Parent()}
		t := newSearch(f.index).newTracker(question{isSole: true, cut: isStore}, start, &fate)
		t.begin(at{l.value, start})
		switch t.run(); {
		case fate.Escape != nil:
			return &Shared{Escape: fate.Escape}
		case fate.Extended.IsValid():
			return &Shared{Pos: fate.Extended, Why: "is used up to its capacity"}
		case t.defers || t.isLiveAcross(isStore):
			return &Shared{Pos: t.posOutsideStandard(l.value.Pos(), start), Why: "may still be in use when it grows"}
		}
	}
	return nil
}

// isLiveAcross reports whether the memory may be used during or after an instruction that matches,
// or a call that may lead to one, with no new run of the origin in between.
func (t *tracker) isLiveAcross(matches func(ssa.Instruction) bool) bool {
	origin := t.first()
	var users []ssa.Instruction
	for known := range t.known {
		if known.frame != t.start {
			continue
		}
		if _, isCarried := known.Value.(*ssa.Phi); isCarried || !t.followsOrigin(known.Value.(ssa.Instruction)) {
			return true // it may last from one run of the origin to the next
		}
		users = append(users, *known.Referrers()...)
	}
	for _, block := range t.start.fn.Blocks {
		for _, instr := range block.Instrs {
			isDuring := slices.Contains(users, instr) && !matches(instr)
			isBefore := func(user ssa.Instruction) bool { return reaches(instr, user, origin) }
			if instr != origin && reaches(origin, instr, origin) && (isDuring || slices.ContainsFunc(users, isBefore)) && mayRunInto(instr, map[*ssa.Function]bool{}, matches) {
				return true
			}
		}
	}
	return false
}

// checkCopies sees that the struct is never copied, which would give its array a second reference.
func (f field) checkCopies() *Shared {
	known := map[types.Type]bool{}
	var has func(types.Type) bool
	has = func(t types.Type) bool {
		answer, ok := known[t]
		if of, isStruct := withoutArrays(t).Underlying().(*types.Struct); !ok && isStruct {
			answer = types.IdenticalIgnoreTags(of, f.of) || slices.ContainsFunc(slices.Collect(of.Fields()), func(v *types.Var) bool { return has(v.Type()) })
			known[t] = answer
		}
		return answer
	}
	for instr := range f.instructions() {
		isCopy := false
		switch instr := instr.(type) {
		case *ssa.UnOp:
			literal, ok := instr.X.(*ssa.Alloc)
			isCopy = has(instr.Type()) && (!ok || literal.Comment != "complit" || literal.Heap || !isOnlyStored(instr))
		case *ssa.Call:
			isCopy = isBuiltin(instr, "append", "copy") && cellOf(instr.Call.Args[0].Type()) != nil && has(cellOf(instr.Call.Args[0].Type()))
		}
		if isCopy {
			return &Shared{Pos: cmp.Or(instr.Pos(), instr.Parent().Pos()), Why: "is in a struct that is copied"}
		}
	}
	return nil
}

func isOnlyStored(v ssa.Value) bool {
	users := *v.Referrers()
	if len(users) != 1 {
		return false
	}
	_, isStore := users[0].(*ssa.Store)
	return isStore && users[0].Block() == v.(ssa.Instruction).Block()
}
