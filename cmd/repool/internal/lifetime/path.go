package lifetime

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A path is the steps from a value to what a search is about. Forward, the nil path is
// that of a pointer or a slice that points straight into the memory. Backward, it is
// that of the value itself. An array has the path of its elements.
type path struct {
	step
	rest  *path
	depth int
}

type step struct {
	kind    stepKind
	index   int           // of a field, a result or a free variable
	typ     types.Type    // the struct, or what the interface holds
	closure *ssa.Function // that has the free variable
}

type stepKind int

const (
	viaPointer stepKind = iota + 1 // or slice
	viaField                       // of a struct
	viaResult                      // of a tuple
	viaInterface
	viaClosure
)

// maxDepth ends the paths that a recursive type would make longer for ever. A Buffer
// beneath a json.Encoder and a zlib.Writer is 14 steps away.
const maxDepth = 24

// is reports whether the first step of p is of that kind.
func (p *path) is(kind stepKind) bool { return p != nil && p.kind == kind }

// repeats reports whether p goes through one field more often than a chain of
// wrappers would. Such a path follows a cycle.
func (p *path) repeats() bool {
	const most = 2
	seen := 0
	for rest := p; rest != nil && p.kind != viaPointer; rest = rest.rest {
		if rest.step == p.step {
			seen++
		}
	}
	return seen > most
}

func (p *path) isTooLong() bool {
	return p != nil && (p.depth > maxDepth || p.repeats() || p.rest != nil && p.rest.repeats())
}

// prepend returns the path of first and then rest. Equal paths are the same pointer.
func (s *search) prepend(first step, rest *path) *path {
	p := path{first, rest, 1}
	if rest != nil {
		p.depth += rest.depth
	}
	if s.paths[p] == nil {
		s.paths[p] = new(p)
	}
	return s.paths[p]
}

func (s *search) pointerTo(p *path) *path { return s.prepend(step{kind: viaPointer}, p) }

func (s *search) inResult(i int, p *path) *path { return s.prepend(step{kind: viaResult, index: i}, p) }

func (s *search) inField(of *types.Struct, i int, p *path) *path {
	return s.prepend(step{kind: viaField, index: i, typ: of}, p)
}

func (s step) key() fieldKey     { return keyOf(s.typ.(*types.Struct), s.index) }
func (s step) field() *types.Var { return s.typ.(*types.Struct).Field(s.index) }
