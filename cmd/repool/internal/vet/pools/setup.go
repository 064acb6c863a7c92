package pools

import (
	"fmt"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Setup is what an importer needs to know about an exported pool.
type Setup struct {
	Settings []string // the fields that are set
	Makes    string   // the one concrete type that New returns, or ""
}

type setupFact struct{ Setup Setup }

func (*setupFact) AFact() {}

func (inv *Inventory) exportSetups() {
	for _, p := range inv.Pools {
		if p.Var == nil || !p.Var.Exported() || p.Var.Pkg() != inv.pass.Pkg || p.Unseen {
			continue
		}
		setup := Setup{Settings: slices.Sorted(maps.Keys(p.Settings))}
		if made := p.Made(); len(made) == 1 && IsConcrete(made[0].Type) {
			setup.Makes = TypeKey(made[0].Type)
		}
		inv.pass.ExportObjectFact(p.Var, &setupFact{setup})
	}
}

// A Product is a value that a pool's New returns.
type Product struct {
	Type   types.Type
	Return *ssa.Return
}

// Made lists what the pool's New returns, nil aside.
func (p *Pool) Made() []Product {
	fn := p.Hook("New")
	if fn == nil {
		return nil
	}
	var made []Product
	for ret := range Instrs[*ssa.Return](fn) {
		if t := Unboxed(ret.Results[0]).Type(); !types.IsInterface(t) {
			made = append(made, Product{t, ret})
		}
	}
	return made
}

// IsConcrete reports whether t is one type whatever the type arguments are,
// and no interface.
func IsConcrete(t types.Type) bool { return !types.IsInterface(t) && !isGeneric(t) }

func isGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), isGeneric)
	case *types.Map:
		return isGeneric(t.Key()) || isGeneric(t.Elem())
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	}
	return false
}

// TypeKey spells t the same way in every package, whatever aliases it uses.
func TypeKey(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + TypeKey(t.Elem())
	case *types.Slice:
		return "[]" + TypeKey(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), TypeKey(t.Elem()))
	case *types.Map:
		return "map[" + TypeKey(t.Key()) + "]" + TypeKey(t.Elem())
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Interface:
		return "interface{...}"
	default:
		return t.String()
	}
}
