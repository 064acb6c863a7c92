package check

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func pinnedMemory(c *checker) {
	c.findUnclearedLists()
	c.findForeignTails()
}

// findForeignTails reports the end of some other array that goes into a Slices.
func (c *checker) findForeignTails() {
	for _, put := range c.trace.Puts() {
		if put.Family != pools.Slices {
			continue
		}
		for step := range c.trace.Back(put.Value, nil) {
			if cut := tailCut(step.Value); cut != nil && !c.losesPooledStart(cut) {
				at := step.CallOf(put)
				c.report(c.start(at), "%s pools the tail of an array, cut off at %s, which keeps the whole array alive while a Budget counts only the tail; put the whole array, or leave it to the collector",
					c.quote(at), c.where(cut.Pos()))
			}
		}
	}
}

// findUnclearedLists reports a list of references that is cut to length 0 on its way to a
// pool, if nothing in the package ever clears its elements.
func (c *checker) findUnclearedLists() {
	var cleared map[*types.Var]bool
	for _, site := range c.Sites {
		if site.Verb != pools.Put {
			continue
		}
		for _, cut := range cutsBefore(site.Call, site.Value(), 2) {
			if cleared == nil {
				cleared = c.clearedFields()
			}
			if field := pools.FieldOf(cut.Addr.(*ssa.FieldAddr)); !cleared[field] {
				d := c.report(cut.Pos(), "field %s is cut to length 0, but its array still points to the old elements, and keeps them alive in the pool; clear it first", field.Name())
				c.relatePut(d, site.Call.Common().Pos())
			}
		}
	}
}

// cutsBefore returns each `v.list = v.list[:0]` in the function of put, and in
// the functions that it passes v to.
func cutsBefore(put ssa.Instruction, v ssa.Value, depth int) (cuts []*ssa.Store) {
	if v.Referrers() == nil || depth == 0 {
		return nil
	}
	for _, ref := range *v.Referrers() {
		if put != nil && !comesBefore(ref, put) {
			continue
		}
		switch ref := ref.(type) {
		case *ssa.FieldAddr:
			for _, use := range *ref.Referrers() {
				if store, ok := use.(*ssa.Store); ok && store.Addr == ref && isListOfReferences(store.Val.Type()) && isCutToNothing(store.Val, pools.FieldOf(ref)) {
					cuts = append(cuts, store)
				}
			}
		case *ssa.Call:
			if callee, i := pools.FuncOf(ref.Call.Value), slices.Index(ref.Call.Args, v); callee != nil && i >= 0 {
				cuts = append(cuts, cutsBefore(nil, callee.Params[i], depth-1)...)
			}
		}
	}
	return cuts
}

func comesBefore(a, b ssa.Instruction) bool {
	if block := a.Block(); block == b.Block() {
		return slices.Index(block.Instrs, a) < slices.Index(block.Instrs, b)
	}
	return a.Block().Dominates(b.Block())
}

func isCutToNothing(v ssa.Value, field *types.Var) bool {
	cut, ok := v.(*ssa.Slice)
	return ok && cut.High != nil && pools.IsZero(cut.High) && field != nil && pools.LoadedField(cut.X) == field
}

// isListOfReferences reports whether t is a slice of pointers or of interfaces.
func isListOfReferences(t types.Type) bool {
	list, ok := t.Underlying().(*types.Slice)
	if !ok {
		return false
	}
	_, generic := list.Elem().(*types.TypeParam)
	return source.IsKind[*types.Pointer](list.Elem()) || types.IsInterface(list.Elem()) && !generic
}

// clearedFields returns the fields whose elements are set to nil somewhere, or
// are reached again by reslicing, and so are kept on purpose.
func (c *checker) clearedFields() map[*types.Var]bool {
	cleared := map[*types.Var]bool{}
	note := func(list ssa.Value) {
		base, _, _ := pools.SliceBase(list)
		cleared[pools.LoadedField(base)] = true
	}
	for instr := range pools.Instrs[ssa.Instruction](c.Funcs...) {
		switch instr := instr.(type) {
		case *ssa.Store:
			if element, ok := instr.Addr.(*ssa.IndexAddr); ok && isNil(instr.Val) {
				note(element.X)
			}
		case *ssa.Call:
			if name := pools.Builtin(&instr.Call); name == "clear" || name == "cap" {
				note(instr.Call.Args[0])
			}
		}
	}
	return cleared
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}
