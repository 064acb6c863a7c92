package check

import (
	"go/ast"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
)

func useAfterPut(c *checker) {
	for _, f := range c.faults(flow.Used) {
		cure := "move the Put after the last use, or copy what is needed before it"
		if f.Put.Defer != nil {
			cure = "deferred calls run last first, so defer the Put before whatever needs the value"
		}
		d := c.report(c.start(f.Pos), "this uses memory that %s has given back, so another goroutine may own it now; %s", c.describe(f.Put), cure)
		d.doubt = f.Doubt
		c.relatePut(d, f.Put.Pos)
		if stmt, ok := c.statementOf(f.Put.Pos); ok && c.canDefer(stmt, f) {
			c.suggest(d, "Defer the Put", f.Put.Pos, func(e source.Editor) { e.Insert(stmt.Node().Pos(), "defer ") })
		}
	}
}

// canDefer reports whether deferring the Put at stmt is sure to be the cure:
// it does nothing else, it runs once, after the use, and the memory does not outlive the function.
func (c *checker) canDefer(stmt source.Node, f flow.Fault) bool {
	fn, _ := stmt.Function()
	if f.Put.Defer != nil || f.Pos < stmt.Node().End() || f.Pos > fn.Node().End() || !c.putsArguments(c.instructionAt(f.Put.Pos)) {
		return false
	}
	for loop := range stmt.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if fn.Contains(loop) {
			return false
		}
	}
	return !slices.ContainsFunc(c.flow.Faults, func(other flow.Fault) bool {
		return other.Put.Pos == f.Put.Pos && other.Act != flow.Used
	})
}
