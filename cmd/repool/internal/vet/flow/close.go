package flow

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// checkClose looks, at the end of a Close method, for a Put that a second call
// would repeat. Streams are often closed twice: once by a defer, and net/http
// closes the bodies that it is given.
func (m *machine) checkClose() {
	recv := m.fn.Signature.Recv()
	if recv == nil || m.fn.Name() != "Close" || m.fn.Signature.Params().Len() > 0 {
		return
	}
	self := m.values[m.fn.Params[0]]
	if self.released() != nil || self.offered || m.hasChangedWhatItRead() {
		return
	}
	for _, r := range m.releases {
		field := r.value.whole().source
		if field == nil || field.root() != self || r.guarded || r.to.Calls > 0 && !r.to.Dangles || !field.isAsFound() {
			continue
		}
		if r.Owner != nil && r.Owner.Name() == "Close" {
			continue // that one has the finding
		}
		doubt := cmp.Or(r.doubt, r.given.viewDoubt())
		if doubt == "" && !m.isPublicStream(recv.Type()) {
			doubt = closedOnce
		}
		m.Faults = append(m.Faults, Fault{Act: ClosedAgain, Pos: r.Pos, Put: r.Put, Doubt: doubt})
	}
}

// hasChangedWhatItRead reports whether the path has set a variable that it had
// tested or followed, such as a flag that says "closed". A second call then takes another path.
func (m *machine) hasChangedWhatItRead() bool {
	wasTested := func(v *node) bool {
		return m.since(0, branched, func(cond *node) bool { return cond.dependsOn(v) }) != nil
	}
	return slices.ContainsFunc(m.stores, wasTested) || slices.ContainsFunc(slices.Concat(m.assumed, m.entered), (*node).isCutOff)
}

// dependsOn reports whether n was computed from what the variable v held.
func (n *node) dependsOn(v *node) bool {
	return n != nil && (n.source == v || n.negates.dependsOn(v) || n.of.x.dependsOn(v) || n.of.y.dependsOn(v))
}

// isAsFound reports whether v, and each variable on the way to it, is unchanged.
func (v *node) isAsFound() bool {
	for ; v != nil; v = v.whole().source {
		if v.storedAt.IsValid() || v.content == nil || v.content.vague || v.whole().put != nil {
			return false
		}
	}
	return true
}

// isPublicStream reports whether t is a stream that other code may close: it is
// exported, or is passed on as an interface that has Close.
func (m *machine) isPublicStream(t types.Type) bool {
	named, ok := types.Unalias(source.Deref(t)).(*types.Named)
	if !ok || !isStream(t) || named.Obj().Exported() {
		return ok && isStream(t)
	}
	for box := range pools.Instrs[*ssa.MakeInterface](m.inv.Funcs...) {
		if types.Identical(source.Deref(box.X.Type()), named) && isStream(box.Type()) {
			return true
		}
	}
	return false
}

// isStream reports whether t is an io.Closer that also reads or writes.
func isStream(t types.Type) bool {
	has := func(name string, results int) bool {
		obj, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
		method, ok := obj.(*types.Func)
		return ok && method.Signature().Results().Len() == results
	}
	return has("Close", 1) && (has("Read", 2) || has("Write", 2))
}
