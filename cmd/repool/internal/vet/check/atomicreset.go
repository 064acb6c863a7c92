package check

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// An atomicUse sums up what a package does with one field.
type atomicUse struct {
	changed token.Pos // by an atomic operation
	read    bool
	reset   bool // or something is done that may have the same effect
}

// findUnresetAtomics is the part of missing-reset for fields that are used through
// sync/atomic. Those are shared with other goroutines, so no one path shows their
// use. It reports a field that the package changes and reads but never sets back,
// while it does set back other fields.
func (c *checker) findUnresetAtomics() {
	var uses map[*types.Var]*atomicUse
	for _, p := range c.Pools {
		get := slices.IndexFunc(p.Sites, func(site *pools.Site) bool { return site.Verb.Takes() })
		put := slices.IndexFunc(p.Sites, func(site *pools.Site) bool { return site.Verb == pools.Put })
		if get < 0 || put < 0 {
			continue
		}
		t := source.Deref(p.Sites[put].Value().Type())
		s, ok := t.Underlying().(*types.Struct)
		if !ok || c.isAssignedWhole(t) {
			continue
		}
		if uses == nil {
			uses = c.atomicUses()
		}
		fields := slices.Collect(s.Fields())
		if !slices.ContainsFunc(fields, func(f *types.Var) bool { return uses[f.Origin()] != nil && uses[f.Origin()].reset }) {
			continue
		}
		for _, f := range fields {
			if use := uses[f.Origin()]; use != nil && f.Pkg() == c.Pkg && use.changed.IsValid() && use.read && !use.reset {
				d := c.report(c.start(p.Sites[get].Call.Common().Pos()), "field %s of this value is changed atomically at %s and never reset, so the next user gets its old value; reset it after the Get or before the Put",
					f.Name(), c.where(use.changed))
				c.relatePut(d, p.Sites[put].Call.Common().Pos())
			}
		}
	}
}

// isAssignedWhole reports whether some existing t is overwritten, as by *p = T{}.
func (c *checker) isAssignedWhole(t types.Type) bool {
	for store := range pools.Instrs[*ssa.Store](c.Funcs...) {
		if !isUnderConstruction(store.Addr) && types.Identical(store.Val.Type(), t) {
			return true
		}
	}
	return false
}

func (c *checker) atomicUses() map[*types.Var]*atomicUse {
	uses := map[*types.Var]*atomicUse{}
	for addr := range pools.Instrs[*ssa.FieldAddr](c.Funcs...) {
		if isUnderConstruction(addr.X) || c.InTest(addr.Pos()) {
			continue
		}
		field := pools.FieldOf(addr)
		if uses[field] == nil {
			uses[field] = new(atomicUse)
		}
		for _, ref := range *addr.Referrers() {
			uses[field].note(ref)
		}
		// A function that may Put the value can also keep it out of the pool.
		if slices.ContainsFunc(c.Sites, func(site *pools.Site) bool {
			return site.Verb.Gives() && site.Call.Parent() == addr.Parent() && !comesBefore(addr, site.Call)
		}) {
			uses[field].reset = true
		}
	}
	return uses
}

// note adds what instr does with the address of the field.
func (u *atomicUse) note(instr ssa.Instruction) {
	if _, loads := instr.(*ssa.UnOp); loads {
		u.read = true
		return
	}
	call, ok := instr.(*ssa.Call)
	if !ok || !isAtomic(pools.Callee(&call.Call)) {
		u.reset = true
		return
	}
	u.read = u.read || len(*call.Referrers()) > 0
	switch name, args := pools.Callee(&call.Call).Name(), call.Call.Args; {
	case strings.HasPrefix(name, "Load"):
	case strings.HasPrefix(name, "And") || !isPositive(args[len(args)-1]):
		u.reset = true // a count that falls comes back to zero
	case !u.changed.IsValid():
		u.changed = call.Pos()
	}
}

func isAtomic(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "sync/atomic"
}

// isPositive reports whether v is true, a length, or a constant above zero. A
// very large constant is how an unsigned number is made to fall.
func isPositive(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		n, _ := pools.Int(v)
		return 0 < n && n < 1<<31 || isTrue(v)
	case *ssa.Convert:
		return isPositive(v.X)
	case *ssa.Call:
		return pools.Builtin(&v.Call) == "len"
	}
	return false
}
