package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
)

// rewriteMakers has each New return a T.
//
//	New: func() any { ... }    →    New: func() *T { ... }
//
// A function that has other users keeps its result, and is called from a new one.
func (p *planner) rewriteMakers() {
	for _, source := range p.Sources {
		if source.IsNil() && !p.canBeNil() {
			p.refuse(source, "it is given nil, and a %s cannot be nil", p.Spelling)
		}
	}
	for _, m := range p.Makers {
		switch function := m.Function.Node().(type) {
		case *ast.FuncLit:
			p.retype(m.Function, function.Type)
		case *ast.FuncDecl:
			switch {
			case p.isOnlyNew(m, function):
				p.retype(m.Function, function.Type)
			case function.Recv != nil || slices.ContainsFunc(m.Returns, p.mayBeNoValue):
				p.refuse(m.Value, "its New is %s, whose result must stay an any for its other users", m.Value.Text())
			default:
				p.before(m.Value, "func() "+p.spell(m.Value)+" { return ")
				p.after(m.Value, "().("+p.spell(m.Value)+") }")
			}
		}
	}
}

func (p *planner) retype(function node, signature *ast.FuncType) {
	result := function.At(signature.Results.List[0].Type)
	p.replace(result, p.spell(result))
}

// isOnlyNew reports whether nothing but this group's pools can refer to a function.
func (p *planner) isOnlyNew(m *find.Maker, decl *ast.FuncDecl) bool {
	if decl.Name.IsExported() && m.Function.File.Pkg.Name != "main" || m.Function.File.WhyNotEditable() != "" || decl.Type.TypeParams != nil {
		return false
	}
	return !slices.ContainsFunc(m.Uses(), func(use node) bool {
		return !slices.ContainsFunc(p.News, func(value node) bool { return value.File.Name == use.File.Name && value.Place().End == use.Place().End })
	})
}

// canBeNil reports whether T has a nil.
func (p *planner) canBeNil() bool {
	switch t := p.Element.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		return true
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	}
	return find.IsInterface(p.Element)
}

// mayBeNoValue reports whether a source may be an empty interface now.
func (p *planner) mayBeNoValue(source node) bool {
	return source.IsNil() || find.IsInterface(source.Type()) && !isNeverNil(source)
}

// hasNew reports whether any pool of the group has a New.
func (p *planner) hasNew() bool { return len(p.Makers) > 0 }

// newGivesNil returns where a New returns the word nil. If none does, it is not Valid.
func (p *planner) newGivesNil() node {
	for _, m := range p.Makers {
		if i := slices.IndexFunc(m.Returns, node.IsNil); i >= 0 {
			return m.Returns[i]
		}
	}
	return node{}
}

// nilMeansNoValue reports whether Get will give nil exactly when it did before.
func (p *planner) nilMeansNoValue() bool {
	if !p.canBeNil() {
		return false
	}
	return find.IsInterface(p.Element) || !slices.ContainsFunc(p.Makers, func(m *find.Maker) bool {
		return slices.ContainsFunc(m.Returns, func(result node) bool { return !result.IsNil() && !isNeverNil(result) })
	})
}

// alwaysGives reports whether each pool of the group has a New from its start, and Get never gives nil.
func (p *planner) alwaysGives() bool {
	if !p.hasNew() || p.newGivesNil().Valid() || slices.ContainsFunc(p.News, node.IsNil) {
		return false
	}
	for _, literal := range p.Literals {
		if !slices.ContainsFunc(p.News, func(value node) bool { return value.Parent().Parent() == literal }) {
			return false
		}
	}
	// No pool may begin as a zero value.
	return !slices.ContainsFunc(p.Mentions, func(mention node) bool {
		switch parent, field, _ := mention.Up(); field {
		case edge.CompositeLit_Type, edge.StarExpr_X:
			return false
		case edge.ValueSpec_Type:
			return parent.Node().(*ast.ValueSpec).Values == nil
		case edge.Field_Type:
			return parent.Parent().ParentEdgeKind() != edge.FuncType_Results || parent.Node().(*ast.Field).Names != nil
		}
		return true
	})
}
