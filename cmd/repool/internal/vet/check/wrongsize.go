package check

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// wrongSize reports a Put of a field, or of an element of one, that the package
// moves forward as it reads: s.buf = s.buf[n:]. The start of the array is then lost.
func wrongSize(c *checker) {
	advanced := map[place]*ssa.Store{}
	for store := range pools.Instrs[*ssa.Store](c.Funcs...) {
		rest, ok := store.Val.(*ssa.Slice)
		if ok && rest.Low != nil && !pools.IsZero(rest.Low) && source.IsKind[*types.Slice](rest.Type()) {
			if at := placeOf(store.Addr); at.field != nil && at == placeOf(pools.Loaded(rest.X)) {
				advanced[at] = store
			}
		}
	}
	if len(advanced) == 0 {
		return
	}
	for call := range pools.Instrs[ssa.CallInstruction](c.Funcs...) {
		for i, arg := range pools.Operands(call.Common()) {
			base, _, _ := pools.SliceBase(pools.Unboxed(arg))
			if store := advanced[placeOf(pools.Loaded(base))]; store != nil && c.givesBack(call.Common(), i) {
				c.report(c.start(call.Common().Pos()), "%s gives back only the end of a slice, whose start was cut off at %s, so it is pooled at a smaller size, or not at all; keep an offset, and put the slice as it was taken",
					c.quote(call.Common().Pos()), c.where(store.Pos()))
			}
		}
	}
}

// A place is a field, or any element of one.
type place struct {
	field   *types.Var
	element bool
}

func placeOf(addr ssa.Value) place {
	switch addr := addr.(type) {
	case *ssa.FieldAddr:
		return place{pools.FieldOf(addr), false}
	case *ssa.IndexAddr:
		return place{pools.LoadedField(addr.X), true}
	}
	return place{}
}

// givesBack reports whether call may put its i'th operand in a pool.
func (c *checker) givesBack(call *ssa.CallCommon, i int) bool {
	if _, verb := pools.Classify(pools.Callee(call)); verb != pools.Other {
		return verb == pools.Put && i == 1
	}
	if call.StaticCallee() == nil {
		return false
	}
	summary := c.flow.SummaryOf(call.StaticCallee())
	return summary != nil && slices.Contains(summary.Pools, i)
}
