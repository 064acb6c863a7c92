package pools

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// maxHops bounds the search through variables that point to pools, which may
// be assigned to each other in a circle.
const maxHops = 12

func isPoolPointer(t types.Type) bool {
	return source.IsKind[*types.Pointer](t) && FamilyOf(source.Deref(t)) != None
}

// holdsPools reports whether t is a pool, or points to or lists pools.
func holdsPools(t types.Type) bool {
	for range 4 {
		if FamilyOf(t) != None {
			return true
		}
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok {
			break
		}
		t = container.Elem()
	}
	return false
}

// Of returns the pool that v is or points to, or nil if that is not known.
// A Local stands for the pool behind it.
func (inv *Inventory) Of(v ssa.Value) *Pool {
	if !holdsPools(v.Type()) {
		return nil
	}
	return inv.resolve(v, maxHops)
}

func (inv *Inventory) resolve(v ssa.Value, hops int) *Pool {
	if hops == 0 {
		return nil
	}
	switch v := v.(type) {
	case *ssa.Global, *ssa.FieldAddr, *ssa.Alloc:
		return inv.resolveVariable(v, hops-1)
	case *ssa.UnOp:
		return inv.resolve(v.X, hops-1)
	case *ssa.IndexAddr:
		return inv.resolve(v.X, hops-1)
	case *ssa.FreeVar:
		if bound := Binding(v); bound != nil {
			return inv.resolve(bound, hops-1)
		}
	case *ssa.Call:
		if family, _ := Classify(Callee(&v.Call)); family == Typed && FamilyOf(source.Deref(v.Type())) == Local {
			return inv.resolve(v.Call.Args[0], hops-1)
		}
	}
	return nil
}

// resolveVariable follows a variable that is assigned once to what it was
// assigned, so that `p := &sync.Pool{...}` is one pool and not two.
func (inv *Inventory) resolveVariable(addr ssa.Value, hops int) *Pool {
	pos, name, obj := declaration(addr)
	if !pos.IsValid() {
		return nil
	}
	if p := inv.declared[pos]; p != nil {
		return p
	}
	var p *Pool
	assigned := inv.stores[pos]
	if len(assigned) == 1 {
		p = inv.resolve(assigned[0], hops)
	}
	if p == nil {
		at := inv.pass.Fset.Position(pos)
		p = &Pool{
			Name:     name,
			ID:       fmt.Sprintf("%s:%d:%s", filepath.Base(at.Filename), at.Line, name),
			Settings: map[string][]ssa.Value{},
			Shared:   len(assigned) > 0,
			Unseen:   len(assigned) > 0,
		}
		inv.Pools = append(inv.Pools, p)
	}
	if obj != nil {
		inv.name(p, obj, len(assigned) > 0)
	}
	inv.declared[pos] = p
	return p
}

// name records that obj, a package-level variable or a field, leads to p.
func (inv *Inventory) name(p *Pool, obj *types.Var, assigned bool) {
	if p.Var == nil {
		p.Var, p.Name = obj, obj.Name()
		at := inv.pass.Fset.Position(obj.Pos())
		p.ID = fmt.Sprintf("%s/%s:%d:%s", obj.Pkg().Path(), filepath.Base(at.Filename), at.Line, obj.Name())
	}
	if obj.Exported() && obj.Pkg().Name() != "main" {
		p.Shared = true
	}
	if !assigned && FamilyOf(obj.Type()) == None && !source.IsKind[*types.Array](obj.Type()) {
		p.Shared, p.Unseen = true, true
	}
	if fact := new(setupFact); obj.Pkg() != inv.pass.Pkg {
		p.Unseen = !inv.pass.ImportObjectFact(obj, fact)
		p.Imported = &fact.Setup
	}
}

// declaration identifies the variable at addr by where it is declared.
func declaration(addr ssa.Value) (token.Pos, string, *types.Var) {
	var obj *types.Var
	switch addr := addr.(type) {
	case *ssa.Alloc:
		if addr.Comment == "complit" || addr.Comment == "new" {
			return addr.Pos(), "the pool", nil
		}
		return addr.Pos(), addr.Comment, nil
	case *ssa.FreeVar:
		return declaration(Binding(addr))
	case *ssa.IndexAddr:
		return declaration(addr.X)
	case *ssa.UnOp:
		return declaration(addr.X)
	case *ssa.Global:
		obj, _ = addr.Object().(*types.Var)
	case *ssa.FieldAddr:
		obj = FieldOf(addr)
	}
	if obj == nil {
		return token.NoPos, "", nil
	}
	return obj.Pos(), obj.Name(), obj
}

func (inv *Inventory) findAssignments() {
	for store := range Instrs[*ssa.Store](inv.Funcs...) {
		if _, zero := store.Val.(*ssa.Const); !zero && holdsPools(store.Val.Type()) {
			pos, _, _ := declaration(store.Addr)
			inv.stores[pos] = append(inv.stores[pos], store.Val)
		}
	}
}

// Binding returns the variable of the enclosing function that v captures.
func Binding(v *ssa.FreeVar) ssa.Value {
	fn := v.Parent()
	if fn.Referrers() == nil {
		return nil
	}
	for _, ref := range *fn.Referrers() {
		if closure, ok := ref.(*ssa.MakeClosure); ok {
			for i, free := range fn.FreeVars {
				if free == v {
					return closure.Bindings[i]
				}
			}
		}
	}
	return nil
}
