package lifetime

import (
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// A frame stands for some calls of one function. There are four kinds:
//
//   - The start of a question is the one call that made the memory.
//   - A called frame has a caller. It is the calls that one instruction makes in that frame.
//   - A merged frame is the calls by which one tracker brings the memory into a function,
//     where a frame for each would be too many. Its caller is not known.
//   - A shared frame is every call of the function.
type frame struct {
	fn         *ssa.Function
	depth      int
	isSupposed bool // only unseen code can lead to it

	// Of a called frame. A merged frame has those of the first call that led to it.
	caller *frame
	call   *ssa.CallCommon
	instr  ssa.CallInstruction // nil if a contract says that the call is made
	pos    token.Pos

	merge *merge // of a merged frame
}

// A merge takes each of its calls to return each path that the function returns.
type merge struct {
	owner    *tracker
	first    *frame // that led to it
	calls    []at
	returned []*path
}

// cameFrom returns a frame that brought the memory to f, or nil.
func (f *frame) cameFrom() *frame {
	if f.merge != nil {
		return f.merge.first
	}
	return f.caller
}

// An at is a value in a frame.
type at struct {
	ssa.Value
	frame *frame
}

// A site is a call in a frame.
type site struct {
	*ssa.CallCommon
	frame *frame
	instr ssa.CallInstruction // nil if a contract says that the call is made
	pos   token.Pos
}

func siteOf(instr ssa.CallInstruction, f *frame) site {
	return site{instr.Common(), f, instr, instr.Pos()}
}

// result returns the value of the call. It has none if it is deferred or spawned.
func (c site) result() (at, bool) {
	call, ok := c.instr.(*ssa.Call)
	return at{call, c.frame}, ok
}

// maxFrames is the longest chain of called frames. The standard compressors need 12.
const maxFrames = 20

// A search is the state that the trackers and traces of one question share.
type search struct {
	*index
	steps int // so far

	frames   map[frameKey]*frame
	paths    map[path]*path
	cycles   []*path
	traced   map[at]*trace
	contents map[at]*tracker
	implied  map[ssa.Value]*ssa.CallCommon
}

type frameKey struct {
	caller *frame
	call   *ssa.CallCommon
	fn     *ssa.Function
}

func newSearch(x *index) *search {
	return &search{index: x, frames: map[frameKey]*frame{}, paths: map[path]*path{}, traced: map[at]*trace{}, contents: map[at]*tracker{},
		implied: map[ssa.Value]*ssa.CallCommon{}}
}

func (s *search) sharedFrame(fn *ssa.Function) *frame { return s.intern(frame{fn: fn}) }

// calledFrame returns the frame of fn when c calls it. It returns nil for a recursive
// call, or at the end of a long chain.
func (s *search) calledFrame(c site, fn *ssa.Function) *frame {
	for f := c.frame; f != nil; f = f.caller {
		if f.fn == fn || f.depth >= maxFrames {
			return nil
		}
	}
	return s.intern(frame{fn: fn, depth: c.frame.depth + 1, isSupposed: c.frame.isSupposed, caller: c.frame, call: c.CallCommon, instr: c.instr, pos: c.pos})
}

func (s *search) intern(f frame) *frame {
	key := frameKey{f.caller, f.call, f.fn}
	if s.frames[key] == nil {
		s.frames[key] = new(f)
	}
	return s.frames[key]
}
