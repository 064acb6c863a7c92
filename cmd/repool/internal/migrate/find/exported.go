package find

import (
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// findExported blocks the pools that another module can reach through f's package.
func (s *search) findExported(f *source.File) {
	pkg := f.Pkg.Types
	if s.packages[pkg] || pkg.Name() == "main" || slices.Contains(strings.Split(pkg.Path(), "/"), "internal") {
		return
	}
	s.packages[pkg] = true
	walk := &apiWalk{search: s, file: f, entered: map[*types.Named]bool{}, exposed: map[*types.Struct]bool{}}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			walk.from = pkg.Name() + "." + name
			walk.reach(object)
		}
	}
}

// An apiWalk visits all that can be reached from a package's exported names. That
// includes the exported members of types that are not exported.
type apiWalk struct {
	*search
	file    *source.File
	from    string
	entered map[*types.Named]bool
	exposed map[*types.Struct]bool
}

func (w *apiWalk) reach(object types.Object) {
	if w.block(object) {
		w.enter(object.Type())
	}
}

// block reports whether other modules see the object. They do not see tests.
func (w *apiWalk) block(object types.Object) bool {
	at := w.file.PlaceOf(object)
	if strings.HasSuffix(at.File, "_test.go") {
		return false
	}
	if why := "other modules can reach it, through the exported " + w.from; w.leadsToPool(object.Type()) {
		w.note(at, func(g *Group) { g.Obstacles = slices.Insert(g.Obstacles, 0, why) })
	}
	return true
}

func (w *apiWalk) enter(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			w.enter(argument)
		}
		if t = t.Origin(); w.entered[t] {
			return
		}
		w.entered[t] = true
		if pkg := packageOf(w.file, t.Obj()); pkg == nil || !gocmd.IsOwn(pkg) {
			return
		}
		w.block(t.Obj())
		w.enter(t.Underlying())
		for m := range t.Methods() {
			if m.Exported() {
				w.reach(m)
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				w.reach(field)
			}
		}
		w.expose(t)
	case *types.Interface:
		for m := range t.Methods() {
			if m.Exported() {
				w.reach(m)
			}
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			w.reach(v)
		}
	case *types.Map:
		w.enter(t.Key())
		w.enter(t.Elem())
	case interface{ Elem() types.Type }:
		w.enter(t.Elem())
	}
}

// expose notes the pools that other modules can look at with reflection, through a struct that they have.
func (w *apiWalk) expose(t *types.Struct) {
	for _, field := range placesOf(w.file, fieldsWithPools(t)) {
		w.note(field, func(g *Group) { g.isExported = true })
	}
	lifetime.Holds(t, func(t types.Type) bool {
		if fields, ok := t.Underlying().(*types.Struct); ok && !w.exposed[fields] {
			w.exposed[fields] = true
			for field := range fields.Fields() {
				if w.leadsToPool(field.Type()) {
					w.note(w.file.PlaceOf(field), func(g *Group) { g.Watched = true })
				}
			}
		}
		return false // so that it visits all
	})
}
