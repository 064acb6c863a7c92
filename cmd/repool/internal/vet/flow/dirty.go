package flow

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A StaleRead is a use of what an earlier owner left in a pooled value.
type StaleRead struct {
	Pool     string
	Get, Pos token.Pos
	Path     Path
}

// A PutState is the condition in which one path gives a value back.
type PutState struct {
	Pool         string
	Put          token.Pos
	Clean, Dirty []Path
	Trimmed      bool // a part was emptied: for a type known only by its methods, a reset
}

// A Path leads from a pooled value to a part of it.
type Path string

// Covers reports whether q is p or a part of it.
func (p Path) Covers(q Path) bool { return strings.HasPrefix(string(q)+"/", string(p)+"/") }

// Field returns the path as a selector, such as "head.tags", or "".
func (p Path) Field() string {
	var names []string
	for step := range strings.SplitSeq(string(p), "/") {
		if step != "" && step != deref && step != element {
			names = append(names, step)
		}
	}
	return strings.Join(names, ".")
}

func pathOf(steps string) Path { return Path(withoutMarks.Replace(steps)) }

var withoutMarks = strings.NewReplacer(recycledMark, "", droppableMark, "")

// dirtiness says what a buffer, map or struct holds as a whole.
type dirtiness uint8

const (
	inherited dirtiness = iota // whatever it held before
	clean
	unsure
	added // something new, beside whatever it held before
	dirty // something new, since it was clean
)

func (m *machine) setDirtiness(n *node, w dirtiness) {
	if n = n.backing(); n.dirtiness == w || n.whole() == m.zero || n.constant != nil {
		return
	}
	if n.origin == input && n.dirtiness == inherited {
		m.changed = append(m.changed, n)
	}
	if w == clean {
		m.trim(n)
		for v := range m.inside(n) {
			m.edit(v).dirtiness = min(v.dirtiness, clean)
		}
	}
	m.activate(n).dirtiness = w
}

// trim notes that the part n of a value was emptied.
func (m *machine) trim(n *node) {
	for ; n != nil && n.origin != global && n != m.zero; n = n.above() {
		if !n.trimmed {
			m.edit(n).trimmed = true
		}
	}
}

// markDirty notes that something is added to n.
func (m *machine) markDirty(n *node) {
	n = n.backing()
	if n.trimmed {
		m.edit(n).trimmed = false
		m.setDirtiness(n, dirty)
	} else if n.dirtiness == inherited || n.dirtiness == added {
		m.setDirtiness(n, added)
	} else {
		m.setDirtiness(n, dirty)
	}
}

// consume notes that what n holds has an effect on the program.
func (m *machine) consume(n *node) {
	if n.origin != input && n.origin != taken || n.empty {
		return
	}
	for up := n; up != nil; up = up.above() {
		if up.dirtiness != inherited && up.dirtiness != added || up.vague || up.step == view || up.step == element {
			return
		}
	}
	root := n.root()
	path, ok := n.pathFrom(root)
	switch {
	case !ok || m.truth(root) == zero:
	case root.origin == input:
		m.draft.noteRead(root.step + path)
	case root.take.pool != "":
		m.StaleReads = append(m.StaleReads, StaleRead{root.take.pool, root.take.pos, m.pos, pathOf(path)})
	}
}

// dirtyArgument judges a call by its name where the code behind it says too
// little: for another package's type that has a Reset, and for reflection.
func (m *machine) dirtyArgument(c call, i int) {
	arg := c.args[i]
	if arg.origin != input && arg.origin != taken {
		return
	}
	operand := pools.Unboxed(c.operands[i])
	receiver := i == 0 && c.callee != nil && c.callee.Signature().Recv() != nil
	switch {
	case !receiver && operand == c.operands[i] && !types.IsInterface(operand.Type()):
		// The callee's summary describes it.
	case !m.isOpaque(operand.Type()):
		if t, ok := c.operands[i].Type().Underlying().(*types.Interface); ok && t.Empty() {
			m.reflect(c, arg, operand.Type())
		}
	case receiver && c.isMethod("Reset", "Truncate", "Init"):
		m.setDirtiness(arg, clean)
	case receiver && c.isMethod("Cap", "Grow", "Size", "Available", "Len", "Stop", "Close", "Flush"):
	default:
		if !arg.trimmed {
			m.consume(arg)
		}
		m.markDirty(arg)
	}
}

// isOpaque reports whether t has a Reset method, and is an interface or is
// declared in another package.
func (m *machine) isOpaque(t types.Type) bool {
	named, ok := types.Unalias(source.Deref(t)).(*types.Named)
	return (ok && named.Obj().Pkg() != m.pass.Pkg || types.IsInterface(t)) && pools.ResetMethod(t) != nil
}

// reflect stands for an encoder, which shows every exported field, or a
// decoder, which sets some and leaves the others.
func (m *machine) reflect(c call, arg *node, t types.Type) {
	if c.callee == nil {
		return
	}
	name := c.callee.Name()
	decodes := strings.HasPrefix(name, "Unmarshal") || name == "Decode"
	if !decodes && !strings.HasPrefix(name, "Marshal") && name != "Encode" {
		return
	}
	if source.IsKind[*types.Map](t) {
		m.consume(arg)
	}
	if s, ok := source.Deref(t).Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			if v := m.field(arg, f); f.Exported() && !source.IsKind[*types.Struct](f.Type()) {
				m.consume(m.load(v))
				if decodes {
					m.store(v, new(node))
				}
			}
		}
	}
	if decodes {
		m.markDirty(arg)
	}
}

func (m *machine) notePutState(value *node, to destination) {
	if to.Pool == "" {
		return
	}
	h := PutState{Pool: to.Pool, Put: m.pos, Trimmed: value.trimmed}
	switch {
	case to.Dirties:
		h.Dirty = []Path{""}
	case to.Resets:
		h.Clean = []Path{""}
	default:
		m.survey(&h, value, "", maxNesting)
	}
	m.PutStates = append(m.PutStates, h)
}

// survey divides the parts of n, found at path, into clean and dirty.
func (m *machine) survey(h *PutState, n *node, path string, depth int) {
	if n.empty {
		h.Clean = append(h.Clean, pathOf(path))
		return
	}
	if n.step == view && n.shifted {
		h.Dirty = append(h.Dirty, pathOf(path))
	}
	for v := range m.inside(n) {
		steps, ok := v.pathFrom(n.backing())
		if !ok || v.step == element {
			continue
		}
		switch {
		case v.dirtiness >= added && !v.trimmed:
			h.Dirty = append(h.Dirty, pathOf(path+steps))
		case v.dirtiness != inherited:
			h.Clean = append(h.Clean, pathOf(path+steps))
		}
		steps = path + steps + "/" + deref
		switch c := v.content; {
		case c == nil:
		case c.vague || m.truth(c) == zero || v.storedAt.IsValid() && (c.empty || c.origin == global || c.origin == local && c.dirtiness < added && c.step != view):
			h.Clean = append(h.Clean, pathOf(steps))
		case v.storedAt.IsValid():
			h.Dirty = append(h.Dirty, pathOf(steps))
		case depth > 0:
			m.survey(h, c, steps, depth-1)
		}
	}
}
