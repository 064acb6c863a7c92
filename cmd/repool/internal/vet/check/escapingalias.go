package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

var escapes = map[flow.Act]struct{ how, cure string }{
	flow.Returned:  {"returned", "return a copy, or leave the Put to the caller"},
	flow.Stored:    {"stored where it outlives the call", "store a copy, or clear the reference before the Put"},
	flow.Sent:      {"sent on a channel", "send a copy, or leave the Put to the receiver"},
	flow.Spawned:   {"given to a goroutine", "wait for the goroutine, give it a copy, or leave the Put to it"},
	flow.Requested: {"the body of a request, which the transport may still read after an error, or until the response is closed", "send a copy, or put it when the transport closes the body"},
}

func escapingAlias(c *checker) {
	for _, f := range c.faults(flow.Returned, flow.Stored, flow.Sent, flow.Spawned, flow.Requested) {
		if f.Act == flow.Spawned && slices.ContainsFunc(c.flow.Faults, func(g flow.Fault) bool { return g.Act == flow.PutAgain && g.Again == f.Put }) {
			continue // the goroutine puts it too: a double-put
		}
		escape := escapes[f.Act]
		if f.Put.Framework != "" {
			c.report(c.start(f.Pos), "the handler's context, or memory from it, is %s, but %s reuses it when the handler returns; copy what is needed first", escape.how, f.Put.Framework).doubt = f.Doubt
			continue
		}
		d := c.report(c.start(f.Pos), "pooled memory is %s, but %s gives it back, so the next user may overwrite it; %s", escape.how, c.describe(f.Put), escape.cure)
		d.doubt = f.Doubt
		c.relatePut(d, f.Put.Pos)
		// A copy made after the Put would be too late.
		if f.Put.Defer != nil || f.Act != flow.Returned && f.Pos < f.Put.Pos {
			c.suggestClone(d, c.escapingExpr(f))
		}
	}
}

// escapingExpr returns the expression that f lets out, or nil.
func (c *checker) escapingExpr(f flow.Fault) ast.Expr {
	stmt, _, _ := enclosing[ast.Stmt](c, f.Pos)
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		if f.Act == flow.Returned && f.Result < len(stmt.Results) {
			return stmt.Results[f.Result]
		}
	case *ast.SendStmt:
		return stmt.Value
	case *ast.AssignStmt:
		if _, _, byCall := c.callAt(f.Pos); !byCall && stmt.Tok == token.ASSIGN && len(stmt.Lhs) == 1 {
			return stmt.Rhs[0]
		}
	}
	return nil
}

// suggestClone offers to copy expr, if one shallow copy makes it independent.
func (c *checker) suggestClone(d *finding, expr ast.Expr) {
	if expr == nil {
		return
	}
	t := c.TypesInfo.TypeOf(expr)
	slice, ok := t.Underlying().(*types.Slice)
	if !ok || !pools.Is[*types.Basic](slice.Elem()) {
		return
	}
	pkg, since := "slices", "go1.21"
	if types.Identical(t, types.NewSlice(types.Typ[types.Byte])) {
		pkg, since = "bytes", "go1.20"
	}
	if c.fileAt(expr.Pos()).HasGo(since) {
		c.suggest(d, "Copy it", expr.Pos(), func(e source.Editor) {
			e.Insert(expr.Pos(), e.Import(expr.Pos(), pkg)+"Clone(")
			e.Insert(expr.End(), ")")
		})
	}
}
