package lifetime

import (
	"cmp"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Way is how memory escapes. The surer ones come first.
type Way int

const (
	Returned  Way = iota
	Stored        // in a field, an element or a variable that outlives the call
	Sent          // on a channel
	Spawned       // given to a goroutine
	Deferred      // used by a call that was deferred before it was made
	Panicked      // the value of a panic
	Reflected     // given to package reflect, or printed
	Unsafe        // converted to an unsafe.Pointer
	Passed        // to code that cannot be read
	Untracked     // the analysis gave up
)

// An Escape is one way in which memory may get out of sight.
type Escape struct {
	Way   Way
	Pos   token.Pos
	Name  string     // of the field, variable or function, if it has one
	Field *types.Var // that the memory is stored in, or nil

	// Through is the function that was called with the memory, if it escapes inside that call.
	Through    string
	ThroughPos token.Pos

	// Keeper is the Read or Write method that it escapes in, against the contract of package io.
	Keeper string
}

// Explain says how the memory escapes, in words that can follow "it". The function
// at writes a position.
func (e *Escape) Explain(at func(token.Pos) string) string {
	how := map[Way]string{
		Returned:  "is returned",
		Stored:    "is stored in " + cmp.Or(e.Name, "memory that outlives the call"),
		Sent:      "is sent on a channel",
		Spawned:   "is given to a goroutine",
		Deferred:  "is used by a call that was deferred earlier",
		Panicked:  "is the value of a panic",
		Reflected: "is passed to " + e.Name + ", which uses reflection",
		Unsafe:    "is used through package unsafe",
		Passed:    "is passed to " + e.Name + ", which may keep it",
		Untracked: "is used in a way that repool cannot follow",
	}[e.Way]
	if e.Pos.IsValid() {
		how += " (" + at(e.Pos) + ")"
	}
	switch {
	case e.Keeper != "":
		return "may reach " + e.Keeper + ", and there " + how
	case !e.ThroughPos.IsValid(): // a loop over a function is a call with no position
		return how
	case e.Way > Panicked: // the place deep inside would not help
		return "is passed to " + e.Through + " (" + at(e.ThroughPos) + "), which may keep it"
	}
	return "is passed to " + e.Through + " (" + at(e.ThroughPos) + "), and from there " + how
}

// escape notes e, which happens in the frame f, unless a better explanation is known.
func (t *tracker) escape(f *frame, pos token.Pos, e Escape) {
	t.escaped = true
	e.Pos = pos
	for ; f != nil && f != t.start; f = f.cameFrom() {
		if e.Keeper == "" && isStream(f.fn) && f.call != nil && f.call.IsInvoke() {
			e.Keeper = functionName(f.fn)
		}
		if t.start != nil && f.cameFrom() == t.start {
			e.Through, e.ThroughPos = functionName(f.fn), f.pos
		}
	}
	if old := t.Escape; old == nil || t.rank(&e) < t.rank(old) {
		t.Escape = &e
	}
}

func (t *tracker) rank(e *Escape) int {
	if t.boxOnly && e.Way == Reflected {
		return -1
	}
	return int(e.Way)
}

// functionName returns a name such as "bytes.Buffer.Write".
func functionName(f *ssa.Function) string {
	object, ok := f.Object().(*types.Func)
	if !ok || object.Pkg() == nil {
		return "a closure"
	}
	if receiver := object.Signature().Recv(); receiver != nil {
		return typeName(receiver.Type()) + "." + object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

func typeName(t types.Type) string {
	return strings.TrimPrefix(types.TypeString(t, (*types.Package).Name), "*")
}

func calleeName(call *ssa.CallCommon) string {
	if call.IsInvoke() {
		return typeName(call.Value.Type()) + "." + call.Method.Name()
	}
	return "a function value"
}
