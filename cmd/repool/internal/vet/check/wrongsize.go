package check

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

func wrongSize(c *checker) {
	puts := c.trace.Puts()
	if len(puts) == 0 {
		return
	}
	needs := c.findSizeNeeds()
	c.findShortSlices(puts, needs)
	for _, put := range puts {
		c.findLostStart(put)
		if put.Pool != nil && needs.capacity[put.Pool.ID].IsValid() {
			c.findSmallArrays(put, needs.capacity[put.Pool.ID])
			c.findRoundedClass(put, needs.capacity[put.Pool.ID])
		}
	}
}

// findLostStart reports a slice that was moved forward before its Put: b = b[n:].
func (c *checker) findLostStart(put trace.Put) {
	for step := range c.trace.Back(put.Value, nil) {
		if cut := tailCut(step.Value); cut != nil && c.losesPooledStart(cut) {
			at := step.CallOf(put)
			c.report(c.start(at), "%s gives back only the end of a slice, whose start was cut off at %s, so it is pooled at a smaller size, or not at all; keep an offset, and put the slice as it was taken",
				c.quote(at), c.where(cut.Pos()))
		}
	}
}

// tailCut returns v if it cuts the start off a slice. It returns nil for the pieces
// of an array that a loop cuts up, since all of those are pooled.
func tailCut(v ssa.Value) *ssa.Slice {
	cut, ok := v.(*ssa.Slice)
	if !ok || cut.Low == nil || pools.IsZero(cut.Low) || !source.IsKind[*types.Slice](cut.Type()) {
		return nil
	}
	isPiece := func(ref ssa.Instruction) bool {
		head, ok := ref.(*ssa.Slice)
		return ok && head.Max != nil
	}
	if refs := cut.X.Referrers(); refs != nil && slices.ContainsFunc(*refs, isPiece) {
		return nil
	}
	return cut
}

// losesPooledStart reports whether cut is of a pooled slice, or moves a field forward.
func (c *checker) losesPooledStart(cut *ssa.Slice) bool {
	return c.trace.IsPooled(cut.X) || slices.ContainsFunc(*cut.Referrers(), func(ref ssa.Instruction) bool {
		store, ok := ref.(*ssa.Store)
		return ok && trace.SamePlace(store.Addr, pools.Loaded(cut.X))
	})
}
