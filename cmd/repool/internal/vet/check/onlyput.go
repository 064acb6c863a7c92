package check

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A fix may remove, defer or skip a call only if that does nothing but Put. This file has the
// short list of what such a call may do.

// instructionAt returns the call whose left parenthesis is at pos, or nil.
func (c *checker) instructionAt(pos token.Pos) ssa.CallInstruction {
	for call := range pools.Instrs[ssa.CallInstruction](c.Funcs...) {
		if call.Common().Pos() == pos {
			return call
		}
	}
	return nil
}

// onlyPuts reports whether a call has no effect but to give values to pools.
func (c *checker) onlyPuts(call ssa.CallInstruction) bool {
	return call != nil && c.isHarmless(call, nil)
}

// putsArguments is onlyPuts for a call that would put the same values if it ran later.
func (c *checker) putsArguments(call ssa.CallInstruction) bool {
	return c.onlyPuts(call) && !loadsValue(call.Common())
}

// loadsValue reports whether a harmless call reads memory for more than a pool or a length.
func loadsValue(call *ssa.CallCommon) bool {
	helper := pools.FuncOf(call.Value)
	if family, _ := pools.Classify(pools.Callee(call)); family != pools.None || helper == nil {
		return false
	}
	isNoLength := func(user ssa.Instruction) bool {
		call, ok := user.(*ssa.Call)
		return !ok || pools.Builtin(call.Common()) == ""
	}
	for instr := range pools.Instrs[ssa.Instruction](helper) {
		load, isLoad := instr.(*ssa.UnOp)
		inner, isCall := instr.(ssa.CallInstruction)
		if isLoad && load.Op == token.MUL && pools.FamilyOf(source.Deref(load.Type())) == pools.None && slices.ContainsFunc(*load.Referrers(), isNoLength) ||
			isCall && loadsValue(inner.Common()) {
			return true
		}
	}
	return false
}

// isHarmless reports whether instr only computes or puts. It is inside calls of the functions in stack.
func (c *checker) isHarmless(instr ssa.Instruction, stack []*ssa.Function) bool {
	switch instr := instr.(type) {
	case *ssa.If, *ssa.Jump, *ssa.Return, *ssa.Phi, *ssa.FieldAddr, *ssa.Field, *ssa.MakeInterface, *ssa.ChangeType:
		return true
	case *ssa.BinOp:
		return instr.Op != token.QUO && instr.Op != token.REM
	case *ssa.UnOp:
		return instr.Op != token.ARROW
	case *ssa.Slice:
		return instr.Low == nil && instr.Max == nil && (instr.High == nil || pools.IsZero(instr.High))
	case ssa.CallInstruction:
		_, isSpawned := instr.(*ssa.Go)
		return !isSpawned && c.isHarmlessCall(instr.Common(), stack)
	}
	return false
}

func (c *checker) isHarmlessCall(call *ssa.CallCommon, stack []*ssa.Function) bool {
	callee := pools.Callee(call)
	if name := pools.Builtin(call); name != "" {
		return name == "len" || name == "cap"
	}
	if callee != nil && slices.Contains([]string{"(*bytes.Buffer).Len", "(*bytes.Buffer).Cap"}, callee.FullName()) {
		return true
	}
	switch family, verb := pools.Classify(callee); {
	case family == pools.None:
		return c.isHarmlessFunc(pools.FuncOf(call.Value), stack)
	case verb != pools.Put:
		return false
	case family == pools.Sync:
		return true
	case family == pools.Typed: // whose Put runs hooks
		pool := c.Of(call.Args[0])
		return pool != nil && !pool.Unseen && !slices.ContainsFunc([]string{"Keep", "Reset", "Size", "Evict"}, func(hook string) bool {
			return pool.Has(hook) && !c.isHarmlessFunc(pool.Hook(hook), stack)
		})
	}
	return false // the Put of Slices and Buffers changes the value
}

func (c *checker) isHarmlessFunc(fn *ssa.Function, stack []*ssa.Function) bool {
	if fn == nil || slices.Contains(stack, fn) {
		return false
	}
	for instr := range pools.Instrs[ssa.Instruction](fn) {
		if !c.isHarmless(instr, append(stack, fn)) {
			return false
		}
	}
	return true
}

// isSameCall reports whether two calls have the same function and surely the same arguments.
func isSameCall(a, b *ssa.CallCommon) bool {
	return a.Method == b.Method && a.Value == b.Value && slices.EqualFunc(a.Args, b.Args, isSameValue)
}

func isSameValue(a, b ssa.Value) bool {
	switch a := a.(type) {
	case *ssa.MakeInterface:
		b, ok := b.(*ssa.MakeInterface)
		return ok && isSameValue(a.X, b.X)
	case *ssa.FieldAddr:
		b, ok := b.(*ssa.FieldAddr)
		return ok && a.Field == b.Field && isSameValue(a.X, b.X)
	case *ssa.UnOp: // which pool gets the value makes no difference
		if b, ok := b.(*ssa.UnOp); ok && a.Op == token.MUL && b.Op == token.MUL && pools.FamilyOf(source.Deref(a.Type())) != pools.None {
			return isSameValue(a.X, b.X)
		}
	}
	return a == b
}

// precedes reports whether a has always run when b runs.
func precedes(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return slices.Index(a.Block().Instrs, a) < slices.Index(b.Block().Instrs, b)
	}
	return a.Parent() == b.Parent() && a.Block().Dominates(b.Block())
}
