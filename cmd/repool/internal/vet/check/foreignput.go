package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

// foreignPut reports memory that reaches a Put from somewhere that has not given it up.
func foreignPut(c *checker) {
	seen := map[*ssa.Store]bool{}
	for _, put := range c.trace.Puts() {
		c.findForeign(put, put.Value, false)
		for _, store := range c.storesInto(put) {
			if !seen[store] {
				seen[store] = true
				c.findForeign(put, store.Val, true)
			}
		}
	}
}

// findForeign looks at v, which is the value of put or else is held in that.
func (c *checker) findForeign(put trace.Put, v ssa.Value, isHeld bool) {
	if pools.IsScalar(v.Type()) {
		return
	}
	for step := range c.trace.Back(v, func(v ssa.Value) bool { return c.isCallersOwn(exportedParam(v)) }) {
		owner := c.ownerOf(step, v, isHeld)
		if owner == "" || isGuarded(step, put, mayPickValues) || c.isPutUnderFlag(put) && isHeld {
			continue
		}
		at := put.Call.Common().Pos()
		if !isHeld {
			at = step.CallOf(put)
		}
		c.report(c.start(at), "%s may pool %s, which the next user then overwrites; copy it into pooled memory, or put back only what came from the pool", c.quote(at), owner)
	}
}

// isPutUnderFlag reports whether some caller of the function that has put picks what it passes.
func (c *checker) isPutUnderFlag(put trace.Put) bool {
	return slices.ContainsFunc(c.trace.Callers(put.Call.Parent()), func(call ssa.CallInstruction) bool {
		return isGuarded(nil, trace.Put{Site: pools.Site{Call: call}}, mayPickValues)
	})
}

// storesInto returns the stores that give the value of put the memory which it keeps for its next user.
func (c *checker) storesInto(put trace.Put) (stores []*ssa.Store) {
	if !source.IsKind[*types.Pointer](put.Value.Type()) || put.Pool != nil && put.Pool.Has("Reset") {
		return nil
	}
	var aliases []ssa.Value
	for step := range c.trace.Back(put.Value, nil) {
		aliases = append(aliases, step.Value)
	}
	for store := range pools.Instrs[*ssa.Store](c.trace.Funcs()...) {
		holder, field := trace.Holder(store.Addr)
		if !types.Identical(holder.Type(), put.Value.Type()) || !source.IsKind[*types.Slice](store.Val.Type()) && !pools.IsBuffer(store.Val.Type()) {
			continue
		}
		if field != nil && c.isWrittenInto(field) && !c.Dropped(field) || field == nil && !isUnderConstruction(holder) && slices.Contains(aliases, holder) && !c.isDroppedAt(aliases) {
			stores = append(stores, store)
		}
	}
	return stores
}

// isWrittenInto reports whether the memory of a field is used again for other contents.
func (c *checker) isWrittenInto(field *types.Var) bool {
	if pools.IsBuffer(field.Type()) || c.Recycled(field) && (c.Grown(field) || field.Pkg() != c.Pkg) {
		return true
	}
	for call := range pools.Instrs[*ssa.Call](c.Funcs...) {
		if filled := filledBy(call); filled != nil && c.Recycled(field) {
			if base, _, _ := pools.SliceBase(filled); pools.LoadedField(base) == field {
				return true
			}
		}
	}
	return false
}

// isDroppedAt reports whether nil is stored through one of the pointers.
func (c *checker) isDroppedAt(pointers []ssa.Value) bool {
	return slices.ContainsFunc(pointers, func(p ssa.Value) bool {
		return slices.ContainsFunc(c.trace.Stored(p), func(s trace.Step) bool { return isNil(s.Value) })
	})
}

// ownerOf names the memory of a step toward v if that is someone else's, and otherwise returns "".
func (c *checker) ownerOf(step *trace.Step, v ssa.Value, isHeld bool) string {
	place := c.where(step.Value.Pos())
	if step.Via != nil && step.Via.Pos().IsValid() {
		place = c.where(step.Via.Pos())
	}
	addr := pools.Loaded(step.Value)
	holder, field := trace.Holder(addr)
	if global, ok := cmp.Or(addr, step.Value).(*ssa.Global); ok && c.isSharedForGood(global, step) {
		return "the package-level variable " + global.Name()
	}
	if param := exportedParam(step.Value); c.isCallersOwn(param) && (isHeld || !c.mayBeHandedBack(param, v)) {
		return fmt.Sprintf("the memory that a caller lent to %s as %s", param.Parent().Name(), param.Name())
	}
	if param := exportedParam(holder); field != nil && field.Exported() && c.isCallersOwn(param) && !c.trace.IsPooled(step.Value) && !c.lends(param.Type()) {
		return fmt.Sprintf("the memory that a caller lent to %s as %s.%s", param.Parent().Name(), param.Name(), field.Name())
	}
	if entry, ok := step.Value.(*ssa.Lookup); ok && c.trace.IsPooled(v) && !changesMap(step) {
		return "what the map at " + c.where(entry.Pos()) + " still holds"
	}
	if what := contract.Borrowed[producerOf(step.Value)]; what != "" {
		return what + ", from " + place
	}
	return ""
}

// changesMap reports whether a function that a value passes through may take an entry out of a map.
func changesMap(from *trace.Step) bool {
	for step := range from.Onward {
		if step.Value.Parent() == nil {
			continue
		}
		for instr := range pools.Instrs[ssa.Instruction](step.Value.Parent()) {
			call, isCall := instr.(ssa.CallInstruction)
			if _, updates := instr.(*ssa.MapUpdate); updates || isCall && pools.NameStarts(calleeName(call.Common()), "delete clear remove") {
				return true
			}
		}
	}
	return false
}

// producerOf returns the full name of the function that made v, seeing through package unsafe.
func producerOf(v ssa.Value) string {
	if result, ok := v.(*ssa.Extract); ok && result.Index == 0 {
		v = result.Tuple
	}
	call, ok := v.(*ssa.Call)
	switch {
	case !ok:
		return ""
	case pools.Builtin(&call.Call) == "Slice" && isCallOf(call.Call.Args[0], "StringData"):
		return "unsafe.StringData"
	case pools.Callee(&call.Call) == nil:
		return ""
	}
	return pools.Callee(&call.Call).FullName()
}

// isSharedForGood reports whether every user of a package-level variable gets the same
// memory: it is set once, it has room, and it is not just put in at the start.
func (c *checker) isSharedForGood(global *ssa.Global, step *trace.Step) bool {
	for s := range step.Onward {
		if cut, ok := s.Value.(*ssa.Slice); ok && (cut.Max != nil || cut.Low != nil) {
			return false
		}
	}
	if user := cmp.Or(step.Next, step).Value.Parent(); user == nil || pools.NameStarts(user.Name(), "init") {
		return false
	}
	return !slices.ContainsFunc(c.trace.Stored(global), func(s trace.Step) bool {
		made, ok := s.Value.(*ssa.Slice)
		return !pools.NameStarts(s.Via.Parent().Name(), "init") || ok && source.Deref(made.X.Type()).String() == "[0]byte"
	})
}

// exportedParam returns v if it is a parameter, not a receiver, that other packages pass.
func exportedParam(v ssa.Value) *ssa.Parameter {
	param, ok := v.(*ssa.Parameter)
	if !ok {
		return nil
	}
	fn := param.Parent()
	if fn.Object() == nil || !fn.Object().Exported() || fn.Signature.Recv() != nil && fn.Params[0] == param {
		return nil
	}
	return param
}

var handsOver = regexp.MustCompile(`(?i)\bown(s|ed|ership)\b|takes? over|(not|never|no longer)( be)? (re-?)?(use|access|touch|modif|retain)`)

// isCallersOwn reports whether the callers of a function will expect to keep what they pass
// as param, which may be nil: neither its name nor its comment says otherwise.
func (c *checker) isCallersOwn(param *ssa.Parameter) bool {
	if param == nil {
		return false
	}
	fn := param.Parent()
	decl, ok := fn.Syntax().(*ast.FuncDecl)
	return ok && !pools.SaysPut(fn.Name()) && !pools.NameStarts(fn.Name(), "give reuse discard done destroy") && !handsOver.MatchString(decl.Doc.Text())
}

// mayBeHandedBack reports whether param, which reaches a Put as v, may be a value that its caller had from the pool.
func (c *checker) mayBeHandedBack(param *ssa.Parameter, v ssa.Value) bool {
	if named, ok := types.Unalias(source.Deref(v.Type())).(*types.Named); ok && source.IsKind[*types.Struct](named) && !pools.IsBuffer(named) && named.Obj().Pkg().Path() != "bufio" {
		return types.IsInterface(param.Type()) || c.lends(param.Type())
	}
	// Any caller has bytes of its own. So those are suspect wherever they meet the pool's.
	return c.lends(param.Type()) && !c.trace.IsPooled(v)
}

// lends reports whether other packages can get a t from one of this package's pools, and so hand it back.
func (c *checker) lends(t types.Type) bool {
	for _, fn := range c.trace.Funcs() {
		if fn.Object() == nil || !fn.Object().Exported() {
			continue
		}
		isOwnParam := func(v ssa.Value) bool {
			return exportedParam(v) != nil && v.Parent() == fn && types.Identical(v.Type(), t)
		}
		for ret := range pools.Instrs[*ssa.Return](fn) {
			for _, v := range ret.Results {
				if types.AssignableTo(v.Type(), t) && c.trace.IsPooled(v) && !c.trace.Finds(v, isOwnParam) {
					return true
				}
			}
		}
	}
	return false
}
