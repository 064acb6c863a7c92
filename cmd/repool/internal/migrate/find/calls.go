package find

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// declarationOf returns the declaration of the file that n is in.
func declarationOf(n node) node {
	for outer := range n.Around() {
		if outer.ParentEdgeKind() == edge.File_Decls {
			return outer
		}
	}
	return n
}

// functionOf returns the place of the name of the declared function that n is in. Outside
// one, it returns the zero Place.
func functionOf(n node) place {
	if decl, ok := source.Is[*ast.FuncDecl](declarationOf(n)); ok {
		return n.File.Span(decl.Name.Pos(), decl.Name.End())
	}
	return place{}
}

// calleeOf returns the full name of the function that n calls, or "".
func calleeOf(n node) string {
	if call, ok := source.Is[*ast.CallExpr](n); ok {
		return n.File.Callee(call)
	}
	return ""
}

// callOf returns the call of the function that a name stands for. If it is not called, that is not Valid.
func callOf(name node) node {
	if name.ParentEdgeKind() == edge.SelectorExpr_Sel {
		name = name.Parent()
	}
	if call, field, _ := name.Up(); field == edge.CallExpr_Fun {
		return call
	}
	return node{}
}

// leadingTo returns the functions that have one of the nodes in them, and those that name
// such a function, through at most the given number of others.
func (s *search) leadingTo(nodes []node, steps int) map[place]bool {
	found := map[place]bool{}
	for ; len(nodes) > 0 && steps >= 0; steps-- {
		var next []node
		for _, n := range nodes {
			if f := functionOf(n); f != (place{}) && !found[f] {
				found[f], next = true, append(next, s.references[f]...)
			}
		}
		nodes = next
	}
	return found
}

const anyNumber = 1 << 30 // of steps

// names reports whether n is the name of one of the functions.
func names(n node, functions map[place]bool) bool {
	id, _ := source.Is[*ast.Ident](n)
	f, ok := n.Info().Uses[id].(*types.Func)
	return ok && functions[n.File.PlaceOf(f)]
}
