package lifetime

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// load traces what lies at an address, or in the elements of a slice.
func (q *query) load(address at, p *path) {
	if f := (fact{address, p}); q.loaded[f] {
		return
	} else if q.loaded[f] = true; p.isTooLong() {
		q.giveUp(p)
		return
	}
	q.await(address, p, func(source at) {
		if field, ok := source.Value.(*ssa.FieldAddr); ok {
			q.load(at{field.X, source.frame}, q.inField(structOf(field), field.Field, p))
		} else {
			q.fromObject(source, p)
		}
	})
}

// fromObject finds what is stored in an object, by following it forward.
func (q *query) fromObject(object at, p *path) {
	if q.isSource != nil && q.isSource(object) || cellOf(object.Type()) == nil || q.contentsOf(object) == nil {
		q.giveUp(p)
		return
	}
	contents := q.contentsOf(object)
	if contents.handedOut {
		q.fromUnseen(p)
	}
	if appended, ok := object.Value.(*ssa.Call); ok { // the new array starts as a copy of both arguments
		for _, arg := range appended.Call.Args {
			q.load(at{arg, object.frame}, p)
		}
	}
	for _, w := range contents.writes {
		// The write is to the whole object, or to one of the fields that p begins with.
		if w.field == nil && mayBeIdentical(w.cell.Underlying(), cellOf(object.Type()).Underlying()) {
			q.fromWrite(w, p)
		}
		for field := p; field.is(viaField); field = field.rest {
			if w.field != nil && *w.field == field.key() ||
				w.field == nil && mayBeIdentical(w.cell.Underlying(), withoutArrays(field.field().Type()).Underlying()) {
				q.fromWrite(w, field.rest)
			}
		}
	}
}

func (q *query) fromWrite(w write, p *path) {
	if w.isSlice {
		q.load(w.value, p)
	} else {
		q.add(w.value, p)
	}
}

// contentsOf returns a tracker that has seen all writes to an object, or nil.
func (s *search) contentsOf(object at) *tracker {
	t, known := s.contents[object]
	if !known && s.steps < preciseSteps {
		s.contents[object] = nil // for a question that depends on itself
		t = s.newTracker(question{forEver: true, forWrites: true}, nil, new(Fate))
		t.begin(object)
		if t.run(); t.escaped {
			t = nil
		}
		s.contents[object] = t
	}
	return t
}

// giveUp is for a path that begins at an unknown value. If it goes through a field,
// that holds only what is stored in it somewhere.
func (q *query) giveUp(p *path) {
	field := q.lastClosedField(p)
	if field == nil {
		q.lose(&q.unknown)
		return
	}
	if q.isOpen(field.field()) {
		q.giveToUnseen(nil)
	}
	for _, store := range q.stores[field.key()] {
		q.add(at{store.Val, q.sharedFrame(store.Parent())}, field.rest)
	}
}

// fromUnseen is for a path that begins at a value of unseen code. That code cannot set a
// closed field, though it may bring back a value that was made here.
func (q *query) fromUnseen(p *path) {
	if q.lastClosedField(p) != nil {
		q.giveUp(p)
	} else {
		q.giveToUnseen(nil)
	}
}

// giveToUnseen notes that unseen code may make the value, as one of type t if that is not nil.
func (q *query) giveToUnseen(t types.Type) {
	if !slices.Contains(q.unseenAs, t) {
		q.unseenAs = append(q.unseenAs, t)
	}
	q.lose(&q.unseen)
}

// lastClosedField returns the last part of p that begins at a field whose stores are all known.
func (x *index) lastClosedField(p *path) (last *path) {
	for ; p != nil; p = p.rest {
		if p.kind != viaField {
			continue
		}
		// A promoted method is given the address of an embedded value, by code that is not indexed.
		field := p.field()
		isPromoted := field.Embedded() && !source.IsKind[*types.Pointer](field.Type()) && !types.IsInterface(field.Type())
		if !field.Exported() && !isPromoted && !x.aliased[p.key()] {
			last = p
		}
	}
	return last
}
