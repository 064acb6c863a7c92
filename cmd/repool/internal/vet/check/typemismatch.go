package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A supply is a type that goes into a pool.
type supply struct {
	t     types.Type
	pos   token.Pos
	byNew bool
}

// A demand is the types that one Get is prepared for.
type demand struct {
	asserts []*ssa.TypeAssert
	panics  bool // on any other type
}

func (d demand) accepts(t types.Type) bool {
	return slices.ContainsFunc(d.asserts, func(a *ssa.TypeAssert) bool {
		if iface, ok := a.AssertedType.Underlying().(*types.Interface); ok {
			_, generic := a.AssertedType.(*types.TypeParam)
			return generic || types.Implements(t, iface)
		}
		return !pools.IsConcrete(a.AssertedType) || types.Identical(t, a.AssertedType)
	})
}

func typeMismatch(c *checker) {
	for _, p := range c.Pools {
		var supplies []supply
		var demands []demand
		for _, made := range p.Made() {
			supplies = append(supplies, supply{made.Type, made.Return.Pos(), true})
		}
		for _, site := range p.Sites {
			switch {
			case site.Family != pools.Sync:
			case site.Verb == pools.Put:
				supplies = append(supplies, c.suppliesOf(site.Value(), site.Call.Common().Pos(), 2)...)
			case site.Call.Value() != nil:
				demands = append(demands, c.demandsOn(site.Call.Value(), 2)...)
			}
		}
		supplies = slices.DeleteFunc(supplies, func(s supply) bool { return !pools.IsConcrete(s.t) })
		switch {
		case p.Imported != nil:
			c.compareWithImported(p, supplies, demands)
		case len(p.Settings["New"]) <= 1 && !isGeneral(p, supplies, demands):
			c.compareTypes(p, supplies, demands)
		}
		if !p.Shared && !p.Has("New") {
			c.findAssertionsOnNil(p)
		}
	}
}

// isGeneral reports whether p is a field that serves many pools, each of its
// own type: no New ties it to one, and some Get wants each type that is put.
func isGeneral(p *pools.Pool, supplies []supply, demands []demand) bool {
	if p.Var == nil || !p.Var.IsField() && pools.FamilyOf(source.Deref(p.Var.Type())) != pools.None || len(p.Made()) > 0 {
		return false
	}
	return !slices.ContainsFunc(supplies, func(s supply) bool {
		return !slices.ContainsFunc(demands, func(d demand) bool { return d.accepts(s.t) })
	})
}

// suppliesOf lists the types that v may have, looking at the callers of a
// function that takes it as an interface.
func (c *checker) suppliesOf(v ssa.Value, pos token.Pos, depth int) []supply {
	param, ok := v.(*ssa.Parameter)
	if !ok || !types.IsInterface(v.Type()) || depth == 0 {
		return []supply{{t: v.Type(), pos: pos}}
	}
	var supplies []supply
	i := slices.Index(param.Parent().Params, param)
	for _, call := range c.Callers[param.Parent()] {
		supplies = append(supplies, c.suppliesOf(pools.Unboxed(call.Common().Args[i]), call.Common().Pos(), depth-1)...)
	}
	return supplies
}

// demandsOn lists the assertions on v, here and in callers that it is returned to.
func (c *checker) demandsOn(v ssa.Value, depth int) []demand {
	var here demand
	var demands []demand
	for _, ref := range *v.Referrers() {
		switch ref := ref.(type) {
		case *ssa.TypeAssert:
			here.asserts = append(here.asserts, ref)
			here.panics = here.panics || !ref.CommaOk
		case *ssa.Phi:
			if depth > 0 {
				demands = append(demands, c.demandsOn(ref, depth-1)...)
			}
		case *ssa.Return:
			for _, call := range c.Callers[ref.Parent()] {
				if depth > 0 && len(ref.Results) == 1 && call.Value() != nil {
					demands = append(demands, c.demandsOn(call.Value(), depth-1)...)
				}
			}
		}
	}
	if len(here.asserts) > 0 {
		demands = append(demands, here)
	}
	return demands
}

// compareTypes blames an assertion that nothing satisfies, and otherwise the
// supplies that do not satisfy it.
func (c *checker) compareTypes(p *pools.Pool, supplies []supply, demands []demand) {
	for _, d := range demands {
		asserted := d.asserts[0]
		refused := slices.DeleteFunc(slices.Clone(supplies), func(s supply) bool { return d.accepts(s.t) })
		if len(refused) > 0 && len(refused) == len(supplies) {
			c.report(asserted.Pos(), "%s never holds a %s: it is given a %s at %s, %s; assert the type that goes in",
				p.Name, c.typeName(asserted.AssertedType), c.typeName(refused[0].t), c.where(refused[0].pos), d.harm())
			continue
		}
		for _, s := range refused {
			origin, cure := "this puts", "put the type that was taken"
			if s.byNew {
				origin, cure = "New makes", "make the type that is put back"
			}
			finding := c.report(c.start(s.pos), "%s a %s in %s, but the Get at %s wants a %s, %s; %s",
				origin, c.typeName(s.t), p.Name, c.where(asserted.Pos()), c.typeName(asserted.AssertedType), d.harm(), cure)
			if p.Var != nil && c.isTestOf(s.pos, p.Var) {
				finding.doubt = onPurpose
			}
			// Where an assertion only fails, the program may count on getting no old value.
			allPanic := !slices.ContainsFunc(demands, func(d demand) bool { return !d.panics || len(d.asserts) > 1 })
			if call, _, ok := c.callAt(s.pos); ok && len(call.Args) == 1 && allPanic && !p.Shared && c.isPut(s.pos) {
				if op, ok := strayOperator(call.Args[0], c.TypesInfo, asserted.AssertedType); ok {
					c.suggest(finding, "Put the value as it was taken", op, func(e source.Editor) { e.Replace(op, op+1, "") })
				}
			}
		}
	}
}

// isPut reports whether the call at pos is a pool's own Put.
func (c *checker) isPut(pos token.Pos) bool {
	return slices.ContainsFunc(c.Sites, func(s *pools.Site) bool { return s.Verb == pools.Put && s.Call.Common().Pos() == pos })
}

func (d demand) harm() string {
	if d.panics {
		return "so the assertion panics"
	}
	return "so the assertion fails and the value is wasted"
}

// strayOperator finds the & or * without which arg would have the wanted type.
func strayOperator(arg ast.Expr, info *types.Info, want types.Type) (token.Pos, bool) {
	switch arg := arg.(type) {
	case *ast.UnaryExpr:
		return arg.OpPos, arg.Op == token.AND && types.Identical(info.TypeOf(arg.X), want)
	case *ast.StarExpr:
		return arg.Star, types.Identical(info.TypeOf(arg.X), want)
	}
	return token.NoPos, false
}

// findAssertionsOnNil reports a Get whose only use is an assertion that
// panics, on a pool that has no New and so returns nil when it is empty.
func (c *checker) findAssertionsOnNil(p *pools.Pool) {
	for _, site := range p.Sites {
		if site.Family != pools.Sync || site.Verb != pools.Get || site.Call.Value() == nil {
			continue
		}
		if refs := *site.Call.Value().Referrers(); len(refs) == 1 {
			if assert, ok := refs[0].(*ssa.TypeAssert); ok && !assert.CommaOk {
				c.report(assert.Pos(), "%s has no New, so Get returns nil when it is empty and the assertion panics; set New, or test the result", p.Name)
			}
		}
	}
}

// compareWithImported compares this package's types with what the New of another package makes.
func (c *checker) compareWithImported(p *pools.Pool, supplies []supply, demands []demand) {
	differs := func(t types.Type) bool {
		return p.Imported.Makes != "" && pools.IsConcrete(t) && pools.TypeKey(t) != p.Imported.Makes
	}
	for _, s := range supplies {
		if differs(s.t) {
			c.report(c.start(s.pos), "this puts a %s in %s, whose New makes a %s, so an assertion on Get fails; put the type that was taken", c.typeName(s.t), p.Name, p.Imported.Makes)
		}
	}
	for _, d := range demands {
		if a := d.asserts[0]; len(d.asserts) == 1 && differs(a.AssertedType) {
			c.report(a.Pos(), "this wants a %s from %s, whose New makes a %s, %s; assert the type that goes in", c.typeName(a.AssertedType), p.Name, p.Imported.Makes, d.harm())
		}
	}
}
