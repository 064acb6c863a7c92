package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// growField grows a slice in a field through a pool, which takes each outgrown array back.
//
//	p.tokens = append(p.tokens, t)    →    p.tokens = tokenPool.Append(p.tokens, t)
func growField(s *Site) *Candidate {
	grown, ok := appendAt(s.value())
	if !ok || !is[*ast.SelectorExpr](grown.to.Node()) || !isSlice(grown.to.Type()) {
		return nil
	}
	elem := elemOf(grown.to.Type())
	return &Candidate{
		Cure: "repool.Slices[" + s.TypeName(elem) + "]", Saves: 0.6, Pools: true,
		Advice: fmt.Sprintf("The slice %s allocates again each time it grows. A pool can reuse the arrays that it outgrows.", grown.to.Text()),
		ByHand: "If you know how long it will be, give it that capacity at the start.",
		Fix: func() (source.Change, error) {
			e := s.edit()
			makers, shared := s.Lifetime.SoleInField(grown.call)
			switch {
			case shared != nil && shared.Escape != nil:
				return *e.Change, errors.New("its array " + shared.Escape.Explain(s.Where))
			case shared != nil:
				return *e.Change, fmt.Errorf("it %s (%s)", shared.Why, s.Where(shared.Pos))
			case grown.call.Ellipsis.IsValid() && !isSlice(s.value().At(grown.call.Args[1]).Type()):
				return *e.Change, errors.New("it is given the bytes of a string")
			}
			pool, err := e.poolFor(s.value(), elem)
			e.ReplaceNode(grown.call.Fun, pool+".Append")
			if err == nil {
				err = s.owners.outgrow(makers)
			}
			return *e.Change, err
		},
	}
}

// owners keeps two changes from reusing one array. Each is proved on code that the other has not changed.
type owners struct {
	reused   []ast.Node  // what they make is used again after its call, or its turn
	outgrown []token.Pos // what they make goes to a pool when a field outgrows it
}

var errOwned = errors.New("another change already reuses its array")

func (o *owners) reuse(makers ...ast.Node) error {
	if anyInside(o.outgrown, makers) {
		return errOwned
	}
	o.reused = append(o.reused, makers...)
	return nil
}

func (o *owners) outgrow(makers []token.Pos) error {
	if anyInside(makers, o.reused) {
		return errOwned
	}
	o.outgrown = append(o.outgrown, makers...)
	return nil
}

func anyInside(places []token.Pos, nodes []ast.Node) bool {
	return slices.ContainsFunc(nodes, func(n ast.Node) bool {
		return slices.ContainsFunc(places, func(pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() })
	})
}
