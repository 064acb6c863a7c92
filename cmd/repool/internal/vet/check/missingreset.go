package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

func missingReset(c *checker) {
	defer c.findUnresetAtomics()
	defer c.findUnresetStores()
	if len(c.flow.StaleReads) == 0 {
		return
	}
	puts := map[string][]flow.PutState{}
	for _, h := range c.flow.PutStates {
		puts[h.Pool] = append(puts[h.Pool], h)
	}
	type part struct {
		pool string
		path flow.Path
	}
	culprits := map[part]token.Pos{}
	changed, preset := c.changedFields(), c.presetFields()
	reported := map[token.Pos]bool{}
	for _, read := range c.flow.StaleReads {
		put, known := culprits[part{read.Pool, read.Path}]
		if !known {
			put = dirtyPut(puts[read.Pool], read.Path, changed)
			culprits[part{read.Pool, read.Path}] = put
		}
		if !put.IsValid() || reported[read.Get] || preset[read.Path.Field()] {
			continue
		}
		reported[read.Get] = true
		what := "this value"
		if field := read.Path.Field(); field != "" {
			what = "field " + field + " of this value"
		}
		d := c.report(c.start(read.Get), "%s is used at %s with its old contents, because %s at %s gives it back without a reset; reset it after the Get or before the Put",
			what, c.where(read.Pos), c.quote(put), c.where(put))
		c.relatePut(d, put)
		if read.Path.Field() == "" && c.makesEmpty(read.Pool) {
			c.suggestReset(d, read.Get)
		}
	}
}

// dirtyPut returns a Put that may leave old contents at path: one seen to, or,
// if no Put is seen to clean it and something changes it, any.
func dirtyPut(puts []flow.PutState, path flow.Path, changed map[string]bool) token.Pos {
	covers := func(p flow.Path) bool { return p.Covers(path) }
	cleaned := false
	for _, h := range puts {
		clean := slices.ContainsFunc(h.Clean, covers) || path == "" && h.Trimmed
		if slices.Contains(h.Dirty, path) && !clean {
			return h.Put
		}
		cleaned = cleaned || clean
	}
	if len(puts) == 0 || cleaned || path.Field() != "" && !changed[path.Field()] {
		return token.NoPos
	}
	return puts[0].Put
}

// changedFields returns the names of the fields that are given contents after
// their struct is made. Others are settings, which are meant to be kept.
func (c *checker) changedFields() map[string]bool {
	changed := map[string]bool{}
	for addr := range pools.Instrs[*ssa.FieldAddr](c.Funcs...) {
		if _, constructing := addr.X.(*ssa.Alloc); !constructing && pools.FieldOf(addr) != nil && slices.ContainsFunc(*addr.Referrers(), fills) {
			changed[pools.FieldOf(addr).Name()] = true
		}
	}
	return changed
}

// presetFields returns the names of the fields to which a pool's New gives a constant,
// and which need no reset to zero. Such a field is a flag that is meant to stay, like
// "fromPool", or is set back to that constant somewhere, like an index of -1.
func (c *checker) presetFields() map[string]bool {
	preset := map[string]bool{}
	for _, p := range c.Pools {
		if p.Hook("New") == nil {
			continue
		}
		for store := range pools.Instrs[*ssa.Store](makersOf(p)...) {
			first, _ := pools.Int(store.Val)
			if _, field := trace.Holder(store.Addr); field != nil && (isTrue(store.Val) || first != 0 && c.isSetTo(field, first)) {
				preset[field.Name()] = true
			}
		}
	}
	return preset
}

// makersOf returns the New of a pool that has one, and the functions that it calls.
func makersOf(p *pools.Pool) []*ssa.Function {
	makers := []*ssa.Function{p.Hook("New")}
	for call := range pools.Instrs[*ssa.Call](makers[0]) {
		if callee := pools.FuncOf(call.Call.Value); callee != nil {
			makers = append(makers, callee)
		}
	}
	return makers
}

// poolOf returns the pool with an ID, or nil if the package does not mention it.
func (c *checker) poolOf(id string) *pools.Pool {
	if at := slices.IndexFunc(c.Pools, func(p *pools.Pool) bool { return p.ID == id }); at >= 0 {
		return c.Pools[at]
	}
	return nil
}

// isSetTo reports whether field is set to n somewhere, in a struct that exists already.
func (c *checker) isSetTo(field *types.Var, n int64) bool {
	for store := range pools.Instrs[*ssa.Store](c.Funcs...) {
		addr, isField := store.Addr.(*ssa.FieldAddr)
		if value, ok := pools.Int(store.Val); ok && value == n && isField && pools.FieldOf(addr) == field && !isUnderConstruction(addr.X) {
			return true
		}
	}
	return false
}

func isTrue(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value == constant.MakeBool(true)
}

// fills reports whether instr, given a field's address, adds to its contents.
func fills(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		_, made := instr.Val.(*ssa.MakeMap)
		return !made
	case *ssa.UnOp:
		return pools.IsBuffer(instr.Type()) || slices.ContainsFunc(*instr.Referrers(), func(ref ssa.Instruction) bool {
			update, ok := ref.(*ssa.MapUpdate)
			return ok && update.Map == instr
		})
	}
	return true
}

// makesEmpty reports whether a pool's New makes only values that a reset would not change. A
// pool may give a new value at any time, so a reset then shows the program nothing new.
func (c *checker) makesEmpty(id string) bool {
	p := c.poolOf(id)
	if p == nil || p.Unseen || p.Hook("New") == nil {
		return false
	}
	for instr := range pools.Instrs[ssa.Instruction](p.Hook("New")) {
		switch instr := instr.(type) {
		case *ssa.Return, *ssa.MakeInterface, *ssa.Alloc, *ssa.MakeMap:
		case *ssa.Store:
			if !source.IsKind[*types.Slice](instr.Val.Type()) {
				return false
			}
		case *ssa.MakeSlice:
			if !pools.IsZero(instr.Len) {
				return false
			}
		case *ssa.Slice:
			if _, isNew := instr.X.(*ssa.Alloc); !isNew || instr.High == nil || !pools.IsZero(instr.High) {
				return false
			}
		case *ssa.Call:
			if callee := pools.Callee(instr.Common()); callee == nil || callee.FullName() != "bytes.NewBuffer" {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// suggestReset offers to empty the value in the statement after `v := Get()`.
func (c *checker) suggestReset(d *finding, get token.Pos) {
	assign, at, ok := enclosing[*ast.AssignStmt](c, get)
	if !ok || len(assign.Lhs) != 1 || !inBlock(at) || !isResultOf(assign.Rhs[0], get) {
		return
	}
	v, ok := assign.Lhs[0].(*ast.Ident)
	if !ok {
		return
	}
	var format string
	switch t := c.TypesInfo.TypeOf(v); {
	case pools.ResetMethod(t) != nil: // any other may do more than empty it
		if name := pools.ResetMethod(t).FullName(); name != "(*bytes.Buffer).Reset" && name != "(*strings.Builder).Reset" {
			return
		}
		format = "%s.Reset()"
	case source.IsKind[*types.Slice](t):
		format = "%s = %[1]s[:0]"
	case source.IsKind[*types.Slice](source.Deref(t)):
		format = "*%s = (*%[1]s)[:0]"
	case source.IsKind[*types.Map](t) && at.File.HasGo("go1.21") && at.File.IsBuiltin("clear", get):
		format = "clear(%s)"
	default:
		return
	}
	c.suggest(d, "Reset it after the Get", get, func(e source.Editor) { e.AddLines(assign.End(), fmt.Sprintf(format, v.Name)) })
}

// isResultOf reports whether expr is the call at pos, or an assertion on it.
func isResultOf(expr ast.Expr, pos token.Pos) bool {
	if assert, ok := expr.(*ast.TypeAssertExpr); ok {
		expr = assert.X
	}
	call, ok := expr.(*ast.CallExpr)
	return ok && call.Lparen == pos
}
