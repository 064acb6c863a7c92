package find

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

var syncMembers = []string{"New", "Get", "Put"}

// addedMembers are the fields and methods that a struct gains when its embedded pool moves.
var addedMembers = func() (names []string) {
	t := reflect.TypeFor[*repool.Pool[int]]()
	for m := range t.Methods() {
		names = append(names, m.Name)
	}
	for f := range t.Elem().Fields() {
		names = append(names, f.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) || slices.Contains(syncMembers, name) })
}()

// An embedding is a pool in a struct, behind a number of embedded fields.
type embedding struct {
	field *types.Var
	depth int
}

func embeddedPools(t types.Type, depth int, seen map[types.Type]bool) (all []embedding) {
	fields, ok := source.Deref(t).Underlying().(*types.Struct)
	if !ok || seen[fields] {
		return nil
	}
	seen[fields] = true
	for field := range fields.Fields() {
		switch {
		case !field.Embedded():
		case IsPool(source.Deref(field.Type())):
			all = append(all, embedding{field, depth})
		default:
			all = append(all, embeddedPools(field.Type(), depth+1, seen)...)
		}
	}
	return all
}

// checkEmbedding blocks an embedded pool if the struct would get other members, in a
// way that the compiler does not report.
func (s *search) checkEmbedding(n node) {
	t := n.Type()
	if spec, ok := source.Is[*ast.TypeSpec](n.Parent()); ok {
		t = n.Parent().At(spec.Name).Type()
	}
	for _, e := range embeddedPools(t, 1, map[types.Type]bool{}) {
		at := n.File.PlaceOf(e.field)
		for _, name := range addedMembers {
			if other, path, _ := types.LookupFieldOrMethod(t, true, nil, name); other != nil && len(path) > e.depth {
				s.block(at, n, "it is embedded, and the %s of repool.Pool would clash with that of another field", name)
			}
		}
		for _, name := range syncMembers {
			s.noteWord(at, n, name, false)
		}
	}
}
