package check

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A life is what one function does with a pool of its own.
type life struct {
	gets, puts []ssa.Instruction // directly, or by a call or a closure
	shared     bool
	returned   bool
	reused     bool // within one call
}

func (l life) escapes() bool { return l.shared || l.returned || l.reused }

// lifeOf follows addr, which points to a pool or to a struct around one.
func lifeOf(addr ssa.Value) life {
	var l life
	l.follow(addr, 5)
	return l
}

func (l *life) follow(addr ssa.Value, depth int) {
	if depth == 0 {
		l.shared = true
		return
	}
	for _, ref := range *addr.Referrers() {
		switch ref := ref.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr:
			if part := ref.(ssa.Value); containsPool(source.Deref(part.Type())) {
				l.follow(part, depth)
			}
		case *ssa.Store:
			if variable, ok := ref.Addr.(*ssa.Alloc); ok && ref.Val == addr {
				l.follow(variable, depth-1) // one that a closure captures
			} else if ref.Val == addr {
				l.shared = true
			}
		case *ssa.UnOp:
			if source.IsKind[*types.Pointer](ref.Type()) {
				l.follow(ref, depth)
			} else {
				l.shared = true
			}
		case *ssa.Return:
			l.returned = true
		case ssa.CallInstruction:
			l.followCall(ref, addr, depth)
		case *ssa.MakeClosure:
			fn := ref.Fn.(*ssa.Function)
			for _, use := range *ref.Referrers() {
				if call, ok := use.(ssa.CallInstruction); !ok || call.Common().Value != ref {
					l.shared = true
				}
				l.enter(use, fn.FreeVars[slices.Index(ref.Bindings, addr)], depth)
			}
		default:
			l.shared = true
		}
	}
}

func (l *life) followCall(call ssa.CallInstruction, addr ssa.Value, depth int) {
	common := call.Common()
	i := slices.Index(common.Args, addr)
	family, verb := pools.Classify(pools.Callee(common))
	callee := pools.FuncOf(common.Value)
	switch {
	case i == 0 && verb.Takes():
		l.gets = append(l.gets, call)
	case i == 0 && verb.Gives():
		l.puts = append(l.puts, call)
	case i >= 0 && callee != nil && family == pools.None && source.IsKind[*types.Pointer](callee.Params[i].Type()):
		l.enter(call, callee.Params[i], depth)
	default:
		l.shared = true
	}
}

// enter counts what a callee does with the pool as done by the call.
func (l *life) enter(call ssa.Instruction, addr ssa.Value, depth int) {
	var inner life
	inner.follow(addr, depth-1)
	_, concurrent := call.(*ssa.Go)
	l.shared = l.shared || inner.shared || inner.returned || concurrent
	l.reused = l.reused || inner.reused || inner.reuses(nil)
	if len(inner.gets) > 0 {
		l.gets = append(l.gets, call)
	}
	if len(inner.puts) > 0 {
		l.puts = append(l.puts, call)
	}
}

// reuses reports whether a Get can follow a Put without the pool being made
// again, by birth, in between.
func (l life) reuses(birth ssa.Instruction) bool {
	return slices.ContainsFunc(l.puts, func(put ssa.Instruction) bool {
		if _, deferred := put.(*ssa.Defer); deferred {
			return false
		}
		seen := map[*ssa.BasicBlock]bool{}
		var search func(b *ssa.BasicBlock, from int) bool
		search = func(b *ssa.BasicBlock, from int) bool {
			for _, instr := range b.Instrs[from:] {
				if instr == birth || slices.Contains(l.gets, instr) {
					return instr != birth
				}
			}
			return slices.ContainsFunc(b.Succs, func(next *ssa.BasicBlock) bool {
				again := seen[next]
				seen[next] = true
				return !again && search(next, 0)
			})
		}
		return search(put.Block(), slices.Index(put.Block().Instrs, put)+1)
	})
}
