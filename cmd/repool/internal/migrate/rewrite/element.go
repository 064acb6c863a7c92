package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// An evidence is a type that goes into a pool, or that is expected to come out.
type evidence struct {
	at       node
	typ      types.Type
	asserted bool
}

// chooseElement finds a T that every source can be assigned to, and that every
// assertion can be made on. An asserted type comes first: it is as the user wrote it.
func (p *planner) chooseElement() {
	all := p.evidence()
	candidates := slices.DeleteFunc(slices.Clone(all), func(e evidence) bool { return find.IsAny(e.typ) })
	rank := func(e evidence) (n int) {
		for _, isWorse := range []bool{find.IsInterface(e.typ), !e.asserted, e.at.File.IsTest()} {
			if n *= 2; isWorse {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(candidates, func(a, b evidence) int { return rank(a) - rank(b) })
	for _, p.element = range candidates {
		if !slices.ContainsFunc(all, func(e evidence) bool { return !p.fits(e) }) {
			p.Element = p.element.typ
			p.Spelling = types.TypeString(p.Element, func(pkg *types.Package) string {
				if pkg.Path() == p.Pools[0].At.File.Pkg.PkgPath {
					return ""
				}
				return pkg.Name()
			})
			return
		}
	}
	switch i := slices.IndexFunc(all, func(e evidence) bool { return find.IsAny(e.typ) && !e.asserted }); {
	case p.Reason != "":
	case i >= 0:
		p.refuse(all[i].at, "it is given a value of type any, which could be anything")
	case len(candidates) == 0:
		p.Reason = "nothing shows what type it holds"
	default:
		p.Reason = "it holds several types: " + describe(candidates)
	}
}

func (p *planner) evidence() (all []evidence) {
	for _, value := range p.Values() {
		for _, typ := range assertedTypes(value) {
			all = append(all, evidence{typ, typ.Type(), true})
		}
	}
	for _, source := range p.Sources {
		if !source.IsNil() {
			all = append(all, evidence{source, types.Default(source.Type()), false})
		}
	}
	return all
}

// assertedTypes returns the type in an assertion on a value, or those in a type switch.
func assertedTypes(value node) (all []node) {
	parent, field, _ := value.Up()
	if field != edge.TypeAssertExpr_X {
		return nil
	}
	if typ := parent.Node().(*ast.TypeAssertExpr).Type; typ != nil {
		return []node{parent.At(typ)}
	}
	statement := parent.Parent().Parent()
	if typeSwitch, ok := source.Is[*ast.TypeSwitchStmt](statement); ok {
		for _, clause := range typeSwitch.Body.List {
			for _, typ := range clause.(*ast.CaseClause).List {
				all = append(all, statement.At(typ))
			}
		}
	}
	return slices.DeleteFunc(all, node.IsNil)
}

func (p *planner) fits(e evidence) bool {
	if p.isElement(e.at, e.typ) {
		return true
	}
	if !find.IsInterface(p.element.typ) {
		return false
	}
	if e.asserted && find.IsInterface(e.typ) {
		return true
	}
	return hasMethodsOf(e.typ, p.element.typ)
}

// hasMethodsOf reports whether t may implement an interface. Packages are checked once for
// each build, so it goes only by the methods' names.
func hasMethodsOf(t, wanted types.Type) bool {
	for m := range wanted.Underlying().(*types.Interface).Methods() {
		if has, _, _ := types.LookupFieldOrMethod(t, false, m.Pkg(), m.Name()); has == nil {
			return false
		}
	}
	return true
}

// isElement reports whether t, which is used at n, is T.
func (p *planner) isElement(n node, t types.Type) bool {
	return p.key(p.element.at, p.element.typ, p.renaming(n)) == p.key(n, t, nil)
}

// describe lists the first place of each type.
func describe(all []evidence) string {
	const most = 4
	var names, places []string
	for _, e := range all {
		if name := types.TypeString(e.typ, (*types.Package).Name); !slices.Contains(names, name) || len(all) == 2 {
			names, places = append(names, name), append(places, fmt.Sprintf("%s (%s)", name, e.at))
		}
	}
	if len(places) > most {
		places = append(places[:most], fmt.Sprintf("and %d more", len(places)-most))
	}
	return strings.Join(places, ", ")
}

// genericOwner returns the generic type that has the group's pools in a field, or nil.
func genericOwner(g *find.Group) *types.Named {
	for _, name := range g.Declared {
		for outer := range name.Around() {
			if spec, ok := source.Is[*ast.TypeSpec](outer); ok && spec.TypeParams != nil {
				named, _ := outer.At(spec.Name).Type().(*types.Named)
				return named
			}
		}
	}
	return nil
}

// A renaming gives the types that some type parameters stand for, by their names.
type renaming map[string]types.Type

// renaming translates T from the place where it was found to n. Each method of a
// generic type has its own type parameters, and its users have type arguments.
func (p *planner) renaming(n node) renaming {
	if p.owner == nil {
		return nil
	}
	r, from, to := renaming{}, p.ownersArguments(p.element.at), p.ownersArguments(n)
	for i := range min(len(from), len(to)) {
		if parameter, ok := from[i].(*types.TypeParam); ok {
			r[parameter.Obj().Name()] = to[i]
		}
	}
	return r
}

// ownersArguments returns those of the nearest use of the generic owner.
func (p *planner) ownersArguments(n node) (all []types.Type) {
	for outer := range n.Around() {
		for inner := range outer.Inside() {
			named, ok := types.Unalias(source.Deref(inner.Type())).(*types.Named)
			if !ok || named.Obj().Name() != p.owner.Obj().Name() || named.Obj().Pkg().Path() != p.owner.Obj().Pkg().Path() {
				continue
			}
			if named.TypeArgs().Len() > 0 {
				return slices.Collect(named.TypeArgs().Types())
			}
			if inner.ParentEdgeKind() == edge.TypeSpec_Name {
				for parameter := range named.TypeParams().TypeParams() {
					all = append(all, parameter)
				}
				return all
			}
		}
		if outer.ParentEdgeKind() == edge.File_Decls {
			break
		}
	}
	return nil
}
