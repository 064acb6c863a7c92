package flow

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A describer writes down the state in which one path returns.
type describer struct {
	*machine
	outcome
	names map[*node]string // of the objects described so far
}

func (m *machine) recordOutcome(results []*node) {
	d := describer{machine: m, names: map[*node]string{}}
	d.describeSets(results)
	d.describeInputs()
	d.describeReleases()
	d.describeHandoffs(results)
	m.recordCallbackArgs()
	m.recordHandlerCalls()
	o := &d.outcome
	o.When, o.Objects, o.Sets = sortFacts(o.When), sortFacts(o.Objects), sortFacts(o.Sets)
	o.Dirtiness, o.Releases, o.Hands = sortFacts(o.Dirtiness), sortFacts(o.Releases), sortFacts(o.Hands)
	m.draft.add(o)
}

func (d *describer) describeSets(results []*node) {
	for i, result := range results {
		d.describeSet(resultRoot+strconv.Itoa(i), result, maxNesting)
	}
	d.stepsLeft -= len(d.stores)
	for _, v := range d.stores {
		path := v.name()
		if path == "" || !v.storedAt.IsValid() || len(d.Sets) > 2*maxListed || v.whole().isCutOff() && v.whole().source.content.vague {
			continue
		}
		// Elements and globals are many. They matter if they keep an argument.
		if (v.origin == global || strings.Contains(path, element)) && !d.leadsToInput(v.content) {
			continue
		}
		d.describeSet(path, v.content, maxNesting)
		set := &d.Sets[len(d.Sets)-1].Is
		set.Moved = slices.ContainsFunc(results, func(result *node) bool { return result.foundIn(v) }) && !v.content.foundIn(v)
		set.Temporary = set.Path != "" && d.doubtStore(v, d.lastStore(v)) != ""
	}
}

func (d *describer) leadsToInput(n *node) bool {
	for held := range d.reach(n) {
		if held.origin == input && d.isReference(held.root()) {
			return true
		}
	}
	return false
}

// isReference reports whether the input at root can refer to pooled memory.
// A string can, if it was made with package unsafe.
func (m *machine) isReference(root *node) bool {
	t := m.inputType(root)
	return sharesMemory(t) || types.Identical(t.Underlying(), types.Typ[types.String])
}

func (m *machine) inputType(root *node) types.Type {
	i, _ := strconv.Atoi(root.step)
	if i < len(m.fn.Params) {
		return m.fn.Params[i].Type()
	}
	return m.fn.FreeVars[i-len(m.fn.Params)].Type()
}

func (d *describer) describeSet(path string, n *node, depth int) {
	v := value{View: n.step == view, Empty: n.empty, Sizing: n.sizing, Truth: d.truth(n), Vague: n.vague}
	switch root := n.root(); {
	case v.Truth == zero:
		v.Empty = true
	case n.released() != nil && !outlives(path):
		// Reported here, and not again in every caller.
	case n.origin == input:
		v.Path, v.Grown, v.Doubt, v.Flagged = n.name(), n.grownAt > 0, n.doubtOnWay(), d.flagged
		if n.whole().vague {
			v.Doubt = mayBeReplaced
		}
		v.Cast = n == root && types.IsInterface(d.inputType(root)) && strings.HasPrefix(path, resultRoot)
	case n.origin == taken || n.origin == local || n.origin == built:
		steps, ok := n.pathFrom(root)
		if ok && (depth > 0 || d.names[root] != "") {
			v.Path = d.describeObject(root, path, depth) + steps
		}
	}
	d.Sets = append(d.Sets, fact[value]{path, v})
}

// describeObject names an object after the place where it is first found, so
// that different paths tend to agree.
func (d *describer) describeObject(root *node, place string, depth int) string {
	if name := d.names[root]; name != "" {
		return name
	}
	name := newRoot + strings.ReplaceAll(place, "/", "|")
	d.names[root] = name
	var obj object
	if root.take != nil && root.put == nil {
		obj.Taken, obj.Kept, obj.Pool = true, d.isKept(root), root.take.pool
	}
	if obj.Func = root.summary; root.closure != nil {
		obj.Func = d.summarize(root.closure)
	}
	if obj.Func != nil && !obj.Func.Gives() {
		obj.Func = nil
	}
	d.Objects = append(d.Objects, fact[object]{name, obj})
	d.describeParts(root, root, name, depth)
	return name
}

func (d *describer) isKept(n *node) bool {
	for _, v := range d.stores {
		for held := range d.reach(v.content) {
			if held.backing() == n {
				return true
			}
		}
	}
	return false
}

func (d *describer) describeParts(n, root *node, name string, depth int) {
	// Beside pooled memory, a flag may say whether to give it back.
	flagsMatter := d.mayBePooled(n)
	for v := range d.inside(n) {
		steps, ok := v.pathFrom(root)
		if !ok || len(d.Sets) > 3*maxListed {
			continue
		}
		if root.take != nil && v.dirtiness != inherited {
			d.Dirtiness = append(d.Dirtiness, fact[dirtiness]{name + steps, v.dirtiness})
		}
		switch c := v.content; {
		case c == nil:
		case root.take != nil && c.vague:
			d.Sets = append(d.Sets, fact[value]{name + steps, value{Vague: true}})
		case v.storedAt.IsValid():
			if root.take != nil || flagsMatter && (d.mayBePooled(c) || c.origin == input || c.known().constant != nil || d.truth(c) == zero) {
				d.describeSet(name+steps, c, depth-1)
			}
		case root.take != nil && depth > 0:
			d.describeParts(c, root, name, depth-1)
		}
	}
}

func (d *describer) describeInputs() {
	d.stepsLeft -= len(d.assumed) + len(d.changed)
	for _, n := range d.assumed[:min(len(d.assumed), maxListed)] {
		if path := n.name(); path != "" && !strings.Contains(path, element) {
			d.When = append(d.When, fact[truth]{path, n.truth})
		}
	}
	for _, n := range d.entered {
		if path := n.name(); !strings.Contains(path, element) {
			d.Touches = addListed(d.Touches, path)
		}
	}
	for _, n := range d.changed[:min(len(d.changed), maxListed)] {
		if path := n.name(); path != "" && !strings.Contains(path, element) {
			d.Dirtiness = append(d.Dirtiness, fact[dirtiness]{path, n.dirtiness})
		}
	}
}

func (d *describer) describeReleases() {
	d.stepsLeft -= len(d.releases)
	for _, r := range d.releases {
		given, to := []*node{r.value}, r.to
		if r.value.origin != input {
			given, to = r.owned, destination{} // as in Put(&b), with b a parameter
		}
		for _, n := range given {
			path := n.name()
			if d.fn.Signature.Variadic() && path == strconv.Itoa(len(d.fn.Params)-1)+eachElement {
				d.Releases = append(d.Releases, fact[destination]{path, destination{Dangles: true, Doubt: cmp.Or(r.doubt, r.given.viewDoubt())}})
				d.guarded = d.guarded || r.guarded
				continue
			}
			if !isInput(path) || strings.Contains(path, element) || n.whole().vague {
				continue
			}
			if field := n.whole().source; field != nil {
				if to.Calls >= maxCallsToField || field.whole().source != nil {
					continue // too many calls deep to blame the caller
				}
				to = destination{Calls: to.Calls + 1, Dangles: field.content == n.whole()}
			}
			to.Conditional, to.SizeLimited, to.Doubt = r.to.Conditional, r.to.SizeLimited, cmp.Or(r.doubt, r.given.viewDoubt(), n.putDoubt)
			for _, e := range d.conditions(r.when) {
				to.SizeLimited = to.SizeLimited || e.node.sizing
				to.Conditional = to.Conditional || !e.node.sizing && e.node.origin == input && !n.isReachedFrom(e.node)
			}
			d.Releases = append(d.Releases, fact[destination]{path, to})
			d.guarded = d.guarded || r.guarded
		}
	}
}

func (d *describer) describeHandoffs(results []*node) {
	d.Waits = d.waited
	d.stepsLeft -= len(d.handoffs)
	for _, h := range d.handoffs[d.settled:] {
		n := h.node.backing()
		path := n.name()
		if h.response != nil && (!h.refused || slices.ContainsFunc(results, h.isAnswer)) {
			continue // the body has been read, or the caller can tell whether it has
		}
		if n.origin != input || path == "" || !d.isReference(n.root()) || source.IsKind[*types.Chan](d.inputType(n.root())) {
			continue
		}
		// Of what lies beyond an input, only these are surely used by the other goroutine.
		if n.above() != nil && !strings.HasSuffix(path, methodMark) && (!h.act.isBody() || strings.Contains(path, element)) {
			continue
		}
		// A method that starts a goroutine on its receiver is trusted to stop it.
		if h.act != Spawned || path != "0" || d.fn.Signature.Recv() == nil {
			d.Hands = append(d.Hands, fact[handing]{path, handing{h.act, cmp.Or(h.doubt, d.doubtHandoff(h))}})
		}
	}
}
