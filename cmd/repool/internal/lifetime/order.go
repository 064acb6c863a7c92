package lifetime

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A moment is when something happens, as seen from the start frame.
type moment struct {
	run    *tracker
	during ssa.Instruction // of the start frame; nil if it may be at any time
	nested bool            // it is inside that call, and so may happen many times in it
}

// A touch reads or writes a part of the memory.
type touch struct {
	moment
	cell types.Type // of that part, or nil if it is not known
}

func (t *tracker) momentOf(instr ssa.Instruction, f *frame) moment {
	m := moment{run: t, nested: f != t.start || instr == nil}
	for ; f != t.start && f.caller != nil; f = f.caller {
		instr = f.instr
	}
	if f == t.start {
		m.during = instr
	}
	return m
}

func (t *tracker) touch(instr ssa.Instruction, f *frame, cell types.Type) {
	if t.deep {
		t.touches = append(t.touches, touch{t.momentOf(instr, f), cell})
	}
}

// MayFollow reports whether u may come after an earlier use of the same value. A use
// follows itself if it is in a loop.
func (u Use) MayFollow(earlier Use) bool { return u.run == earlier.run && u.mayFollow(earlier.moment) }

// IsDeferred reports whether u is made by a call that the outermost function defers.
func (u Use) IsDeferred() bool {
	_, ok := u.during.(*ssa.Defer)
	return ok
}

func (m moment) mayFollow(earlier moment) bool {
	_, isDeferred := m.during.(*ssa.Defer)
	_, wasDeferred := earlier.during.(*ssa.Defer)
	switch {
	case m.during == nil || earlier.during == nil || m.during == earlier.during && m.nested:
		return true
	case isDeferred || wasDeferred:
		return isDeferred
	}
	return reaches(earlier.during, m.during, m.run.first())
}

// dominates reports whether a has always run when b runs.
func dominates(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return slices.Index(a.Block().Instrs, a) <= slices.Index(b.Block().Instrs, b)
	}
	return a.Block().Dominates(b.Block())
}

// reaches reports whether b can run after a, with no run of barrier between them.
func reaches(a, b, barrier ssa.Instruction) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var search func(block *ssa.BasicBlock, from int) bool
	search = func(block *ssa.BasicBlock, from int) bool {
		for _, instr := range block.Instrs[from:] {
			if instr == b || instr == barrier {
				return instr == b
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			isNew := !seen[next]
			seen[next] = true
			return isNew && search(next, 0)
		})
	}
	return search(a.Block(), slices.Index(a.Block().Instrs, a)+1)
}

// first returns the instruction of the start frame that makes the memory. It is nil for a parameter.
func (t *tracker) first() ssa.Instruction {
	if t.chain != nil {
		return t.chain[0]
	}
	origin, _ := t.origin.Value.(ssa.Instruction)
	return origin
}

func (t *tracker) followsOrigin(instr ssa.Instruction) bool {
	return t.first() == nil || dominates(t.first(), instr)
}

// Repeats reports whether one call of the outermost function may run the instruction that
// leads to the memory several times.
func (f Fate) Repeats() bool {
	return slices.ContainsFunc(f.runs, func(t *tracker) bool { return isRepeated(t.first()) })
}

// RepeatsInside is Repeats for the functions that the outermost calls on the way to the memory.
func (f Fate) RepeatsInside() bool {
	return slices.ContainsFunc(f.runs, func(t *tracker) bool {
		return t.chain != nil && (isRepeated(t.origin.Value.(ssa.Instruction)) || slices.ContainsFunc(t.chain[1:], isRepeated))
	})
}

func isRepeated(instr ssa.Instruction) bool {
	return reaches(instr, instr, nil) || instr.Parent().Synthetic == "range-over-func yield"
}
