package lifetime

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// store follows a value with the path p to each object that it may be stored in. All
// that leads to such an object is followed from then on.
func (t *tracker) store(instr ssa.Instruction, address at, p *path) {
	if store, ok := instr.(*ssa.Store); ok && t.byType && p == nil && source.IsKind[*types.Slice](store.Val.Type()) && !isPrivate(store.Addr) {
		t.followLoads(store.Val.Type(), keyAt(store.Addr))
		return
	}
	e := Escape{Way: Stored}
	switch address := address.Value.(type) {
	case *ssa.FieldAddr:
		if of := structOf(address); of != nil {
			e.Field = of.Field(address.Field)
			e.Name = "the field " + e.Field.Name()
		}
	case *ssa.Global, *ssa.FreeVar:
		e.Name = "the variable " + address.Name()
	default:
		if _, isElement := address.(*ssa.IndexAddr); isElement || source.IsKind[*types.Slice](address.Type()) {
			e.Name = "a slice"
		}
	}
	if !t.storeAt(address, p, map[fact]bool{}) {
		t.escape(address.frame, instr.Pos(), e)
	}
}

// storeAt reports whether it knows every object that address may point into.
func (t *tracker) storeAt(address at, p *path, seen map[fact]bool) bool {
	if seen[fact{address, p}] {
		return true
	}
	seen[fact{address, p}] = true
	from := t.trace(address)
	if t.deep { // where the origin came from does not matter
		from = t.traceUntil(address, t.isInMemory)
	}
	if from.unknown || from.unseen && !t.handOut(t.pointerTo(p)) || p.isTooLong() {
		return false
	}
	for _, object := range from.sources {
		switch field, isField := object.Value.(*ssa.FieldAddr); {
		case t.deep && t.isInMemory(object):
		case isField:
			if !t.storeAt(at{field.X, object.frame}, t.storedIn(structOf(field), field.Field, p), seen) {
				return false
			}
		case !t.forEver && !t.isInside(object.frame):
			return false
		default:
			t.add(object, t.pointerTo(p))
		}
	}
	return true
}

// isInMemory reports whether v surely points into deep memory: it is the origin, or is
// loaded through a pointer that surely does.
func (t *tracker) isInMemory(v at) bool {
	load, isLoad := v.Value.(*ssa.UnOp)
	if _, known := t.inMemory[v]; !known && isLoad && load.Op == token.MUL {
		t.inMemory[v] = false // for a question that depends on itself
		t.inMemory[v] = t.comesFrom(at{base(load.X), v.frame}, t.isInMemory)
	}
	return t.inMemory[v]
}

// comesFrom reports whether every source of v is one that accepts takes.
func (t *tracker) comesFrom(v at, accepts func(at) bool) bool {
	from := t.traceUntil(v, t.isInMemory)
	return !from.unknown && !from.unseen && !slices.ContainsFunc(from.sources, func(source at) bool {
		if field, ok := source.Value.(*ssa.FieldAddr); ok {
			return !t.comesFrom(at{base(field), source.frame}, accepts)
		}
		return !accepts(source)
	})
}

// base returns the pointer or the slice that an address is computed from.
func base(address ssa.Value) ssa.Value {
	for {
		switch a := address.(type) {
		case *ssa.FieldAddr:
			address = a.X
		case *ssa.IndexAddr:
			address = a.X
		default:
			return address
		}
	}
}

// isInside reports whether a frame begins and ends within the start frame.
func (t *tracker) isInside(f *frame) bool {
	for ; f != nil; f = f.caller {
		if f == t.start || t.lending != nil && f.call == t.lending || f.merge != nil && f.merge.owner == t {
			return true
		}
	}
	return false
}
