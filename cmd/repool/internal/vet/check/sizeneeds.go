package check

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

// A slot is where the values of a pool have a slice: in a field, or else they are
// slices or point to one.
type slot struct {
	pool  string
	field *types.Var
}

// sizeNeeds has the places at which the users of a pool count on the size of its
// slices, without a look at it.
type sizeNeeds struct {
	length   map[slot]token.Pos
	capacity map[string]token.Pos
}

func (c *checker) findSizeNeeds() sizeNeeds {
	needs := sizeNeeds{map[slot]token.Pos{}, map[string]token.Pos{}}
	var tests []sizeTest
	for instr := range pools.Instrs[ssa.Instruction](c.trace.Funcs()...) {
		if filled := filledBy(instr); filled != nil && !isJustSet(filled) {
			for _, s := range c.slotsOf(filled, setsLength) {
				if c.mayStartWithLength(s.pool) {
					needs.length[s], needs.capacity[s.pool] = instr.Pos(), instr.Pos()
				}
			}
		}
		switch v := instr.(type) {
		case *ssa.Slice:
			if setsLength(v) && !pools.IsZero(v.High) && !isCapacity(v.High) && !isCount(v.High) {
				for _, s := range c.slotsOf(v.X, setsLength) {
					needs.capacity[s.pool] = v.Pos()
				}
			}
		case *ssa.BinOp:
			if t, ok := sizeTestOf(v, true); ok && c.mayGet(v.Parent()) && !isCount(t.limit) {
				tests = append(tests, t)
			}
		}
	}
	for _, t := range tests {
		if call, ok := t.size.(*ssa.Call); ok && pools.Builtin(&call.Call) != "" {
			for _, s := range c.slotsOf(call.Call.Args[0], setsLength) {
				if delete(needs.capacity, s.pool); !isCapacity(call) {
					delete(needs.length, s)
				}
			}
		}
	}
	return needs
}

// mayGet reports whether fn has a Get, or a call of a function that returns what one gave.
func (c *checker) mayGet(fn *ssa.Function) bool {
	for call := range pools.Instrs[*ssa.Call](fn) {
		if _, ok := c.trace.GetOf(call); ok || c.takes(call) {
			return true
		}
	}
	return false
}

// mayStartWithLength reports whether a pool's New, if it is known, makes a slice that is not
// empty. Otherwise each user sets the length before it counts on it.
func (c *checker) mayStartWithLength(id string) bool {
	p := c.poolOf(id)
	if p == nil || p.Hook("New") == nil {
		return true
	}
	for instr := range pools.Instrs[ssa.Instruction](makersOf(p)...) {
		switch made := instr.(type) {
		case *ssa.MakeSlice:
			return !pools.IsZero(made.Len)
		case *ssa.Slice:
			return made.High == nil || !pools.IsZero(made.High)
		}
	}
	return false
}

// isJustSet reports whether v is loaded from a place that its function has stored to, further up.
func isJustSet(v ssa.Value) bool {
	base, _, _ := pools.SliceBase(v)
	load, ok := base.(*ssa.UnOp)
	if !ok {
		return false
	}
	for store := range pools.Instrs[*ssa.Store](base.Parent()) {
		if _, isLocal := store.Addr.(*ssa.Alloc); !isLocal && trace.SamePlace(store.Addr, pools.Loaded(base)) && (store.Block().Index < load.Block().Index || precedes(store, load)) {
			return true
		}
	}
	return false
}

// filledBy returns the slice that instr fills, up to its length and no further, or nil.
func filledBy(instr ssa.Instruction) ssa.Value {
	call, ok := instr.(*ssa.Call)
	if !ok || !pools.NameStarts(calleeName(&call.Call), "read recv copy putuint") {
		return nil
	}
	if i := slices.IndexFunc(call.Call.Args, func(arg ssa.Value) bool { return source.IsKind[*types.Slice](arg.Type()) }); i >= 0 {
		return call.Call.Args[i]
	}
	return nil
}

func setsLength(v ssa.Value) bool {
	if call, ok := v.(*ssa.Call); ok {
		return pools.Appends(&call.Call)
	}
	cut, ok := v.(*ssa.Slice)
	return ok && cut.High != nil
}

// isCount reports whether n is how much a call has read or copied.
func isCount(n ssa.Value) bool {
	_, isResult := n.(*ssa.Extract)
	return isResult || isCallOf(n, "copy")
}

// slotsOf returns the slots from which a slice may come, by no step for which stop is true.
func (c *checker) slotsOf(slice ssa.Value, stop func(ssa.Value) bool) (slots []slot) {
	if !source.IsKind[*types.Slice](slice.Type()) {
		return nil
	}
	for step := range c.trace.Back(slice, stop) {
		if get, _ := c.trace.GetOf(step.Value); get.AsItWas {
			slots = append(slots, slot{pool: get.Pool})
		}
		slots = append(slots, c.slotsAt(pools.Loaded(step.Value))...)
	}
	return slots
}

// slotsAt returns the slots that addr, which may be nil, may be the address of.
func (c *checker) slotsAt(addr ssa.Value) (slots []slot) {
	holder, field := trace.Holder(addr)
	if _, isLocal := holder.(*ssa.Alloc); holder == nil || isLocal || !source.IsKind[*types.Slice](source.Deref(addr.Type())) {
		return nil
	}
	for _, get := range c.trace.Gets(holder) {
		if get.AsItWas {
			slots = append(slots, slot{get.Pool, field})
		}
	}
	return slots
}
