package lifetime

import (
	"go/types"
	"slices"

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
	cycle   *cycle
}

type stepKind int

const (
	viaPointer stepKind = iota + 1 // or slice
	viaField                       // of a struct
	viaResult                      // of a tuple
	viaInterface
	viaClosure
	viaCycle // it follows a field, and stands for each of several paths
)

// maxDepth ends the paths that are too long to be worth following. A Buffer beneath a
// json.Encoder and a zlib.Writer is 14 steps away.
const maxDepth = 24

// is reports whether the first step of p is of that kind.
func (p *path) is(kind stepKind) bool { return p != nil && p.kind == kind }

func (p *path) isTooLong() bool { return p != nil && p.depth > maxDepth }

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

// A cycle is a field that may hold a wrapper of its own old value, or the next node of a list.
// So there is no end to the paths through it. They are kept as one: the field, then any of the
// detours back to that field as often as may be, and then the rest.
type cycle struct {
	detours []*path // each without its end
	next    []*path // each detour with the cycle as its end, and the rest
}

const maxDetours = 4

// storedIn is inField for a value that is being stored, which may close a cycle.
func (s *search) storedIn(of *types.Struct, i int, p *path) *path {
	field, again := step{kind: viaField, index: i, typ: of}, p
	for again != nil && again.step != field && again.kind != viaCycle {
		again = again.rest
	}
	if !again.is(viaField) {
		return s.prepend(field, p)
	}
	detours, rest := []*path{s.withEnd(p, again, nil)}, again.rest
	if rest.is(viaCycle) {
		if slices.Contains(rest.cycle.detours, detours[0]) {
			return again
		}
		detours, rest = append(detours, rest.cycle.detours...), rest.rest
	}
	if len(detours) > maxDetours {
		return &path{step: field, rest: p, depth: maxDepth + 1}
	}
	for _, known := range s.cycles {
		if c := known.rest; known.step == field && c.rest == rest && len(c.cycle.detours) == len(detours) &&
			!slices.ContainsFunc(detours, func(d *path) bool { return !slices.Contains(c.cycle.detours, d) }) {
			return known
		}
	}
	c := &cycle{detours, []*path{rest}}
	whole := s.prepend(field, s.prepend(step{kind: viaCycle, cycle: c}, rest))
	for _, detour := range detours {
		c.next = append(c.next, s.withEnd(detour, nil, whole))
	}
	s.cycles = append(s.cycles, whole)
	return whole
}

// withEnd returns the steps of p up to old, and then end.
func (s *search) withEnd(p, old, end *path) *path {
	if p == old {
		return end
	}
	return s.prepend(p.step, s.withEnd(p.rest, old, end))
}

// isCompared reports whether == on a value with this path compares the memory's address.
func (p *path) isCompared() bool {
	for p.is(viaInterface) || p.is(viaField) {
		p = p.rest
	}
	return p == nil || p.is(viaCycle)
}
