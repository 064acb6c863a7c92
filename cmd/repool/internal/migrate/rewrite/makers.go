package rewrite

import (
	"go/ast"
	"slices"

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
			case function.Recv != nil || !p.makesSomething(m):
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
	if m.MayImplement || decl.Name.IsExported() && m.Function.File.Pkg.Name != "main" || m.Function.File.WhyNotEditable() != "" {
		return false
	}
	return !slices.ContainsFunc(m.Uses(), func(use node) bool {
		return !slices.ContainsFunc(p.News, func(value node) bool { return value.File.Name == use.File.Name && value.Place().End == use.Place().End })
	})
}
