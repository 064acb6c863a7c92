package check

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func neverGet(c *checker) {
	blamed := map[*pools.Pool]bool{}
	for call := range pools.Instrs[*ssa.Call](c.trace.Funcs()...) {
		field, ok := pools.Loaded(call.Call.Value).(*ssa.FieldAddr)
		if !ok || !isNewOfPool(field) || c.answersMiss(call.Parent(), 2) || c.fillsPool(call) {
			continue
		}
		blamed[c.Of(field.X)] = true
		c.report(c.start(call.Pos()), "%s makes a new value each time, so what is put back is never used again; call Get", c.quote(call.Pos()))
	}
	for _, p := range c.Pools {
		if p.Shared || p.Var == nil || blamed[p] || slices.ContainsFunc(p.Sites, func(site *pools.Site) bool { return site.Verb.Takes() && c.mayRun(site) }) {
			continue
		}
		for _, site := range p.Sites {
			if site.Verb.Gives() && c.mayRun(site) && !c.InTest(site.Call.Pos()) {
				c.report(c.start(site.Call.Common().Pos()), "values are put in %s and never taken out, so the pool only keeps them alive; call Get where they are made, or remove the pool", p.Name)
			}
		}
	}
}

// isNewOfPool reports whether field is the New of a pool, or of a struct around one.
func isNewOfPool(field *ssa.FieldAddr) bool {
	f := pools.FieldOf(field)
	return f != nil && f.Name() == "New" && containsPool(source.Deref(field.X.Type()))
}

// answersMiss reports whether fn runs only once a Get has been tried: it is or has one, it is
// a pool's New, or it is called by such functions alone.
func (c *checker) answersMiss(fn *ssa.Function, depth int) bool {
	method, _ := fn.Object().(*types.Func)
	if _, verb := pools.Classify(method); verb.Takes() || slices.ContainsFunc(c.Sites, func(site *pools.Site) bool { return site.Verb.Takes() && site.Call.Parent() == fn }) ||
		slices.ContainsFunc(c.Pools, func(p *pools.Pool) bool { return p.Hook("New") == fn }) {
		return true
	}
	callers := c.trace.Callers(fn)
	return depth > 0 && len(callers) > 0 && !slices.ContainsFunc(callers, func(call ssa.CallInstruction) bool { return !c.answersMiss(call.Parent(), depth-1) })
}

// fillsPool reports whether v is made only to be put, as when a pool is filled ahead.
func (c *checker) fillsPool(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(ref ssa.Instruction) bool {
		switch ref := ref.(type) {
		case *ssa.TypeAssert, *ssa.MakeInterface:
			return !c.fillsPool(ref.(ssa.Value))
		case *ssa.Call:
			return !pools.SaysPut(calleeName(&ref.Call))
		}
		return true
	})
}
