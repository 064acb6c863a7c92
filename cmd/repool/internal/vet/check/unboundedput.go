package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

func unboundedPut(c *checker) {
	for _, site := range c.Sites {
		if site.Verb != pools.Put || !keepsAnySize(site) {
			continue
		}
		if what := c.growth(site, site.Value().Type(), ""); what != "" && !c.isBounded(site) {
			c.reportUnbounded(site.Call, site.Value().Type(), what)
		}
	}
	// A generic or untyped wrapper cannot test the size: its caller must.
	for call := range pools.Instrs[ssa.CallInstruction](c.Funcs...) {
		for arg := range c.boxedArguments(call) {
			site := &pools.Site{Call: call}
			if what := c.growth(site, arg.Type(), ""); what != "" && !c.isBounded(site) && !c.flow.SummaryOf(call.Common().StaticCallee()).MayRefuse() {
				c.reportUnbounded(call, arg.Type(), what)
			}
		}
	}
}

func (c *checker) reportUnbounded(put ssa.CallInstruction, t types.Type, what string) {
	pos := put.Common().Pos()
	d := c.report(c.start(pos), "%s keeps %s at any size, so after one large use, small ones keep all that memory alive; drop it above some capacity, or use repool.Buffers or repool.Slices",
		c.quote(pos), what)
	if c.onlyPuts(put) {
		c.suggestLimit(d, put, t)
	}
}

// keepsAnySize reports whether the pool itself puts no limit on a value's size.
func keepsAnySize(site *pools.Site) bool {
	switch p := site.Pool; site.Family {
	case pools.Sync:
		// An array of pools is a set of size classes.
		_, classed := site.Call.Common().Args[0].(*ssa.IndexAddr)
		return !classed
	case pools.Typed, pools.Local:
		return p != nil && !p.Unseen && !p.Has("Keep") && !p.Has("Budget") && (p.Hook("Reset") == nil || !testsSize(p.Hook("Reset"), 1))
	}
	return false
}

// growth names the part of a t that grows with use, or returns "".
func (c *checker) growth(site *pools.Site, t types.Type, prefix string) string {
	if prefix == "" && (pools.IsBuffer(t) || source.IsKind[*types.Slice](source.Deref(t)) && c.isAppendedTo(site, t)) {
		return "a " + c.typeName(t)
	}
	s, ok := source.Deref(t).Underlying().(*types.Struct)
	if !ok {
		return ""
	}
	for f := range s.Fields() {
		switch {
		case !f.Exported() && f.Pkg() != c.Pkg || isDropped(site, f):
		case pools.IsBuffer(f.Type()) || c.Recycled(f) && c.Grown(f) && !isListOfReferences(f.Type()):
			return "the buffer in field " + prefix + f.Name()
		case source.IsKind[*types.Struct](f.Type()):
			if what := c.growth(site, f.Type(), prefix+f.Name()+"."); what != "" {
				return what
			}
		}
	}
	return ""
}

// isAppendedTo reports whether a pooled slice, or pointer to one, of type t is
// grown: by its methods, or by a function that takes it or gives it back.
func (c *checker) isAppendedTo(site *pools.Site, t types.Type) bool {
	fns := c.withCallers(site.Call.Parent())
	for _, fn := range c.Funcs {
		if recv := fn.Signature.Recv(); recv != nil && types.Identical(recv.Type(), t) {
			fns = append(fns, fn)
		}
	}
	for instr := range pools.Instrs[ssa.Instruction](fns...) {
		var slice ssa.Value
		switch instr := instr.(type) {
		case *ssa.Store: // through the pooled pointer
			_, local := instr.Addr.(*ssa.Alloc)
			if types.Identical(instr.Addr.Type(), t) && (!local || site.Verb.Gives() && instr.Addr == site.Value()) {
				slice = instr.Val
			}
		case *ssa.Call:
			if types.Identical(instr.Type(), t) {
				slice = instr
			}
		}
		if base, _, grown := pools.SliceBase(slice); grown || isMadeToFit(base) {
			return true
		}
	}
	return false
}

func isMadeToFit(v ssa.Value) bool {
	made, ok := v.(*ssa.MakeSlice)
	if ok {
		_, fixed := made.Cap.(*ssa.Const)
		_, setting := pools.Loaded(made.Cap).(*ssa.FieldAddr)
		return !fixed && !setting
	}
	return false
}

// withCallers returns fn, the functions around it and those that call it.
func (c *checker) withCallers(fn *ssa.Function) []*ssa.Function {
	var fns []*ssa.Function
	for _, call := range c.Callers[fn] {
		fns = append(fns, call.Parent())
	}
	for ; fn != nil; fn = fn.Parent() {
		fns = append(fns, fn)
	}
	return fns
}

// isDropped reports whether field is let go on the way to the Put, by itself
// or with its whole struct.
func isDropped(site *pools.Site, field *types.Var) bool {
	dropped := false
	for store := range pools.Instrs[*ssa.Store](withCallees(site.Call.Parent())...) {
		_, zero := store.Val.(*ssa.Const)
		if addr, ok := store.Addr.(*ssa.FieldAddr); ok && pools.FieldOf(addr) == field.Origin() {
			if !zero {
				return false
			}
			dropped = true
		} else if s, ok := store.Val.Type().Underlying().(*types.Struct); ok && zero && slices.Contains(slices.Collect(s.Fields()), field) {
			dropped = true
		}
	}
	return dropped
}

func withCallees(fn *ssa.Function) []*ssa.Function {
	fns := []*ssa.Function{fn}
	for call := range pools.Instrs[ssa.CallInstruction](fn) {
		if callee := pools.FuncOf(call.Common().Value); callee != nil && !slices.Contains(fns, callee) {
			fns = append(fns, callee)
		}
	}
	return fns
}

// isBounded reports whether a size is tested near the Put: in its function, in
// all that call it, or where the value is taken.
func (c *checker) isBounded(site *pools.Site) bool {
	fn := site.Call.Parent()
	if testsSize(fn, 1) {
		return true
	}
	if callers := c.Callers[fn]; len(callers) > 0 && !slices.ContainsFunc(callers, func(call ssa.CallInstruction) bool { return !testsSize(call.Parent(), 0) }) {
		return true
	}
	return site.Pool != nil && slices.ContainsFunc(site.Pool.Sites, func(get *pools.Site) bool {
		taker := get.Call.Parent()
		return get.Verb.Takes() && !c.gives(taker) && testsSize(taker, 0)
	})
}

func (c *checker) gives(fn *ssa.Function) bool {
	return slices.ContainsFunc(c.Sites, func(site *pools.Site) bool {
		return site.Verb.Gives() && slices.Contains(c.withCallers(site.Call.Parent()), fn)
	})
}

// testsSize reports whether fn, or a function within depth calls of it,
// compares a capacity or a length with a limit.
func testsSize(fn *ssa.Function, depth int) bool {
	for call := range pools.Instrs[*ssa.Call](fn) {
		name := pools.Builtin(&call.Call)
		if callee := pools.Callee(&call.Call); callee != nil {
			name = callee.Name()
		}
		switch name {
		case "cap", "Cap":
			if isCompared(call, true, 3) {
				return true
			}
		case "len", "Len", "Size":
			if isCompared(call, false, 3) {
				return true
			}
		}
		if callee := pools.FuncOf(call.Call.Value); callee != nil && depth > 0 && !grows(callee) && testsSize(callee, depth-1) {
			return true
		}
	}
	return false
}

// grows reports whether fn makes slices, and so tests sizes to that end.
func grows(fn *ssa.Function) bool {
	for made := range pools.Instrs[*ssa.MakeSlice](fn) {
		if isMadeToFit(made) {
			return true
		}
	}
	return false
}

// smallestLimit tells a limit on a buffer from a test for a short input.
const smallestLimit = 64

func isCompared(size ssa.Value, isCapacity bool, depth int) bool {
	return depth > 0 && slices.ContainsFunc(*size.Referrers(), func(ref ssa.Instruction) bool {
		switch ref := ref.(type) {
		case *ssa.Convert:
			return isCompared(ref, isCapacity, depth-1)
		case *ssa.Call: // as in classOf(cap(b))
			return isCapacity && pools.Builtin(&ref.Call) == ""
		case *ssa.BinOp:
			if ref.Op.Precedence() != token.EQL.Precedence() {
				return isCompared(ref, isCapacity, depth-1)
			}
			limit, under := ref.Y, ref.Op == token.LSS
			if limit == size {
				limit, under = ref.X, ref.Op == token.GTR
			}
			if n, ok := pools.Int(limit); ok {
				return n >= smallestLimit || isCapacity && n > 0
			}
			// A capacity that is under some number is about to be grown.
			return pools.Loaded(limit) != nil || isCapacity && !under
		}
		return false
	})
}

// suggestLimit offers to wrap the Put of a buffer or of bytes in a test.
func (c *checker) suggestLimit(d *finding, instr ssa.CallInstruction, t types.Type) {
	put := instr.Common().Pos()
	stmt, ok := c.statementOf(put)
	if !ok {
		return
	}
	call, _, _ := c.callAt(put)
	if len(call.Args) != 1 || !stmt.File.IsBuiltin("cap", put) {
		return
	}
	v, ok := call.Args[0].(*ast.Ident)
	if args := instr.Common().Args; !ok || !pools.IsBytes(t) && !isUsedBefore(pools.Unboxed(args[len(args)-1]), instr) {
		return
	}
	var format string
	switch {
	case pools.IsBuffer(t):
		format = "%s.Cap()"
	case pools.IsBytes(t):
		format = "cap(%s)"
	case pools.IsBytes(source.Deref(t)):
		format = "cap(*%s)"
	default:
		return
	}
	c.suggest(d, "Keep it only up to 64 KiB", put, func(e source.Editor) {
		e.Insert(call.Pos(), "if "+fmt.Sprintf(format, v.Name)+" <= 64<<10 {\n")
		e.AddLines(stmt.Node().End(), "}")
	})
}

// isUsedBefore reports whether a pointer has always been followed when instr runs, and so is not nil.
func isUsedBefore(pointer ssa.Value, instr ssa.Instruction) bool {
	return pointer.Referrers() != nil && slices.ContainsFunc(*pointer.Referrers(), func(user ssa.Instruction) bool {
		follows := false
		switch user := user.(type) {
		case *ssa.UnOp:
			follows = true
		case *ssa.Call: // a nil Buffer has a String
			method := pools.Callee(user.Common())
			follows = method != nil && strings.HasPrefix(method.FullName(), "(*bytes.Buffer).") && method.Name() != "String" && user.Call.Args[0] == pointer
		}
		return follows && precedes(user, instr)
	})
}
