package check

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func shortLivedPool(c *checker) {
	for _, fn := range c.Funcs {
		for i, param := range fn.Params {
			if containsPool(param.Type()) && usesCopy(param) {
				c.reportParam(fn, param, i == 0 && fn.Signature.Recv() != nil)
			}
		}
	}
	for instr := range pools.Instrs[ssa.Instruction](c.Funcs...) {
		switch v := instr.(type) {
		case *ssa.UnOp:
			if v.Op == token.MUL && containsPool(v.Type()) && !isUnderConstruction(v.X) && !isConstructed(v.X) {
				c.findCopy(v)
			}
		case *ssa.Alloc:
			if containsPool(source.Deref(v.Type())) && !isCopy(v) {
				c.findUnreused(v)
			}
		case *ssa.Call:
			if makesPool(v) {
				c.findUnreused(v)
			}
		}
	}
}

// containsPool reports whether copying a t copies a pool.
func containsPool(t types.Type) bool {
	if pools.FamilyOf(t) != pools.None {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return containsPool(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			if containsPool(f.Type()) {
				return true
			}
		}
	}
	return false
}

// isUnderConstruction reports whether addr is a local variable, which a
// constructor may copy out before its pool is first used.
func isUnderConstruction(addr ssa.Value) bool {
	_, ok := addr.(*ssa.Alloc)
	return ok
}

// isConstructed reports whether addr comes from a constructor and is only copied,
// as in `app := *New()`. The pool is then moved before it is used.
func isConstructed(addr ssa.Value) bool {
	call, ok := addr.(*ssa.Call)
	if !ok || len(*call.Referrers()) > 1 || pools.Callee(&call.Call) == nil {
		return false
	}
	return strings.HasPrefix(strings.ToLower(pools.Callee(&call.Call).Name()), "new")
}

// isCopy reports whether v is filled from a parameter or from other memory.
func isCopy(v *ssa.Alloc) bool {
	return slices.ContainsFunc(*v.Referrers(), func(ref ssa.Instruction) bool {
		store, ok := ref.(*ssa.Store)
		if !ok || store.Addr != v {
			return false
		}
		_, isParam := store.Val.(*ssa.Parameter)
		from := pools.Loaded(store.Val)
		return isParam || from != nil && !isUnderConstruction(from)
	})
}

// usesCopy reports whether the struct v is copied to a variable whose pool
// is then used.
func usesCopy(v ssa.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(ref ssa.Instruction) bool {
		store, ok := ref.(*ssa.Store)
		if !ok || !isUnderConstruction(store.Addr) {
			return false
		}
		life := lifeOf(store.Addr)
		return len(life.gets)+len(life.puts) > 0
	})
}

const copyHarm = "values that are put in the copy are lost, and those of the original may be handed out twice"

func (c *checker) reportParam(fn *ssa.Function, param *ssa.Parameter, isReceiver bool) {
	if !isReceiver {
		c.report(param.Pos(), "%s is passed by value, so each call copies its pool: %s; pass a pointer", param.Name(), copyHarm)
		return
	}
	c.report(param.Pos(), "%s has a value receiver, so each call copies its pool: %s; use a pointer receiver", fn.Name(), copyHarm)
}

// findCopy reports a load of a whole pool that is stored, returned or used.
// One that is passed on is reported at the parameter, if it matters there.
func (c *checker) findCopy(load *ssa.UnOp) {
	for _, ref := range *load.Referrers() {
		_, returned := ref.(*ssa.Return)
		store, stored := ref.(*ssa.Store)
		if returned || stored && (!isUnderConstruction(store.Addr) || usesCopy(load) || lifeOf(store.Addr).escapes()) {
			c.report(cmp.Or(ref.Pos(), load.Pos()), "this copies the pool in a %s: %s; use a pointer to it", c.typeName(load.Type()), copyHarm)
		}
	}
}

// makesPool reports whether call returns a pool that nobody else has.
func makesPool(call *ssa.Call) bool {
	if !source.IsKind[*types.Pointer](call.Type()) || !containsPool(source.Deref(call.Type())) {
		return false
	}
	if family, _ := pools.Classify(pools.Callee(&call.Call)); family != pools.None {
		return true // Local
	}
	fn := call.Call.StaticCallee()
	if fn == nil || pools.FuncOf(fn) == nil {
		return false
	}
	for ret := range pools.Instrs[*ssa.Return](fn) {
		if made, ok := ret.Results[0].(*ssa.Alloc); !ok || lifeOf(made).shared {
			return false
		}
	}
	return true
}

// findUnreused reports the pool in v if no Get can ever follow a Put.
func (c *checker) findUnreused(v ssa.Value) {
	life := lifeOf(v)
	if life.escapes() || len(life.gets) == 0 || life.reuses(v.(ssa.Instruction)) {
		return
	}
	d := c.report(c.start(v.Pos()), "this pool is dropped before any Get follows a Put, so the Get at %s never finds a value; keep the pool in a package-level variable or a long-lived struct",
		c.where(life.gets[0].Pos()))
	if c.InTest(v.Pos()) {
		d.doubt = onPurpose
	}
}
