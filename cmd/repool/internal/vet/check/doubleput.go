package check

import (
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
)

func doublePut(c *checker) {
	const harm = "so two users may get it at once"
	for _, f := range c.faults(flow.PutAgain, flow.ClosedAgain) {
		// Of a deferred Put and a plain one, the plain one is reported.
		stray, other := f.Again, f.Put
		if c.isDeferStatement(stray) && !c.isDeferStatement(other) {
			stray, other = other, stray
		}
		pos := c.start(stray.Pos)
		switch {
		case c.findings[pos] != nil:
		case f.Act == flow.ClosedAgain:
			c.report(c.start(f.Pos), "%s runs again for the same value if Close is called twice, %s; set the field to nil after the Put, and test it before", c.quote(f.Pos), harm).doubt = f.Doubt
		case stray.Pos == other.Pos:
			c.report(pos, "%s can run twice for one value, %s; take a value for each Put, or put it once after the loop", c.quote(stray.Pos), harm).doubt = f.Doubt
		default:
			d := c.report(pos, "%s gives back a value that %s also gives back, %s; keep one Put on each path", c.quote(stray.Pos), c.describe(other), harm)
			d.doubt = f.Doubt
			c.relatePut(d, other.Pos)
			if stmt, ok := c.statementOf(stray.Pos); ok && c.isRedundant(stray, other) {
				c.suggest(d, "Leave it to the deferred Put", stray.Pos, func(e source.Editor) { e.RemoveStatement(stmt.Node()) })
			}
		}
	}
}

func (c *checker) isDeferStatement(put flow.Put) bool {
	return put.Defer != nil && put.Defer.Call.Pos() == put.Pos
}

// isRedundant reports whether stray does nothing but Put, and the same call is deferred on
// every path to it.
func (c *checker) isRedundant(stray, deferred flow.Put) bool {
	call := c.instructionAt(stray.Pos)
	return c.isDeferStatement(deferred) && c.onlyPuts(call) && isSameCall(call.Common(), deferred.Defer.Common()) && precedes(deferred.Defer, call)
}
