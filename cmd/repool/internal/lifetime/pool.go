package lifetime

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
)

// fromPool traces the result of a Get of a sync.Pool, whose code is unsafe.
func (q *query) fromPool(get site) {
	pool := get.Args[0]
	put := q.ssa.LookupMethod(pool.Type(), nil, "Put")
	calls, _ := q.callersOf(put)
	for _, call := range calls {
		c := siteOf(call, q.sharedFrame(call.Parent()))
		if other, _ := c.argument(0); q.mayBeOnePool(pool, other) {
			q.fromArgument(c, put, 1, nil)
		}
	}
	fields := cellOf(pool.Type()).Underlying().(*types.Struct)
	key := keyOf(fields, slices.IndexFunc(slices.Collect(fields.Fields()), (*types.Var).Exported)) // New
	for _, store := range q.stores[key] {
		if q.mayBeOnePool(pool, store.Addr.(*ssa.FieldAddr).X) {
			q.fromCall(site{CallCommon: q.callOf(store.Val), frame: q.sharedFrame(store.Parent())}, nil)
		}
	}
	if global, ok := pool.(*ssa.Global); q.aliased[key] || ok && q.isOpen(global.Object()) {
		q.giveUp(nil)
	}
}

// callOf returns the one call of a func value that no source makes.
func (s *search) callOf(f ssa.Value) *ssa.CallCommon {
	if s.implied[f] == nil {
		s.implied[f] = &ssa.CallCommon{Value: f}
	}
	return s.implied[f]
}

// mayBeOnePool is false where one is a variable that is only ever used by its name.
func (x *index) mayBeOnePool(a, b ssa.Value) bool {
	isAlone := func(pool ssa.Value) bool {
		global, ok := pool.(*ssa.Global)
		return ok && !slices.ContainsFunc(x.globals[global], func(user ssa.Instruction) bool {
			if call, ok := user.(ssa.CallInstruction); ok {
				callee := call.Common().StaticCallee()
				return callee == nil || rowOf(callee).Effect == contract.Unlisted || call.Common().Args[0] != pool
			}
			_, isField := user.(*ssa.FieldAddr)
			return !isField
		})
	}
	return a == b || !isAlone(a) && !isAlone(b)
}

func rowOf(f *ssa.Function) contract.Row {
	if object, ok := f.Object().(*types.Func); ok {
		return contract.Of(object)
	}
	return contract.Row{}
}
