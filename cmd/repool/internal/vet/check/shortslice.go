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

const shortSlice = "%s gives back a slice that was cut short at %s, but %s counts on its whole length, so the next user gets too little room; restore it with [:cap(b)] after the Get or before the Put"

// findShortSlices is the part of wrong-size for slices that are used at the length with
// which they come from the pool, and go back shorter.
func (c *checker) findShortSlices(puts []trace.Put, needs sizeNeeds) {
	if len(needs.length) == 0 {
		return
	}
	cuts, restored := c.findCutSlots()
	for _, put := range puts {
		if put.Reslices {
			continue
		}
		if cut := c.lastCut(put.Value); cut != nil && !isGuarded(cut, put, testsLength) {
			for _, s := range c.slotsOf(cut.Value, nil) {
				if need := needs.length[s]; need.IsValid() && s.field == nil && (put.Pool == nil || put.Pool.ID == s.pool) {
					at := cut.CallOf(put)
					c.report(c.start(at), shortSlice, c.quote(at), c.where(cut.Value.Pos()), c.where(need))
				}
			}
		}
		for step := range c.trace.Back(put.Value, nil) {
			get, _ := c.trace.GetOf(step.Value)
			for _, cut := range cuts {
				if need := needs.length[cut.slot]; need.IsValid() && cut.pool == get.Pool && !restored[cut.slot] && !isGuarded(step, put, testsLength) {
					at := step.CallOf(put)
					c.report(c.start(at), shortSlice, c.quote(at), c.where(cut.pos), c.where(need))
				}
			}
		}
	}
}

func testsLength(cond ssa.Value, holds bool) bool {
	t, ok := sizeTestOf(cond, holds)
	return ok && !isCapacity(t.size) && mayPickValues(cond, holds)
}

type cutSlot struct {
	slot
	pos token.Pos
}

// findCutSlots returns the slots in which the package stores a shortened slice, and those
// in which it stores a whole one.
func (c *checker) findCutSlots() (cuts []cutSlot, restored map[slot]bool) {
	restored = map[slot]bool{}
	for store := range pools.Instrs[*ssa.Store](c.trace.Funcs()...) {
		for _, s := range c.slotsAt(store.Addr) {
			if cut := c.lastCut(store.Val); cut != nil {
				cuts = append(cuts, cutSlot{s, cut.Value.Pos()})
			} else {
				restored[s] = true
			}
		}
	}
	return cuts, restored
}

// lastCut returns the step that last made a slice shorter. It returns nil if there is
// none, or if some step may give the slice its whole length again.
func (c *checker) lastCut(v ssa.Value) (found *trace.Step) {
	for step := range c.trace.Back(v, setsLength) {
		if !setsLength(step.Value) || !source.IsKind[*types.Slice](step.Value.Type()) {
			continue
		}
		cut, ok := step.Value.(*ssa.Slice)
		if !ok { // an append, which may start from a cut
			cut, ok = step.Value.(*ssa.Call).Call.Args[0].(*ssa.Slice)
		}
		switch {
		case !ok || cut.High == nil || isMake(cut):
		case c.mayBeWholeLength(cut.High):
			return nil
		case found == nil:
			found = step
		}
	}
	return found
}

// mayBeWholeLength reports whether n is a capacity, or a constant or setting with which the package makes slices.
func (c *checker) mayBeWholeLength(n ssa.Value) bool {
	length, isFixed := pools.Int(n)
	if !isFixed {
		return c.trace.Finds(n, isCapacity) || pools.Loaded(n) != nil && !c.trace.Finds(n, isCount)
	}
	var made []int64
	for v := range pools.Instrs[*ssa.Slice](c.Funcs...) {
		if isMake(v) {
			made = append(made, capacityOf(v))
		}
	}
	return length > 0 && (made == nil || slices.Contains(made, length))
}

// isMake reports whether v is how SSA spells a make with a constant capacity.
func isMake(v *ssa.Slice) bool {
	array, ok := v.X.(*ssa.Alloc)
	return ok && array.Comment == "makeslice"
}

func capacityOf(made *ssa.Slice) int64 {
	return source.Deref(made.X.Type()).Underlying().(*types.Array).Len()
}
