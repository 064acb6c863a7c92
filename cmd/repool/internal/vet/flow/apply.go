package flow

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// An application reads one outcome of a summary in terms of one call.
type application struct {
	*machine
	*outcome
	inputs  []*node
	objects map[string]*node
	guessed []*node // whose truth is only assumed
}

// apply explores each outcome of s that the path allows.
func (m *machine) apply(s *Summary, c call, inputs []*node, next func(*node)) {
	c.compared = s.Compared
	for i := range s.Outcomes {
		a := application{machine: m, outcome: &s.Outcomes[i], inputs: inputs}
		carryOut := func() {
			if a.admit() {
				next(a.carryOut(s, c))
			}
		}
		if len(s.Outcomes) == 1 {
			carryOut()
		} else {
			m.fork(i, carryOut)
		}
	}
}

// admit assumes the outcome's conditions, and reports whether they can hold.
func (a *application) admit() bool {
	ofField := slices.ContainsFunc(a.Releases, func(f fact[destination]) bool { return f.Is.Calls > 0 })
	for _, f := range a.When {
		n := a.resolve(f.Path)
		if a.truth(n) == f.Is.opposite() {
			return false
		}
		// If unknown code may have set a flag, do not guess that it causes a Put.
		if _, given := lookup(a.Releases, f.Path); ofField && !given && n.vague && a.truth(n) == undecided {
			return false
		}
		if n != a.zero && n.constant == nil && n.origin != local && n.origin != built {
			a.guessed = append(a.guessed, n)
		}
		a.assume(n, f.Is)
	}
	return !a.Waits || a.wait()
}

// hasGuessed reports whether the outcome rests on a guess, other than that the way to n is not nil.
func (a *application) hasGuessed(n *node) bool {
	return slices.ContainsFunc(a.guessed, func(guess *node) bool { return !n.isReachedFrom(guess) })
}

// resolve returns the node at path.
func (a *application) resolve(path string) *node {
	root, steps, _ := strings.Cut(path, "/")
	n := a.objects[root]
	if i, err := strconv.Atoi(root); err == nil && i < len(a.inputs) {
		n = a.inputs[i]
	} else if strings.HasPrefix(root, globalRoot) {
		n = a.global(root)
	}
	if n == nil {
		return new(node)
	}
	for step := range strings.SplitSeq(steps, "/") {
		a.stepsLeft--
		switch step {
		case "":
		case deref:
			n = a.load(n)
		case element:
			n = n.someElement()
		default:
			n = n.member(step)
		}
	}
	return n
}

func resolveAll[T comparable](a *application, facts []fact[T]) []*node {
	nodes := make([]*node, len(facts))
	for i, f := range facts {
		nodes[i] = a.resolve(f.Path)
	}
	return nodes
}

func (a *application) carryOut(s *Summary, c call) *node {
	a.makeObjects()

	// Paths describe memory as it was, so all are resolved before any changes.
	given := resolveAll(a, a.Releases)
	fields := make([]*node, len(given))
	for i, f := range a.Releases {
		if field, ok := strings.CutSuffix(f.Path, "/"+deref); ok && !f.Is.Dangles {
			fields[i] = a.resolve(field)
		}
	}
	a.read(s, c)
	changed, handed := resolveAll(a, a.Dirtiness), resolveAll(a, a.Hands)
	places, values := resolveAll(a, a.Sets), make([]*node, len(a.Sets))
	for i, f := range a.Sets {
		values[i] = a.value(f.Is)
	}

	for i, f := range a.Hands {
		a.handOver(c, f, handed[i])
	}
	for _, path := range s.Clobbers {
		a.clobber(a.resolve(path))
		a.setDirtiness(a.resolve(path), unsure)
	}
	sealed := a.isSealed(c)
	for i, f := range a.Dirtiness {
		switch {
		case sealed && isInput(f.Path):
		case f.Is == added:
			a.markDirty(changed[i])
		case f.Is == unsure && changed[i].origin == local:
			a.clobber(changed[i])
		case f.Is != unsure || changed[i].dirtiness < added:
			a.setDirtiness(changed[i], f.Is)
		}
	}
	results := unknowns(c.instr.Common().Signature().Results().Len())
	for i, f := range a.Sets {
		if n, err := strconv.Atoi(strings.TrimPrefix(f.Path, resultRoot)); err == nil && !isInput(f.Path) && n < len(results) {
			results[n] = a.result(s, c, n, f.Is, values[i])
		} else {
			a.set(places[i], values[i], f)
		}
	}
	a.releaseAll(c, given, fields)
	a.markWrapper(c, results)
	return a.noteResult(c, a.tuple(results))
}

// handOver gives n to another goroutine, as the callee does.
func (a *application) handOver(c call, f fact[handing], n *node) {
	if i, err := strconv.Atoi(f.Path); err == nil && i < len(c.operands) && c.callee != nil && c.callee.Pkg() != a.pass.Pkg && c.operands[i].Type().String() == "context.Context" {
		return // libraries watch a context only until their work ends
	}
	if f.Is.Act.isBody() && n.hasClose {
		return
	}
	if !f.Is.Act.isBody() && a.hasGuessed(n) {
		f.Is.Doubt = hiddenFlag
	}
	a.hand(f.Is.Act, n, f.Is.Doubt)
}

// result returns the i'th result of c, which the summary gives as v.
func (a *application) result(s *Summary, c call, i int, v value, n *node) *node {
	t := c.instr.Common().Signature().Results().At(i).Type()
	isSlice := source.IsKind[*types.Slice](t) || pools.IsScalar(t)
	switch {
	case !isInput(v.Path) || n == a.zero:
	case v.Cast && len(s.Outcomes) > 1:
		return new(node) // the caller's value, if that has one type of many
	case n.backing().noRoom && pools.Appends(c.instr.Common()):
		return fresh(local)
	case v.Doubt != "" && !v.View && isSlice:
		n = n.reslice()
		n.doubt = v.Doubt
	case v.Sometimes && (v.Flagged || !isSlice), !isSlice && s.hasOtherResult(i, v):
		n = n.reslice()
		n.doubt = sharedAtTimes
	}
	return n
}

// releaseAll gives back each value, and forgets what its field held,
// if that field is listed.
func (a *application) releaseAll(c call, given, fields []*node) {
	before := len(a.releases)
	for i, f := range slices.Backward(a.Releases) { // parts before their wholes
		if field := fields[i]; field != nil && a.load(field).backing() == given[i].backing() {
			a.forget(field)
		}
		to := f.Is
		if to.Conditional = to.Conditional && (a.hasGuessed(given[i]) || len(a.When) == 0); to.Conditional && !c.saysPut() {
			to.Doubt = hiddenFlag
		}
		if list, ok := strings.CutSuffix(f.Path, eachElement); ok {
			for _, v := range a.elements(a.resolve(list)) {
				a.release(v.content, to, c.owner())
			}
		} else if r := given[i].released(); !slices.Contains(a.releases[before:], r) {
			a.release(given[i], to, c.owner())
		}
	}
}

func (a *application) makeObjects() {
	if len(a.Objects) > 0 {
		a.objects = make(map[string]*node, len(a.Objects))
	}
	for _, f := range a.Objects {
		n := &node{origin: built}
		if f.Is.Taken {
			n = a.takeFrom(f.Is.Pool)
		}
		n.summary = f.Is.Func
		a.objects[f.Path] = n
	}
}

// isSealed reports whether c is a method whose effect on its receiver's dirtiness
// is judged by its name, in [machine.dirtyArgument].
func (m *machine) isSealed(c call) bool {
	return c.callee != nil && c.callee.Signature().Recv() != nil && c.callee.Pkg() != m.pass.Pkg && m.isOpaque(c.operands[0].Type())
}

func (a *application) read(s *Summary, c call) {
	var given []*node // by this outcome or another
	for _, o := range s.Outcomes {
		for _, f := range o.Releases {
			given = append(given, a.resolve(strings.TrimSuffix(f.Path, eachElement)).backing())
		}
	}
	if len(s.Reads) > 0 && !a.isSealed(c) {
		for _, path := range s.Reads {
			a.consume(a.resolve(path))
		}
	}
	a.passArguments(c, given)
touches:
	for _, path := range a.Touches {
		n := a.resolve(path)
		for _, g := range given {
			if g.released() != nil || n.backing() == g {
				continue touches
			}
		}
		a.touch(n)
	}
}

func (a *application) value(v value) *node {
	if v.Truth == zero {
		return a.zero
	}
	if v.Path == "" {
		return &node{empty: v.Empty, sizing: v.Sizing, state: state{truth: v.Truth}}
	}
	n := a.resolve(v.Path)
	if v.View && n != a.zero {
		n = n.reslice()
		n.empty, n.shifted, n.doubt = v.Empty, !v.Empty, v.Doubt
		if v.Grown {
			n.grownAt = len(a.history) + 1
		}
	} else if n == a.zero && (v.View || v.Sometimes || v.Maybe || v.Truth == nonzero || strings.Contains(v.Path, "/")) {
		return new(node) // an append to nil, say
	}
	if v.Truth == nonzero && !isInput(v.Path) {
		a.assume(n, nonzero)
	}
	return n
}

func (a *application) set(v, content *node, f fact[value]) {
	switch {
	case f.Is.Maybe && (f.Is.Moved || v.content == a.zero && !f.Is.Empty && v.recycled || v.content != nil && v.content.released() != nil && v.released() == nil):
		a.forget(v)
		return
	case (f.Is.Maybe || f.Is.Vague) && v.recycled && (f.Is.Empty || f.Is.Vague):
		return // it may be dropped, but need not be
	case f.Is.Maybe && v.recycled || f.Is.Maybe && content.foundIn(v):
		content = a.load(v).backing().reslice()
		content.shifted, content.grownAt = true, len(a.history)+1
	case f.Is.Vague || f.Is.Maybe && v.step != element && (f.Is.Empty || f.Is.Path != ""):
		a.forget(v)
		return
	case f.Is.Maybe && v.step != element:
		content = new(node)
	}
	a.store(v, content)
	s := a.edit(v)
	s.indirect, s.temporary = true, f.Is.Temporary || f.Is.Maybe || f.Is.Sometimes
}

// markWrapper recognises functions such as bufio.NewWriter and bytes.NewReader: a
// new object that was given an interface or a slice, and has kept it.
func (a *application) markWrapper(c call, results []*node) {
	if len(results) == 0 || results[0].origin != built {
		return
	}
	for _, f := range a.Sets {
		i, err := strconv.Atoi(f.Is.Path)
		if err == nil && i < len(c.operands) && strings.HasPrefix(f.Path, newRoot) {
			if t := c.operands[i].Type(); types.IsInterface(t) || pools.IsBytes(t) {
				results[0].wraps = slices.Concat(results[0].wraps, c.args[i].wraps, []*node{c.args[i].backing()})
			}
		}
	}
}
