package check

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

// findUnresetStores is the part of missing-reset for maps, lists and other stores that
// handlers fill, out of sight of the Get and the Put. It reports a field that the
// package adds to and reads, if the code around the Get and the Put never empties it.
func (c *checker) findUnresetStores() {
	for _, pooled := range c.pooledStructs() {
		t := pooled.pointer
		gets := c.getsOf(t)
		if len(gets) == 0 {
			continue
		}
		s := storeSearch{checker: c, around: c.functionsAround(t), seen: map[types.Type]bool{}}
		if path, filled := s.unreset(source.Deref(t)); filled.IsValid() {
			d := c.report(c.start(gets[0].Pos()), "field %s of this value is added to at %s and never emptied, so the next user sees the last one's entries; clear it after the Get or before the Put",
				path, c.where(filled))
			c.relatePut(d, pooled.put)
		}
	}
}

type pooledStruct struct {
	pointer types.Type
	put     token.Pos
}

// pooledStructs returns each type of pointer that the package pools.
func (c *checker) pooledStructs() (all []pooledStruct) {
	for _, put := range c.trace.Puts() {
		add := func(t types.Type) {
			if source.IsKind[*types.Pointer](t) && !slices.ContainsFunc(all, func(p pooledStruct) bool { return types.Identical(p.pointer, t) }) {
				all = append(all, pooledStruct{t, put.Call.Common().Pos()})
			}
		}
		for step := range c.trace.Back(put.Value, func(v ssa.Value) bool { return !types.IsInterface(v.Type()) }) {
			add(step.Value.Type())
		}
		if put.Pool != nil {
			for _, made := range put.Pool.Made() {
				add(made.Type)
			}
		}
	}
	return all
}

// standsFor reports whether u is t, or an interface with methods that t has.
func standsFor(u, t types.Type) bool {
	iface, ok := u.Underlying().(*types.Interface)
	return types.Identical(u, t) || ok && !iface.Empty() && types.Implements(t, iface)
}

// getsOf returns the calls that take a t from a pool.
func (c *checker) getsOf(t types.Type) (gets []*ssa.Call) {
	for call := range pools.Instrs[*ssa.Call](c.trace.Funcs()...) {
		asserts := func(ref ssa.Instruction) bool {
			assert, ok := ref.(*ssa.TypeAssert)
			return ok && standsFor(assert.AssertedType, t)
		}
		if _, isGet := c.trace.GetOf(call); (isGet || c.takes(call)) && (standsFor(call.Type(), t) || slices.ContainsFunc(*call.Referrers(), asserts)) {
			gets = append(gets, call)
		}
	}
	return gets
}

// functionsAround returns the functions that get or put a t, the hooks of pools, and all that those call.
func (c *checker) functionsAround(t types.Type) map[*ssa.Function]bool {
	around := map[*ssa.Function]bool{}
	var add func(*ssa.Function)
	add = func(fn *ssa.Function) {
		if fn == nil || around[fn] {
			return
		}
		around[fn] = true
		for _, inner := range fn.AnonFuncs {
			add(inner)
		}
		for call := range pools.Instrs[ssa.CallInstruction](fn) {
			for _, callee := range c.trace.Callees(call) {
				add(callee)
			}
		}
	}
	for _, get := range c.getsOf(t) {
		add(get.Parent())
	}
	for _, put := range c.trace.Puts() {
		isOwn := func(v ssa.Value) bool { _, isParam := v.(*ssa.Parameter); return !isParam }
		for step := range c.trace.Back(put.Value, isOwn) {
			if standsFor(step.Value.Type(), t) {
				add(step.Value.Parent())
			}
		}
	}
	// A function that is used as a value may be a hook, and a Reset may be called through any interface.
	for _, fn := range c.trace.Funcs() {
		if len(c.trace.Callers(fn)) == 0 && (fn.Parent() != nil || pools.NameStarts(fn.Name(), "reset")) && len(fn.Params) > 0 && types.Identical(fn.Params[0].Type(), t) {
			add(fn)
		}
	}
	return around
}

// A storeSearch looks through the fields of one pooled type.
type storeSearch struct {
	*checker
	around map[*ssa.Function]bool
	seen   map[types.Type]bool
}

// unreset returns a store within a t that is never emptied, and a place that adds to it.
func (s storeSearch) unreset(t types.Type) (path string, filled token.Pos) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || s.seen[t] {
		return "", token.NoPos
	}
	s.seen[t] = true
	for f := range fields.Fields() {
		if f.Pkg() != s.Pkg || pools.IsScalar(f.Type()) || pools.IsBytes(f.Type()) || pools.IsBuffer(f.Type()) {
			continue
		}
		use := s.useOf(f.Origin())
		if use.emptied || use.shared || !use.kept && s.isAssignedWhole(t) {
			continue
		}
		if use.filled.IsValid() && use.read {
			return f.Name(), use.filled
		}
		for _, inner := range s.typesIn(f) {
			if path, filled := s.unreset(inner); filled.IsValid() {
				return f.Name() + "." + path, filled
			}
		}
	}
	return "", token.NoPos
}

// typesIn returns the types of what a field holds or points to.
func (s storeSearch) typesIn(f *types.Var) (all []types.Type) {
	if !types.IsInterface(f.Type()) {
		return []types.Type{source.Deref(f.Type())}
	}
	for store := range pools.Instrs[*ssa.Store](s.Funcs...) {
		if _, field := trace.Holder(store.Addr); field == f {
			all = append(all, source.Deref(pools.Unboxed(store.Val).Type()))
		}
	}
	return all
}

// A storeUse sums up what a package does with one field.
type storeUse struct {
	filled  token.Pos
	read    bool
	emptied bool // or something is done that may have the same effect
	kept    bool // it is saved while the rest of the struct is overwritten
	shared  bool // it is not the value's own, or is meant to last
}

func (s storeSearch) useOf(field *types.Var) (use storeUse) {
	for addr := range pools.Instrs[*ssa.FieldAddr](s.trace.Funcs()...) {
		if pools.FieldOf(addr) != field {
			continue
		}
		for _, ref := range *addr.Referrers() {
			switch ref := ref.(type) {
			case *ssa.Store:
				s.noteAssignment(&use, ref, field)
			case *ssa.UnOp:
				for _, user := range *ref.Referrers() {
					s.noteUser(&use, user, ref)
				}
			default:
				s.noteUser(&use, ref, addr)
			}
		}
	}
	return use
}

func (s storeSearch) noteAssignment(use *storeUse, store *ssa.Store, field *types.Var) {
	holder, _ := trace.Holder(store.Addr)
	base, cut, grown := pools.SliceBase(store.Val)
	switch isOld := pools.LoadedField(base) == field; {
	case isOld && grown && !cut:
		use.filled = cmp.Or(use.filled, store.Pos())
	case isOld && base == store.Val:
		use.kept = true
	case isUnderConstruction(holder) && holder.(*ssa.Alloc).Heap:
		made := pools.Unboxed(base)
		_, isParam := made.(*ssa.Parameter)
		use.shared = use.shared || isParam || pools.Loaded(made) != nil
	default:
		use.emptied = use.emptied || s.empties(store, field)
	}
}

// noteUser adds what instr does with v, which is the field or its address.
func (s storeSearch) noteUser(use *storeUse, instr ssa.Instruction, v ssa.Value) {
	switch instr := instr.(type) {
	case *ssa.MapUpdate:
		use.filled = cmp.Or(use.filled, instr.Pos())
		use.shared = use.shared || isMemo(instr)
	case *ssa.Lookup, *ssa.Range, *ssa.IndexAddr:
		use.read = true
	case *ssa.Return:
		if use.read = true; source.IsKind[*types.Map](v.Type()) && instr.Parent().Object() != nil && instr.Parent().Object().Exported() {
			use.filled = cmp.Or(use.filled, instr.Pos())
		}
	case ssa.CallInstruction:
		name, callees := calleeName(instr.Common()), s.trace.Callees(instr)
		isReceiver := pools.Callee(instr.Common()) != nil && pools.Callee(instr.Common()).Signature().Recv() != nil && pools.Operands(instr.Common())[0] == v
		switch {
		case callees != nil && !source.IsKind[*types.Map](source.Deref(v.Type())) && !source.IsKind[*types.Slice](source.Deref(v.Type())):
			// The fields of the struct tell.
		case pools.NameStarts(name, "reset clear del remove purge flush init truncate drain pop release close"):
			_, undoes := instr.(*ssa.Defer) // what its own function has added
			use.emptied = use.emptied || undoes || s.empties(instr, nil)
		case isReceiver && pools.NameStarts(name, "set store add put push append insert") && isStore(v.Type()):
			use.filled = cmp.Or(use.filled, instr.Pos())
		case name != "append" && name != "len" && name != "cap":
			use.read = true
		}
	case *ssa.MakeInterface:
		use.read = true
	}
}

// empties reports whether instr, which would empty a store, runs for each use of a value.
// It does not if it only makes the field when that is nil, or drops it when it is large.
func (s storeSearch) empties(instr ssa.Instruction, field *types.Var) bool {
	for cond, holds := range conditionsOf(instr) {
		if test, ok := cond.(*ssa.BinOp); ok && field != nil && pools.LoadedField(test.X) == field && isNil(test.Y) && holds == (test.Op == token.EQL) {
			return false
		}
		if t, ok := sizeTestOf(cond, holds); ok && t.op == token.GTR {
			if limit, _ := pools.Int(t.limit); limit > 0 {
				return false
			}
		}
	}
	return s.around[instr.Parent()]
}

// isStore reports whether t is a map or a list, or has methods to take entries out again. A number has none.
func isStore(t types.Type) bool {
	if t := source.Deref(t); source.IsKind[*types.Map](t) || source.IsKind[*types.Slice](t) {
		return true
	}
	for method := range types.NewMethodSet(t).Methods() {
		if sig := method.Type().(*types.Signature); pools.NameStarts(method.Obj().Name(), "get load lookup value has") && sig.Params().Len() > 0 {
			return true
		}
	}
	return false
}

// isMemo reports whether a map is given what was worked out from a key that it lacked.
// Such entries are right for any user.
func isMemo(update *ssa.MapUpdate) bool {
	for lookup := range pools.Instrs[*ssa.Lookup](update.Parent()) {
		if lookup.Index == update.Key && dependsOn(update.Value, func(v ssa.Value) bool { return v == update.Key }) {
			return true
		}
	}
	return false
}
