package flow

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A Doubt is why a fault may not be real. It is empty if the fault is sure.
//
// Each is a pattern that was often wrong in real code, since the program knew
// something that the analysis cannot see.
type Doubt string

const (
	twoConditions Doubt = "this and the Put are under different conditions, which may exclude each other"
	hiddenFlag    Doubt = "the function that is called does so only under a condition"
	sharedAtTimes Doubt = "a function that is called returns the same memory only at times"
	mayBeReplaced Doubt = "the variable may have been given a new value since"
	mayBeNewArray Doubt = "the slice may have moved to a new array before the Put"
	mayBeDropped  Doubt = "the field is at times set to nil, so its memory may not be reused"
	pointerOnly   Doubt = "the pointer goes to another pool than it came from, which may keep only empty pointers"
	storedForNow  Doubt = "the reference may serve only while the call lasts"
	mayWait       Doubt = "a later call may wait for the goroutine"
	mayBlock      Doubt = "the goroutine may be blocked until this is done"
	insideError   Doubt = "the error may only name the value"
	besideFlag    Doubt = "the last result may tell the caller not to use it"
	closedOnce    Doubt = "Close may never be called twice"
)

// doubtAbout judges a fault that is done, at moment t, to the memory n that r gives back.
func (m *machine) doubtAbout(n *node, r *release, t moment) Doubt {
	if r.Framework != "" {
		return n.doubtOnWay()
	}
	ofValue, ofPut := n.doubtOnWay(), r.given.viewDoubt()
	if ofValue == ofPut {
		ofValue, ofPut = "", "" // both are by the same name, whatever that stands for
	}
	return cmp.Or(r.doubt, ofValue, ofPut, m.doubtConditions(n, r, t), m.doubtReload(n, r))
}

// doubtOnWay returns the first doubt that n is, or is a part of, what it seems to be.
func (n *node) doubtOnWay() Doubt {
	for ; n != nil; n = n.parent {
		if doubt := cmp.Or(n.doubt, n.putDoubt); doubt != "" {
			return doubt
		}
	}
	return ""
}

// doubtConditions doubts a fault that needs two assumptions to be true together.
// With one, some run of the function has the fault, or it has dead code.
func (m *machine) doubtConditions(n *node, r *release, t moment) Doubt {
	ofPut, ofFault := m.conditions(r.when), m.conditions(t)
	ofPut, ofFault = ownConditions(ofPut, ofFault), ownConditions(ofFault, ofPut)
	switch {
	case len(ofFault) > 0 && (len(ofPut) > 0 || r.to.Conditional):
		return twoConditions
	case r.to.SizeLimited && slices.ContainsFunc(ofFault, func(e *event) bool { return e.node.testsCapacity() }):
		return twoConditions
	case len(ofPut) == 0:
		return ""
	case m.since(0, merged, func(chosen *node) bool { return chosen.released() == r }) != nil:
		return twoConditions // the other one chose the value
	}
	for ; n != nil && r.Defer == nil; n = n.parent {
		if 0 < n.grownAt && n.grownAt <= ofPut[0].index+1 && n.backing() == r.value && !r.given.partOf(n) {
			return mayBeNewArray
		}
	}
	return ""
}

// doubtReload doubts memory that was read again from a variable which other code
// has had the chance to set.
func (m *machine) doubtReload(n *node, r *release) Doubt {
	reload := m.since(r.when.index, loaded, func(v *node) bool {
		return v.content != nil && n.partOf(v.content.backing()) && v.content.released() == r
	})
	if reload == nil {
		return ""
	}
	v, known := reload.node, 0
	for _, kind := range []eventKind{loaded, stored} {
		if e := m.between(0, r.when.index, kind, func(other *node) bool { return other == v }); e != nil {
			known = max(known, e.index)
		}
	}
	if m.between(known, reload.index, passed, v.isReachedFrom) != nil || m.between(known, reload.index, waited, nil) != nil {
		return mayBeReplaced
	}
	return ""
}

// isReachedFrom reports whether holder is, or leads to, what the variable v is in.
func (v *node) isReachedFrom(holder *node) bool {
	for up := v; up != nil; up = up.above() {
		if up == holder.backing() {
			return true
		}
	}
	return false
}

// doubtStore doubts a store whose holder was then used, changed again or left to
// another goroutine. That is how a function shows a value to its helpers, and nobody
// reads the variable later.
func (m *machine) doubtStore(v *node, store *event) Doubt {
	isSibling := func(other *node) bool {
		return other.step == element && other.parent == v.parent && other.storedAt != v.storedAt
	}
	isContainer := func(arg *node) bool { return arg.origin == local && arg.backing() == v.content.backing() }
	switch {
	case v.temporary,
		v.reread && v.parent != nil && v.step != element,
		m.since(store.index, passed, v.isReachedFrom) != nil,
		m.since(store.index, waited, nil) != nil,
		v.step == element && m.since(store.index, stored, isSibling) != nil,
		v.content.origin == local && m.since(0, passed, isContainer) != nil:
		return storedForNow
	}
	return ""
}

// doubtHandoff doubts a handoff if a later call was given something that was made
// here and handed over with it, such as a channel or a pipe.
func (m *machine) doubtHandoff(h handoff) Doubt {
	if h.act.isBody() {
		return ""
	}
	isShared := func(arg *node) bool {
		return (arg.origin == local || arg.origin == built) && arg.released() == nil &&
			slices.ContainsFunc(m.handoffs[m.settled:], func(other handoff) bool { return other.pos == h.pos && other.node.whole() == arg.whole() })
	}
	for e := range m.events(passed, h.when.index, len(m.history)) {
		if isShared(e.node) && canWait(e.of, maxNesting+1) {
			return mayWait
		}
	}
	return ""
}

// canWait reports whether a t may hold something to wait on.
func canWait(t types.Type, depth int) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync" {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Chan, *types.Signature:
		return true
	case *types.Interface:
		return !t.Empty()
	case *types.Pointer:
		return depth > 0 && canWait(t.Elem(), depth-1)
	case *types.Struct:
		return depth > 0 && slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return canWait(f.Type(), depth-1) })
	}
	return false
}

// saysPut reports whether the name of c's callee says that it gives a value back.
// Whoever calls it must then expect that it does, whatever it tests first.
func (c call) saysPut() bool {
	return c.callee == nil || pools.SaysPut(c.callee.Name()) // nil: such as the function that a Get returns
}
