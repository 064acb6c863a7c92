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

// A Handover is a statement that returns, stores or sends a slice of pooled memory.
type Handover struct {
	Stmt ast.Stmt
	Put  *ast.CallExpr // in the same function, which gives the memory back
}

// OnlyThrough proves that from a handover on, the slice is the only reference by which its
// elements are read or written. It then returns the Fate of that slice, for ever.
//
// The others are handovers of the same function whose slices will be copies. They let
// nothing out.
func (p *Program) OnlyThrough(h Handover, others []Handover) Fate {
	x, fate := p.index(), Fate{}
	for instr := range x.instructionsAround(h.Put.Lparen) {
		if put, ok := instr.(ssa.CallInstruction); ok && put.Common().Pos() == h.Put.Lparen {
			t := newSearch(x).proveHandover(put, h, others, &fate)
			if fate.runs = append(fate.runs, t); t == nil {
				break
			}
		}
	}
	if fate.Escape == nil && (fate.runs == nil || slices.Contains(fate.runs, nil)) {
		fate.Escape = &Escape{Way: Untracked, Pos: h.Stmt.Pos()}
	}
	return fate
}

// proveHandover returns the tracker of the slice, or nil if there is no proof.
func (s *search) proveHandover(put ssa.CallInstruction, h Handover, others []Handover, fate *Fate) *tracker {
	start := &frame{fn: put.Parent()}
	operands := slices.Clone(put.Common().Args)
	if closure, ok := put.Common().Value.(*ssa.MakeClosure); ok {
		operands = append(operands, closure.Bindings...)
	}
	isCut := func(instr ssa.Instruction) bool {
		return h.has(instr) || slices.ContainsFunc(others, func(other Handover) bool { return other.has(instr) })
	}
	for _, operand := range operands { // one of them is the pooled value
		pooled := s.newTracker(question{deep: true, cut: isCut}, start, new(Fate))
		roots := rootsOf(operand, map[ssa.Value]bool{})
		for _, root := range roots {
			pooled.begin(at{root, start})
		}
		pooled.run()
		instr, slice := pooled.handedOver(h)
		if instr == nil {
			continue
		}
		if fate.Escape = pooled.Escape; pooled.escaped || !pooled.isLastUse(instr, slice) || isTooLate(put, instr) ||
			!s.areTaken(roots, 0) && !isFollowedOnlyBy(instr, put) {
			return nil
		}
		t := s.newTracker(question{forEver: true}, start, fate)
		t.origin = slice
		t.apply(instr, slice, nil)
		t.run()
		return t
	}
	return nil
}

// areTaken reports whether values are new or straight from a pool, so that nothing else refers to them.
func (s *search) areTaken(values []ssa.Value, depth int) bool {
	const mostHelpers = 4
	return !slices.ContainsFunc(values, func(v ssa.Value) bool {
		var from []ssa.Value
		switch v := v.(type) {
		case *ssa.Alloc, *ssa.MakeSlice:
			return false
		case *ssa.TypeAssert:
			from = rootsOf(v.X, map[ssa.Value]bool{})
		case *ssa.Extract:
			from = []ssa.Value{v.Tuple}
		case *ssa.Call:
			callee := v.Call.StaticCallee()
			if callee == nil {
				return true
			}
			object, _ := callee.Object().(*types.Func)
			return !contract.IsGet(object) && (depth == mostHelpers || !s.onlyTakes(callee, depth+1))
		}
		return from == nil || !s.areTaken(from, depth)
	})
}

// onlyTakes reports whether a helper returns what it has taken, and keeps none of it.
func (s *search) onlyTakes(helper *ssa.Function, depth int) bool {
	start := &frame{fn: helper}
	t := s.newTracker(question{deep: true, cut: func(instr ssa.Instruction) bool {
		_, isExit := instr.(*ssa.Return)
		return isExit
	}}, start, new(Fate))
	for _, exit := range exitsOf(helper) {
		roots := rootsOf(exit.Results[0], map[ssa.Value]bool{})
		if !s.areTaken(roots, depth) {
			return false
		}
		for _, root := range roots {
			t.begin(at{root, start})
		}
	}
	t.run()
	return helper.Blocks != nil && !t.escaped
}

// isFollowedOnlyBy reports whether put is all that can touch memory between instr and the return.
func isFollowedOnlyBy(instr ssa.Instruction, put ssa.CallInstruction) bool {
	for other := range instructionsOf([]*ssa.Function{instr.Parent()}) {
		_, isDeferred := other.(*ssa.Defer)
		_, isCall := other.(ssa.CallInstruction)
		_, isStore := other.(*ssa.Store)
		if other != put && (isDeferred || (isCall || isStore) && reaches(instr, other, nil)) {
			return false
		}
	}
	return true
}

// isTooLate reports whether the memory may be in its pool already when instr runs.
func isTooLate(put ssa.CallInstruction, instr ssa.Instruction) bool {
	_, isDeferred := put.(*ssa.Defer)
	return !isDeferred && !dominates(instr, put) && reaches(put, instr, nil)
}

// has reports whether instr is what h does with its slice.
func (h Handover) has(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.Return, *ssa.Send, *ssa.Store:
		return instr.Pos() == h.pos()
	}
	return false
}

func (h Handover) pos() token.Pos {
	switch stmt := h.Stmt.(type) {
	case *ast.SendStmt:
		return stmt.Arrow
	case *ast.AssignStmt:
		switch target := ast.Unparen(stmt.Lhs[0]).(type) {
		case *ast.SelectorExpr:
			return target.Sel.Pos()
		case *ast.IndexExpr:
			return target.Lbrack
		default:
			return target.Pos()
		}
	}
	return h.Stmt.Pos()
}

// handedOver returns the instruction of h and its operand, if just one leads to the memory.
func (t *tracker) handedOver(h Handover) (instr ssa.Instruction, slice at) {
	for known := range t.known {
		if known.frame != t.start {
			continue
		}
		for _, user := range *known.Referrers() {
			if !h.has(user) {
				continue
			}
			if store, ok := user.(*ssa.Store); instr != nil || known.path != nil || !source.IsKind[*types.Slice](known.Type()) || ok && store.Val != known.Value {
				return nil, at{}
			}
			instr, slice = user, known.at
		}
	}
	return instr, slice
}

// isLastUse reports whether slice is nothing but pooled memory, whose elements are not
// touched in another way once instr has run.
func (t *tracker) isLastUse(instr ssa.Instruction, slice at) bool {
	handover, cell := moment{run: t, during: instr}, cellOf(slice.Type())
	isGrown := func(v at) bool { return t.isInside(v.frame) && (v.frame != t.start || t.known[fact{v, nil}]) }
	isLate := func(touch touch) bool {
		return (touch.cell == nil || mayBeIdentical(withoutArrays(touch.cell), cell) || source.IsKind[*types.Struct](touch.cell)) && touch.mayFollow(handover)
	}
	// Two copies would no longer be one memory.
	origin, _ := t.origin.Value.(ssa.Instruction)
	isSecond := func(other ssa.Instruction) bool {
		return t.cut(other) && (reaches(instr, other, origin) || reaches(other, instr, origin))
	}
	for known := range t.known {
		if known.frame == t.start && slices.ContainsFunc(*known.Referrers(), isSecond) {
			return false
		}
	}
	return t.comesFrom(slice, func(v at) bool { return t.isInMemory(v) || isGrown(v) }) && !slices.ContainsFunc(t.touches, isLate)
}

// rootsOf returns the instructions and parameters that give v its value in its own function.
func rootsOf(v ssa.Value, seen map[ssa.Value]bool) (roots []ssa.Value) {
	if seen[v] {
		return nil
	}
	seen[v] = true
	var from []ssa.Value
	switch v := v.(type) {
	case *ssa.Const, *ssa.Global, *ssa.Function:
		return nil
	case *ssa.MakeInterface:
		from = append(from, v.X)
	case *ssa.Slice:
		from = append(from, v.X)
	case *ssa.Phi:
		from = v.Edges
	case *ssa.UnOp:
		if _, isVariable := v.X.(*ssa.Alloc); isVariable {
			from = append(from, v.X)
		}
	case *ssa.Alloc:
		for _, user := range *v.Referrers() {
			if store, ok := user.(*ssa.Store); ok && store.Addr == v && canPoint(store.Val.Type()) {
				from = append(from, store.Val)
			}
		}
	}
	if from == nil {
		return []ssa.Value{v}
	}
	for _, operand := range from {
		roots = append(roots, rootsOf(operand, seen)...)
	}
	return roots
}
