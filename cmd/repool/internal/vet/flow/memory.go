package flow

import (
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A node is a piece of memory, and stands also for any pointer, slice, map or
// interface that refers to it. A number or a condition is a node with no parts.
//
// Nodes are made on demand: the first load from a variable that the function
// did not set invents what was there.
type node struct {
	parent *node  // the node this is a part of: it shares that one's memory
	source *node  // or else, the variable in which this was found
	step   string // how to get here from either, or the name of a root
	origin origin
	parts  map[string]*node

	take     *take          // for a root that came from a pool
	constant constant.Value // for a constant
	negates  *node          // for a condition that holds if this node is zero
	of       operation      // for the result of one
	closure  *ssa.Function  // for a function value whose body is at hand,
	summary  *Summary       // or is known from afar

	wraps []*node // for the likes of a bufio.Writer: what it was made around

	recycled bool // a field whose content goes into the pool with the struct
	empty    bool // a slice of length 0
	full     bool // a slice that append must copy
	shifted  bool // a slice that starts later than its parent
	vague    bool // what a variable holds after unknown code may have set it
	natural  bool // a number that is not negative
	sizing   bool // a number or condition that depends on a length or capacity

	state
}

// state is the part of a node that changes along a path. Write it through
// [machine.edit], so that it can be undone.
type state struct {
	content  *node     // what this variable holds
	storedAt token.Pos // valid if this function put it there
	indirect bool      // a callee did the storing
	reread   bool      // it has been loaded since
	truth    truth
	equals   *node // the constant this is known to be
	wear     wear
	trimmed  bool // some part was emptied, which may amount to a Reset
	put      *release
	offered  bool  // to a function that may give it back
	misused  bool  // since put: only the first use on a path is a fault
	refill   *take // the elements were set by GetMany
	listed   bool
	active   []*node // in a whole: those of its parts that have content or wear
}

// An origin says who else can see a node.
type origin uint8

const (
	unknown origin = iota
	local          // made here, and zero to begin with
	built          // made by a callee
	input          // a parameter or a captured variable
	global
	taken // from a pool
)

type truth uint8

const (
	undecided truth = iota
	zero            // nil, false, 0 or ""
	nonzero
)

func truthOf(b bool) truth {
	if b {
		return nonzero
	}
	return zero
}

// A path is steps joined by slashes, such as "0/+buf/*": the first parameter,
// its field buf, what that holds. These are the steps besides field names.
const (
	deref        = "*"
	element      = "[]"
	view         = ":" // a reslice; left out of paths
	recycledMark = "+" // prefixed to the name of a recycled field
)

// Bounds on how much of memory is described.
const (
	maxPathSteps = 7
	maxNesting   = 3
)

type undo struct {
	node *node
	old  state
}

func (m *machine) edit(n *node) *state {
	m.undos = append(m.undos, undo{n, n.state})
	return &n.state
}

func fresh(o origin) *node { return &node{origin: o, state: state{truth: nonzero}} }

func unknowns(n int) []*node {
	nodes := make([]*node, n)
	for i := range nodes {
		nodes[i] = new(node)
	}
	return nodes
}

// part returns the part of n with the given key, the same one each time.
func (n *node) part(key, step string) *node {
	p := n.parts[key]
	if p == nil {
		if n.parts == nil {
			n.parts = map[string]*node{}
		}
		p = &node{parent: n, step: step, origin: n.origin, state: state{truth: nonzero}}
		n.parts[key] = p
	}
	return p
}

// member returns the field that a step names.
func (n *node) member(step string) *node {
	name, recycled := strings.CutPrefix(step, recycledMark)
	p := n.part(name, name)
	p.recycled = p.recycled || recycled
	return p
}

// slot returns the i'th variable of a tuple or of a closure.
func (n *node) slot(i int) *node { return n.member("#" + strconv.Itoa(i)) }

func (m *machine) field(n *node, f *types.Var) *node {
	p := n.parts[f.Name()]
	if p == nil {
		p = n.member(f.Name())
		p.recycled = m.inv.Recycled(f)
	}
	return p
}

// someElement returns an element of n that is none of those seen so far.
func (n *node) someElement() *node {
	return &node{parent: n, step: element, origin: n.origin, state: state{truth: nonzero}}
}

func (m *machine) element(n, index *node) *node {
	n = n.start()
	return m.memo(operation{token.LBRACK, n, index}, n.someElement)
}

func (n *node) reslice() *node { return &node{parent: n, step: view, origin: n.origin} }

// backing returns the memory that n is a reslice of.
func (n *node) backing() *node {
	for n.step == view && !n.full {
		n = n.parent
	}
	return n
}

// start returns the slice whose elements n's are counted from.
func (n *node) start() *node {
	for n.step == view && !n.shifted {
		n = n.parent
	}
	return n
}

// whole returns the allocation that n is a part of.
func (n *node) whole() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// above returns the node that n is a part of or was found in, or nil.
func (n *node) above() *node {
	if n.parent != nil {
		return n.parent
	}
	return n.source
}

// root returns the node from which n was reached.
func (n *node) root() *node {
	for n.above() != nil {
		n = n.above()
	}
	return n
}

// pathFrom returns the steps from top down to n, each after a slash.
func (n *node) pathFrom(top *node) (path string, ok bool) {
	for steps := 0; n != top; n = n.above() {
		if n == nil || steps == maxPathSteps {
			return "", false
		}
		switch {
		case n.step == view:
			continue
		case n.recycled:
			path = "/" + recycledMark + n.step + path
		default:
			path = "/" + n.step + path
		}
		steps++
	}
	return path, true
}

// name returns the path by which a caller knows n, or "".
func (n *node) name() string {
	if n.origin != input && n.origin != global {
		return ""
	}
	root := n.root()
	if path, ok := n.pathFrom(root); ok {
		return root.step + path
	}
	return ""
}

// inside yields n and its parts, as far as they have content or wear.
func (m *machine) inside(n *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		n = n.backing()
		whole := n.whole()
		m.fuel -= len(whole.active)
		for _, v := range whole.active {
			if (n == whole || v.partOf(n)) && !yield(v) {
				return
			}
		}
	}
}

func (n *node) partOf(outer *node) bool {
	for n != nil && n != outer {
		n = n.parent
	}
	return n != nil
}

// activate is edit for a change that [machine.inside] must find.
func (m *machine) activate(v *node) *state {
	if !v.listed {
		whole := m.edit(v.whole())
		whole.active = append(whole.active, v)
	}
	s := m.edit(v)
	s.listed = true
	return s
}

// load returns what the variable v holds.
func (m *machine) load(v *node) *node {
	switch {
	case v.content != nil:
		if v.storedAt.IsValid() && !v.reread {
			m.edit(v).reread = true
		}
		return v.content
	case v.origin == local && v.step != element && v.whole().wear != unsure:
		return m.zero
	}
	found := &node{source: v, step: deref, origin: v.origin}
	for outer := v; outer != nil; outer = outer.parent {
		found.vague = found.vague || outer.wear == unsure
	}
	if v.step == element && v.parent.backing().refill != nil {
		found = &node{origin: taken, take: v.parent.backing().refill}
	} else if v.origin == local || v.origin == built {
		found.origin = unknown
	}
	m.activate(v).content = found
	return found
}

func (m *machine) store(v, content *node) {
	if v.whole() == m.zero {
		return
	}
	if v.origin == input || v.origin == global {
		m.noteWrite(v)
		if !v.storedAt.IsValid() {
			m.stores = append(m.stores, v)
		}
	}
	if content.empty {
		m.trim(v)
	}
	s := m.activate(v)
	s.content, s.storedAt, s.indirect, s.reread = content, m.pos, false, false
}

// forget makes the content of v unknown.
func (m *machine) forget(v *node) {
	found := &node{source: v, step: deref, vague: true}
	if v.origin != local && v.origin != built {
		found.origin = v.origin
	}
	m.noteWrite(v)
	s := m.activate(v)
	s.content, s.storedAt = found, token.NoPos
}

// isForgotten reports whether n is vague, and nothing has been learnt of it since.
func (n *node) isForgotten() bool {
	return n.vague && n.truth == undecided && n.put == nil && len(n.active) == 0
}

// loadValue is load for a value of type t. A struct is copied.
func (m *machine) loadValue(v *node, t types.Type) *node {
	switch t.Underlying().(type) {
	case *types.Struct:
		snapshot := fresh(built)
		m.copyFields(snapshot, v, t, maxNesting)
		return snapshot
	case *types.Array:
		return new(node)
	}
	return m.load(v)
}

// storeValue is store for a value of type t.
func (m *machine) storeValue(v, value *node, t types.Type) {
	switch t.Underlying().(type) {
	case *types.Struct:
		m.copyFields(v, value, t, maxNesting)
	case *types.Array:
		m.clobber(v)
	default:
		m.store(v, value)
	}
}

func (m *machine) copyFields(dst, src *node, t types.Type, depth int) {
	s, ok := t.Underlying().(*types.Struct)
	switch {
	case !ok && src == m.zero:
		m.store(dst, m.zero)
	case !ok:
		m.store(dst, m.load(src))
	case depth == 0:
		m.clobber(dst)
	default:
		if src == m.zero {
			m.setWear(dst, clean)
		}
		m.fuel -= s.NumFields()
		for f := range s.Fields() {
			from := src
			if src != m.zero {
				from = m.field(src, f)
			}
			m.copyFields(m.field(dst, f), from, f.Type(), depth-1)
		}
	}
}

// clobber forgets what unknown code may have changed in n. Recycled fields
// are spared: they may be resliced, but keep their memory.
func (m *machine) clobber(n *node) {
	if n == m.zero || n.constant != nil || n.closure != nil || n.summary != nil {
		return
	}
	for v := range m.inside(n) {
		if c := v.content; c != nil && (!v.recycled || c.put != nil && n.released() == nil) && !c.isForgotten() {
			m.forget(v)
		}
	}
	if n = n.backing(); n.origin == local {
		n = n.whole()
	}
	if n.wear < added || n.origin == local {
		m.setWear(n, unsure)
	}
}

// reach yields n and all that it leads to through memory that was made here.
// Older objects are not entered: they hold much that their users never touch.
func (m *machine) reach(n *node) iter.Seq[*node] { return m.reachWithin(n, 2*maxNesting) }

func (m *machine) reachWithin(n *node, loads int) iter.Seq[*node] {
	return func(yield func(*node) bool) { m.walk(n, loads, yield) }
}

func (m *machine) walk(n *node, depth int, yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	if depth == 0 || m.fuel < 0 {
		return true
	}
	made := n.origin == local || n.origin == built
	for v := range m.inside(n) {
		if v.storedAt.IsValid() && (made || v.step == element) && !v.isScratchField() && !m.walk(v.content, depth-1, yield) {
			return false
		}
	}
	return true
}
