package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/nils"
)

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

// hasNew reports whether any pool of the group has a New.
func (p *planner) hasNew() bool { return len(p.Makers) > 0 }

// ask returns a question about the values of n's build. If full is set, each Get gives a value.
func (p *planner) ask(n node, full bool) nils.Question {
	return nils.Question{Code: p.inventory.Source.CodeOf(n.File), IsFull: func(lparen token.Pos) bool {
		return full && slices.ContainsFunc(p.Gets, func(get node) bool {
			return get.File.Program == n.File.Program && get.Node().(*ast.CallExpr).Lparen == lparen
		})
	}}
}

func (p *planner) isNeverNil(n node) bool { return p.ask(n, false).IsNever(n) }

// isPresent proves that a Get, or a variable that was assigned one, is not an empty interface at its place.
func (p *planner) isPresent(value node) bool { return p.ask(value, p.alwaysGives()).IsNever(value) }

// makesSomething reports whether a New never returns an empty interface.
func (p *planner) makesSomething(m *find.Maker) bool {
	return !slices.ContainsFunc(m.Returns, func(result node) bool {
		return result.IsNil() || find.IsInterface(result.Type()) && !p.isNeverNil(result)
	})
}

// nilMeansNoValue reports whether Get will give nil exactly when it did before.
func (p *planner) nilMeansNoValue() bool {
	if !p.canBeNil() {
		return false
	}
	return find.IsInterface(p.Element) || !slices.ContainsFunc(p.Makers, func(m *find.Maker) bool {
		return slices.ContainsFunc(m.Returns, func(result node) bool { return !result.IsNil() && !p.isNeverNil(result) })
	})
}

// whyEmpty returns why a Get may find no value and make none, or "". It takes a pool that is
// given its New where it is made to have it in time.
func (p *planner) whyEmpty() string {
	switch {
	case !p.hasNew():
		return "it has no New"
	case slices.ContainsFunc(p.News, node.IsNil):
		return "its New is set to nil"
	case slices.ContainsFunc(p.Makers, func(m *find.Maker) bool { return !p.makesSomething(m) }):
		return "its New may return nil"
	case p.Neglected.Valid():
		return "it may have no New at " + p.Neglected.String()
	}
	return ""
}

// alwaysGives proves that each pool of the group has a New from its start, and that Get never gives nil.
func (p *planner) alwaysGives() bool {
	// A type parameter may stand for an interface, whose nil is no value.
	if isTypeParameter(p.Element) || p.whyEmpty() != "" || len(p.Blanks) > 0 {
		return false
	}
	// A field or an element can be zero in ways that are no Blank, as in another module or after clear.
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

// checkPuts refuses a pool that nils go through. A sync.Pool may drop any value, but in practice
// it hands a nil pointer, slice or map back, where repool's Put ignores it.
func (p *planner) checkPuts() {
	if find.IsInterface(p.Element) {
		return
	}
	var doubtful []node
	for _, value := range p.Sources {
		isMade := slices.ContainsFunc(p.Makers, func(m *find.Maker) bool { return slices.Contains(m.Returns, value) })
		if isMade || value.IsNil() || p.isNeverNil(value) {
			continue
		}
		if doubtful = append(doubtful, value); p.ask(value, p.whyEmpty() == "").IsSeen(value) {
			p.refuse(value, "a nil %s may be Put, which Get would no longer return", p.Spelling)
		}
	}
	for _, value := range p.Values() {
		if _, ok := commaOK(value.Parent()); doubtful != nil && value.ParentEdgeKind() == edge.TypeAssertExpr_X && !ok.Valid() && p.ask(value, false).IsTested(value.Parent()) {
			p.refuse(value, "code expects a nil %s from Get, and repool's Put would ignore one", p.Spelling)
		}
	}
}
