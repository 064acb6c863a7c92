package flow

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A draft is the summary of the paths explored so far. Reads and writes are
// noted as they happen, since a path may reach a limit before it returns.
type draft struct {
	outcomes      []*outcome
	reads         []string
	writes        []string
	callbackKeeps bool // on some path, a callback may keep what it is given
	pools         []int
	reslices      bool
	handlerCalls  []fact[handlerCall]
	clobbers      []string
	callbackArgs  []callbackArg
}

func addListed(list []string, path string) []string {
	if path == "" || len(list) == maxListed || slices.Contains(list, path) {
		return list
	}
	return append(list, path)
}

func (d *draft) noteRead(path string) { d.reads = addListed(d.reads, path) }

func (m *machine) noteWrite(v *node) {
	if v.origin != input || v.step == element {
		return
	}
	if d := &m.draft; len(d.writes) < maxListed {
		d.writes = addListed(d.writes, v.name())
	} else if !slices.Contains(d.writes, v.name()) {
		d.clobbers = addListed(d.clobbers, v.whole().name())
	}
}

func (d *draft) add(o *outcome) {
	for _, other := range d.outcomes {
		if other.sameEffects(o) {
			other.merge(o)
			return
		}
	}
	if len(d.outcomes) < maxOutcomes {
		d.outcomes = append(d.outcomes, o)
	}
}

// finish returns the summary, or nil if no path was seen to return.
func (m *machine) finish() *Summary {
	var kept draft
	for _, o := range m.draft.outcomes {
		if o.guarded && !m.draft.isEvident(o) {
			o.Releases = nil
		}
	}
	for _, o := range m.draft.outcomes {
		kept.add(o)
	}
	if len(kept.outcomes) == 0 {
		return nil
	}
	s := &Summary{Reads: m.draft.reads, Clobbers: m.draft.clobbers, Captures: len(m.fn.FreeVars), handlerCalls: m.draft.handlerCalls}
	s.Pools, s.Reslices = m.draft.pools, m.draft.reslices
	for i, param := range m.fn.Params {
		if source.IsKind[*types.Pointer](param.Type()) && !slices.ContainsFunc(*param.Referrers(), func(ref ssa.Instruction) bool { return !onlyCompares(ref, param) }) {
			s.Compared = append(s.Compared, i)
		}
	}
	if !m.draft.callbackKeeps {
		s.CallbackArgs = m.draft.callbackArgs
	}
	for _, o := range kept.outcomes {
		for _, path := range m.draft.writes {
			if _, ok := lookup(o.Sets, path); !ok && (len(kept.outcomes) == 1 || len(o.Releases) == 0 && len(o.When) == 0) {
				o.Sets = append(o.Sets, fact[value]{path, value{Maybe: true, Vague: true}})
			}
		}
		if len(kept.outcomes) == 1 && len(o.Releases) == 0 {
			o.When = nil
		}
		if reportsSuccess(m.fn.Signature) {
			// Whether an argument was kept may depend on the result.
			o.Sets = slices.DeleteFunc(o.Sets, func(f fact[value]) bool { return f.Is.Maybe && strings.Contains(f.Path, element) })
		}
		o.Sets = sortFacts(o.Sets)
		s.Outcomes = append(s.Outcomes, *o)
	}
	return s
}

func reportsSuccess(sig *types.Signature) bool {
	for result := range sig.Results().Variables() {
		if t := result.Type(); isError(t) || pools.IsBool(t) {
			return true
		}
	}
	return false
}

// isEvident reports whether a caller can tell from the results that o, and no
// outcome that gives nothing back, has happened.
func (d *draft) isEvident(o *outcome) bool {
	return !slices.ContainsFunc(d.outcomes, func(other *outcome) bool {
		return len(other.Releases) == 0 && !slices.ContainsFunc(o.Sets, func(f fact[value]) bool {
			v, _ := lookup(other.Sets, f.Path)
			return strings.HasPrefix(f.Path, resultRoot) && v.Truth != undecided && v.Truth == f.Is.Truth.opposite()
		})
	})
}

// onlyCompares reports whether instr needs no more of the pointer p than its address.
func onlyCompares(instr ssa.Instruction, p ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		return true
	case *ssa.Lookup:
		return instr.Index == p
	case *ssa.Call:
		return pools.Builtin(&instr.Call) == "delete"
	}
	return false
}

// notePooled notes the parameters that go to a pool as value, or inside it.
func (m *machine) notePooled(value *node) {
	note := func(held *node) {
		n := held.backing()
		if i, err := strconv.Atoi(n.step); err == nil && n.origin == input && !slices.Contains(m.draft.pools, i) {
			m.draft.pools = append(m.draft.pools, i)
		}
		m.draft.reslices = m.draft.reslices || held != n && !held.empty
	}
	note(value)
	for v := range m.inside(value) {
		if v.storedAt.IsValid() {
			note(v.content)
		}
	}
}
