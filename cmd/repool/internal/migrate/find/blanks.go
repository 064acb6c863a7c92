package find

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// noteBlank notes that n makes a zero value of type t, whose pools then have no New. If t
// is itself a pool or an array of them, about is their place.
func (s *search) noteBlank(n node, about place, t types.Type) {
	places := []place{about}
	if !HoldsPools(t) {
		places = placesOf(n.File, fieldsWithPools(t))
	}
	for _, at := range places {
		s.note(at, func(g *Group) { g.Blanks = append(g.Blanks, n) })
	}
}

// noteVariable notes a variable that starts as a zero value.
func (s *search) noteVariable(name node, v *types.Var) {
	if spec, ok := source.Is[*ast.ValueSpec](name.Parent()); ok && spec.Values == nil || v.Kind() == types.ResultVar {
		s.noteBlank(name, name.Place(), v.Type())
	}
}

// findNeglected returns a blank pool that no code near it gives a New. If there is none, it
// is not Valid. Near is the function that makes the pool, with those that it calls. For a
// package's variable it is anywhere.
func (s *search) findNeglected(g *Group) node {
	assignments := slices.DeleteFunc(slices.Clone(g.News), func(value node) bool {
		_, _, ok := source.Enclosing[*ast.AssignStmt](value)
		return !ok || slices.ContainsFunc(g.Literals, func(literal node) bool { return value.Parent().Parent() == literal && !isStored(literal) })
	})
	setters := s.leadingTo(assignments, 2)
	for _, blank := range g.Blanks {
		if f := functionOf(blank); !setters[f] && (f != place{} || len(assignments) == 0) {
			return blank
		}
	}
	return node{}
}

// isStored reports whether a literal of a pool takes the place of one that was there.
func isStored(literal node) bool {
	to := AssignedTo(literal)
	if !to.Valid() {
		return false
	}
	id, _ := source.Is[*ast.Ident](to)
	return literal.Info().Defs[id] == nil
}
