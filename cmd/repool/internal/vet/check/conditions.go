package check

import (
	"go/token"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

// conditionsOf yields the tests that decide whether instr runs, each with the result that
// it needs. It leaves out those of loops.
func conditionsOf(instr ssa.Instruction) iter.Seq2[ssa.Value, bool] {
	return func(yield func(ssa.Value, bool) bool) {
		for b := instr.Block(); b.Idom() != nil; b = b.Idom() {
			test, ok := b.Idom().Instrs[len(b.Idom().Instrs)-1].(*ssa.If)
			// A loop's head is entered from within the loop too.
			isOnlyWay := !slices.ContainsFunc(b.Preds, func(from *ssa.BasicBlock) bool { return from != b.Idom() && !b.Dominates(from) })
			if ok && isOnlyWay && !strings.HasSuffix(b.Idom().Comment, ".loop") && !yield(test.Cond, b.Idom().Succs[0] == b) {
				return
			}
		}
	}
}

// isGuarded reports whether a value passes a test that matches, on its way from a step to its Put.
func isGuarded(from *trace.Step, put trace.Put, matches func(cond ssa.Value, holds bool) bool) bool {
	way := []ssa.Instruction{put.Call}
	for step := range from.Onward {
		if call, ok := step.Via.(ssa.CallInstruction); ok && step.Next != nil {
			way = append(way, call)
		}
	}
	for _, instr := range way {
		for cond, holds := range conditionsOf(instr) {
			if matches(cond, holds) {
				return true
			}
		}
	}
	return false
}

// isSize reports whether v is a length or a capacity.
func isSize(v ssa.Value) bool {
	return isCallOf(v, "len", "cap") || isCallOf(v, "Len", "Cap", "Size") && isMethodCall(v)
}

func isMethodCall(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	return ok && call.Call.Signature().Recv() != nil
}

func isCapacity(v ssa.Value) bool { return isCallOf(v, "cap", "Cap") }

// isCallOf reports whether v is the result of a function or method with one of the names.
func isCallOf(v ssa.Value, names ...string) bool {
	if converted, ok := v.(*ssa.Convert); ok {
		v = converted.X
	}
	call, ok := v.(*ssa.Call)
	return ok && slices.Contains(names, calleeName(&call.Call))
}

func calleeName(call *ssa.CallCommon) string {
	if callee := pools.Callee(call); callee != nil {
		return callee.Name()
	}
	return pools.Builtin(call)
}

// A sizeTest says "size op limit".
type sizeTest struct {
	size  ssa.Value
	op    token.Token
	limit ssa.Value
}

var (
	mirrored = map[token.Token]token.Token{token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ, token.EQL: token.EQL, token.NEQ: token.NEQ}
	negated  = map[token.Token]token.Token{token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR, token.EQL: token.NEQ, token.NEQ: token.EQL}
)

// sizeTestOf returns what is known of a size where cond holds, or where it does not.
func sizeTestOf(cond ssa.Value, holds bool) (t sizeTest, ok bool) {
	comparison, ok := cond.(*ssa.BinOp)
	if !ok || negated[comparison.Op] == 0 {
		return t, false
	}
	if t = (sizeTest{comparison.X, comparison.Op, comparison.Y}); !isSize(t.size) {
		t = sizeTest{comparison.Y, mirrored[comparison.Op], comparison.X}
	}
	if !holds {
		t.op = negated[t.op]
	}
	return t, isSize(t.size)
}

func (t sizeTest) isUpperBound() bool { return t.op == token.LSS || t.op == token.LEQ }

// mayPickValues reports whether a condition may keep some kind of value from its pool.
// One that only turns away what is nil, empty or too large does not.
func mayPickValues(cond ssa.Value, holds bool) bool {
	if t, ok := sizeTestOf(cond, holds); ok {
		return !t.isUpperBound() && !pools.IsZero(t.limit)
	}
	if test, ok := cond.(*ssa.BinOp); ok {
		return (test.Op == token.EQL || test.Op == token.NEQ) && !isNil(test.Y) && !isOfReceive(test.X)
	}
	return !isOfReceive(cond)
}

// isOfReceive reports whether v says that a channel is open, or which case of a select runs.
func isOfReceive(v ssa.Value) bool {
	if part, ok := v.(*ssa.Extract); ok {
		switch part.Tuple.(type) {
		case *ssa.Select, *ssa.UnOp:
			return true
		}
	}
	return false
}
