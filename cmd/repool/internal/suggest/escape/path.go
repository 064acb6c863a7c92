package escape

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A path is the steps from a value to the memory. The nil path is that of a
// pointer or a slice that points straight into it. An array has the path of its elements.
type path struct {
	step
	rest  *path
	depth int
}

type step struct {
	kind    stepKind
	index   int           // of a field, a result or a free variable
	boxed   types.Type    // in an interface
	closure *ssa.Function // that has the free variable
}

type stepKind int

const (
	viaPointer stepKind = iota + 1 // or slice
	viaField                       // of a struct or a tuple
	viaInterface
	viaClosure
	viaWrapper // a value that contracts.go knows, such as a gzip.Writer; it ends a path
)

// maxDepth ends the paths that a recursive type would make longer for ever.
const maxDepth = 10

// is reports whether the first step of p is of that kind.
func (p *path) is(kind stepKind) bool { return p != nil && p.kind == kind }

// prepend returns the path of s and then rest. Equal paths are the same pointer.
func (t *tracker) prepend(s step, rest *path) *path {
	p := path{s, rest, 1}
	if rest != nil {
		p.depth += rest.depth
	}
	if t.paths[p] == nil {
		t.paths[p] = &p
	}
	return t.paths[p]
}

func (t *tracker) pointerTo(p *path) *path { return t.prepend(step{kind: viaPointer}, p) }

func (t *tracker) inField(i int, p *path) *path { return t.prepend(step{kind: viaField, index: i}, p) }

func (t *tracker) wrapper() *path { return t.prepend(step{kind: viaWrapper}, nil) }
