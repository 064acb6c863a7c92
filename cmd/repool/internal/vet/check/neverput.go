package check

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func neverPut(c *checker) {
	const harm = "so the pool only adds to the cost of allocating"
	for _, p := range c.Pools {
		if p.Shared || p.Var == nil || slices.ContainsFunc(p.Sites, func(site *pools.Site) bool { return site.Verb.Gives() && c.mayRun(site) }) {
			continue
		}
		for _, site := range p.Sites {
			if site.Verb.Takes() && !putsToo(site) {
				c.report(c.start(site.Call.Common().Pos()), "values are taken from %s and never put back, %s; put each back after its last use, or remove the pool", p.Name, harm)
			}
		}
	}
	for call := range pools.Instrs[*ssa.Call](c.Funcs...) {
		if c.takes(call) && len(*call.Referrers()) > 0 && !c.mayLeave(call, pools.Callee(&call.Call).Pkg(), map[ssa.Value]bool{}) {
			c.report(c.start(call.Pos()), "the value from %s is neither put back nor passed on, %s; put it back after its last use", c.quote(call.Pos()), harm)
		}
	}
}

// putsToo reports whether the function of site has a Put on the same pool.
func putsToo(site *pools.Site) bool {
	return slices.ContainsFunc(site.Pool.Sites, func(other *pools.Site) bool {
		return other.Verb.Gives() && other.Call.Parent() == site.Call.Parent()
	})
}

// mayRun reports whether site can run. One in an unexported function that
// nothing mentions cannot.
func (c *checker) mayRun(site *pools.Site) bool {
	obj, ok := site.Call.Parent().Object().(*types.Func)
	if !ok || obj.Exported() || obj.Name() == "init" || obj.Name() == "main" || len(c.Callers[site.Call.Parent()]) > 0 {
		return true
	}
	for _, used := range c.TypesInfo.Uses {
		if _, ok := used.(*types.Func); ok && used.Name() == obj.Name() {
			return true // by name, since an interface may stand in for it
		}
	}
	return false
}

// takes reports whether call returns just a value from a pool.
func (c *checker) takes(call *ssa.Call) bool {
	fn := pools.Callee(&call.Call)
	if fn == nil || fn.Signature().Results().Len() != 1 {
		return false
	}
	if family, verb := pools.Classify(fn); family != pools.None {
		return verb.Takes()
	}
	// A constructor of another package may use a pool without telling its callers.
	lends := fn.Pkg() == c.Pkg || pools.NameStarts(fn.Name(), "get acquire take borrow")
	if !lends || call.Call.IsInvoke() {
		return false
	}
	summary := c.flow.SummaryOf(call.Call.StaticCallee())
	return summary != nil && summary.Takes(0)
}

// mayLeave reports whether v can get anywhere from which it might be put back.
// The package lender is where it came from.
func (c *checker) mayLeave(v ssa.Value, lender *types.Package, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return slices.ContainsFunc(*v.Referrers(), func(ref ssa.Instruction) bool {
		switch ref := ref.(type) {
		case *ssa.TypeAssert, *ssa.Extract, *ssa.Phi, *ssa.ChangeType, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.Slice, *ssa.UnOp, *ssa.FieldAddr:
			derived := ref.(ssa.Value)
			return !pools.IsScalar(derived.Type()) && c.mayLeave(derived, lender, seen)
		case *ssa.IndexAddr, *ssa.BinOp, *ssa.Lookup, *ssa.Range:
			return false
		case *ssa.Convert:
			return !pools.IsScalar(ref.Type())
		case *ssa.Store:
			return ref.Val == v
		case *ssa.MapUpdate:
			return ref.Map != v
		case *ssa.Call:
			if pools.Appends(&ref.Call) {
				return c.mayLeave(ref, lender, seen)
			}
			return c.mayKeep(&ref.Call, v, lender)
		}
		return true
	})
}

func (c *checker) mayKeep(call *ssa.CallCommon, v ssa.Value, lender *types.Package) bool {
	fn := pools.Callee(call)
	if family, _ := pools.Classify(fn); fn == nil || family != pools.None {
		return pools.Builtin(call) == ""
	}
	if call.IsInvoke() {
		return fn.Name() != "Read" && fn.Name() != "Write" // package io forbids these to keep it
	}
	summary := c.flow.SummaryOf(call.StaticCallee())
	if summary == nil || summary.Passes(slices.Index(call.Args, v)) {
		return true
	}
	// Summaries leave out a Put under a condition, such as a reference count.
	return fn.Pkg() == c.Pkg || fn.Pkg() == lender || strings.HasPrefix(fn.Pkg().Path(), "sync")
}
