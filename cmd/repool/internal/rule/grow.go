package rule

import (
	"errors"
	"fmt"
	"go/ast"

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
			switch shared := s.Lifetime.SoleInField(grown.call); {
			case shared != nil && shared.Escape != nil:
				return *e.Change, errors.New("its array " + shared.Escape.Explain(s.Where))
			case shared != nil:
				return *e.Change, fmt.Errorf("it %s (%s)", shared.Why, s.Where(shared.Pos))
			case grown.call.Ellipsis.IsValid() && !isSlice(s.value().At(grown.call.Args[1]).Type()):
				return *e.Change, errors.New("it is given the bytes of a string")
			}
			pool, err := e.poolFor(s.value(), elem)
			e.ReplaceNode(grown.call.Fun, pool+".Append")
			return *e.Change, err
		},
	}
}
