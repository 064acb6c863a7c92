package escape

import (
	"cmp"
	"go/token"
)

// Explain says how the memory escapes, in words that can follow "it". The function
// at writes a position.
func (e *Escape) Explain(at func(token.Pos) string) string {
	how := map[Way]string{
		Returned:  "is returned",
		Stored:    "is stored in " + cmp.Or(e.Name, "memory that outlives the call"),
		Sent:      "is sent on a channel",
		Spawned:   "is given to a goroutine",
		Kept:      "may reach " + e.Name + ", which keeps its argument",
		Deferred:  "is used by a call that was deferred earlier",
		Panicked:  "is the value of a panic",
		Unsafe:    "is used through package unsafe",
		Passed:    "is passed to " + e.Name + ", which may keep it",
		Untracked: "is used in a way that repool cannot follow",
	}[e.Way]
	if e.Pos.IsValid() {
		how += " (" + at(e.Pos) + ")"
	}
	switch {
	case !e.ThroughPos.IsValid() || e.Way == Kept: // a loop over a function is a call with no position
		return how
	case e.Way > Kept: // the place deep inside would not help
		return "is passed to " + e.Through + " (" + at(e.ThroughPos) + "), which may keep it"
	}
	return "is passed to " + e.Through + " (" + at(e.ThroughPos) + "), and from there " + how
}
