package check

import (
	"go/types"
	"iter"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func boxedPut(c *checker) {
	for _, site := range c.Sites {
		if site.Family != pools.Sync || site.Verb != pools.Put {
			continue
		}
		c.findBox(site.Call, site.Value())
		if header, ok := site.Value().(*ssa.Alloc); ok && isFreshHeader(header) {
			c.report(c.start(site.Call.Common().Pos()), "%s allocates: taking the address of a local slice moves its header to the heap; keep the pointer that Get returned and put that, or use repool.Slices",
				c.quote(site.Call.Common().Pos()))
		}
	}
	for call := range pools.Instrs[ssa.CallInstruction](c.Funcs...) {
		for arg := range c.boxedArguments(call) {
			c.findBox(call, arg)
		}
	}
}

// boxedArguments yields the arguments that a wrapper takes as an interface or
// a type parameter and puts in a sync.Pool. Only its caller knows their types.
func (c *checker) boxedArguments(call ssa.CallInstruction) iter.Seq[ssa.Value] {
	return func(yield func(ssa.Value) bool) {
		common := call.Common()
		fn := pools.Callee(common)
		if fn == nil || common.IsInvoke() {
			return
		}
		summary := c.flow.SummaryOf(common.StaticCallee())
		if summary == nil || !summary.Gives() {
			return
		}
		params := fn.Signature().Params()
		for p := range params.Len() {
			i := len(common.Args) - params.Len() + p
			if types.IsInterface(params.At(p).Type()) && summary.Boxes(i) && !yield(pools.Unboxed(common.Args[i])) {
				return
			}
		}
	}
}

func (c *checker) findBox(call ssa.CallInstruction, v ssa.Value) {
	if _, constant := v.(*ssa.Const); constant || !c.allocatesWhenBoxed(v.Type()) {
		return
	}
	pos := call.Common().Pos()
	c.report(c.start(pos), "%s allocates: a %s is copied to the heap to become an interface; pool a pointer to it, or use repool.Pool, which does not allocate",
		c.quote(pos), c.typeName(v.Type()))
}

// allocatesWhenBoxed reports whether a t is too large for the runtime's table
// of small values, and is not just a pointer.
func (c *checker) allocatesWhenBoxed(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return true
	case *types.Basic:
		return u.Kind() != types.UnsafePointer && c.TypesSizes.Sizeof(u) > 1
	case *types.Array:
		return u.Len() > 1 || u.Len() == 1 && c.allocatesWhenBoxed(u.Elem())
	case *types.Struct:
		return u.NumFields() > 1 || u.NumFields() == 1 && c.allocatesWhenBoxed(u.Field(0).Type())
	}
	return false
}

// isFreshHeader reports whether header is a local variable that holds a slice
// made elsewhere. Filling a pool with new slices is no waste.
func isFreshHeader(header *ssa.Alloc) bool {
	if !source.IsKind[*types.Slice](source.Deref(header.Type())) {
		return false
	}
	secondHand := false
	for _, ref := range *header.Referrers() {
		if store, ok := ref.(*ssa.Store); ok && store.Addr == header {
			switch base, _, _ := pools.SliceBase(store.Val); base.(type) {
			case *ssa.MakeSlice, *ssa.Alloc:
			default:
				secondHand = secondHand || pools.Loaded(base) != header
			}
		}
	}
	return secondHand
}
