package pools

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// recycledFact marks an exported field as [Inventory.Recycled].
type recycledFact struct{ Grown, Dropped bool }

func (*recycledFact) AFact() {}

// Recycled reports whether what field points to is storage that a struct
// keeps from one user to the next, and so goes into the pool with it. Other
// fields point to what the struct has merely borrowed.
func (inv *Inventory) Recycled(field *types.Var) bool {
	field = field.Origin()
	return inv.recycled[field] || IsBuffer(field.Type()) ||
		field.Exported() && inv.pass.ImportObjectFact(field, new(recycledFact))
}

// Grown reports whether field is a slice that is appended to.
func (inv *Inventory) Grown(field *types.Var) bool {
	var fact recycledFact
	return inv.grown[field.Origin()] || inv.pass.ImportObjectFact(field.Origin(), &fact) && fact.Grown
}

// Dropped reports whether field is set to nil somewhere, whatever its size.
func (inv *Inventory) Dropped(field *types.Var) bool {
	var fact recycledFact
	return inv.dropped[field.Origin()] || field.Exported() && inv.pass.ImportObjectFact(field.Origin(), &fact) && fact.Dropped
}

// findStorage looks for the signs of recycling: a field is cut back, copied
// over, cleared or reset in place, or is given memory by a pool's New.
func (inv *Inventory) findStorage() {
	isNew := map[*ssa.Function]bool{}
	for _, p := range inv.Pools {
		isNew[p.Hook("New")] = true
	}
	for instr := range Instrs[ssa.Instruction](inv.Funcs...) {
		switch instr := instr.(type) {
		case *ssa.Store:
			inv.noteStore(instr, isNew[instr.Parent()])
		case *ssa.Call:
			if operands := Operands(&instr.Call); len(operands) > 0 && overwrites(&instr.Call) {
				base, _, _ := SliceBase(operands[0])
				inv.recycled[LoadedField(base)] = true
			}
		}
	}
	for field := range inv.recycled {
		if field != nil && field.Exported() && field.Pkg() == inv.pass.Pkg {
			inv.pass.ExportObjectFact(field, &recycledFact{Grown: inv.grown[field], Dropped: inv.dropped[field]})
		}
	}
}

func overwrites(call *ssa.CallCommon) bool {
	if fn := Callee(call); fn != nil {
		return fn.Signature().Recv() != nil && strings.EqualFold(fn.Name(), "Reset")
	}
	name := Builtin(call)
	return name == "clear" || name == "delete" || name == "copy" && IsBytes(call.Args[0].Type())
}

func (inv *Inventory) noteStore(store *ssa.Store, inNew bool) {
	addr, ok := store.Addr.(*ssa.FieldAddr)
	if !ok {
		return
	}
	field := FieldOf(addr)
	base, cut, grown := SliceBase(store.Val)
	if cut && LoadedField(base) == field {
		inv.recycled[field] = true
	}
	if grown {
		inv.grown[field] = true
	}
	if c, ok := store.Val.(*ssa.Const); ok && c.IsNil() && !isUnderSizeTest(store.Block()) && !inv.InTest(store.Pos()) {
		inv.dropped[field] = true
	}
	switch base.(type) {
	case *ssa.MakeSlice, *ssa.MakeMap, *ssa.Alloc:
		_, constructing := addr.X.(*ssa.Alloc)
		container := !source.IsKind[*types.Pointer](store.Val.Type())
		if container && constructing && (inNew || IsBytes(store.Val.Type())) {
			inv.recycled[field] = true
		}
	}
}

// isUnderSizeTest reports whether b is a branch of an if that compares sizes.
func isUnderSizeTest(b *ssa.BasicBlock) bool {
	return slices.ContainsFunc(b.Preds, func(before *ssa.BasicBlock) bool {
		test, ok := before.Instrs[len(before.Instrs)-1].(*ssa.If)
		if !ok {
			return false
		}
		comparison, ok := test.Cond.(*ssa.BinOp)
		return ok && comparison.Op != token.EQL && comparison.Op != token.NEQ
	})
}

// SliceBase returns the slice that v was made from by reslicing and
// appending, and whether it was cut back or grown on the way.
func SliceBase(v ssa.Value) (base ssa.Value, cut, grown bool) {
	for range maxHops {
		switch step := v.(type) {
		case *ssa.Slice:
			cut = cut || step.High != nil && (step.Low == nil || IsZero(step.Low))
			v = step.X
		case *ssa.Phi:
			// Prefer the edge on which something happens.
			v = step.Edges[max(0, slices.IndexFunc(step.Edges, func(edge ssa.Value) bool {
				call, ok := edge.(*ssa.Call)
				return ok && Appends(&call.Call)
			}))]
		case *ssa.Call:
			if !Appends(&step.Call) {
				return v, cut, grown
			}
			v, grown = step.Call.Args[0], true
		default:
			return v, cut, grown
		}
	}
	return v, cut, grown
}

// Appends reports whether call is append, or is named and shaped like it.
func Appends(call *ssa.CallCommon) bool {
	fn := Callee(call)
	if fn == nil {
		return Builtin(call) == "append"
	}
	name := strings.ToLower(fn.Name())
	return (strings.HasPrefix(name, "append") || name == "grow") && len(call.Args) > 0 && source.IsKind[*types.Slice](call.Args[0].Type())
}

// LoadedField returns the field that v was loaded from, or nil.
func LoadedField(v ssa.Value) *types.Var {
	if addr, ok := Loaded(v).(*ssa.FieldAddr); ok {
		return FieldOf(addr)
	}
	return nil
}
