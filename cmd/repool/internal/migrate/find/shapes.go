package find

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A shape is the struct types that have the same names for their fields. A value of one can
// become a value of another only by a conversion, or if one of them has no name.
type shape struct {
	fields [][]place // of each type, those that lead to a pool
	mixes  bool
}

func (s *search) shapeOf(fields *types.Struct) *shape {
	var key []string
	for field := range fields.Fields() {
		key = append(key, field.Id())
	}
	name := strings.Join(key, " ")
	if s.shapes[name] == nil {
		s.shapes[name] = new(shape)
	}
	return s.shapes[name]
}

func (s *search) noteStruct(n node) {
	fields, ok := n.Type().(*types.Struct)
	if !ok {
		return
	}
	leading := slices.DeleteFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return !s.leadsToPool(f.Type()) })
	if len(leading) > 0 {
		spec, isNamed := source.Is[*ast.TypeSpec](n.Parent())
		shape := s.shapeOf(fields)
		shape.fields, shape.mixes = append(shape.fields, placesOf(n.File, leading)), shape.mixes || !isNamed || spec.Assign.IsValid()
	}
}

// joinShapes joins the fields that pools may pass between, so that the types stay identical.
func (s *search) joinShapes() {
	for _, shape := range s.shapes {
		for _, fields := range shape.fields {
			for i := 0; shape.mixes && i < min(len(fields), len(shape.fields[0])); i++ {
				s.join(fields[i], shape.fields[0][i])
			}
		}
	}
}

// noteLayout notes a call that depends on how a struct is laid out. A repool.Pool is larger.
func (s *search) noteLayout(n node, call *ast.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	argument, callee := n.At(call.Args[0]), calleeOf(n)
	switch from, to := argument.Type(), n.Type(); {
	case callee == "Sizeof" || callee == "Alignof":
		s.blockInside(n, from, "the size of its struct is used")
		if HoldsPools(from) {
			s.block(argument.Place(), n, "its size is used")
		}
	case callee == "Offsetof":
		s.blockBefore(n, argument, "the offset of a later field is used")
	case strings.HasPrefix(callee, "sync/atomic.") && strings.HasSuffix(callee, "nt64"):
		if address, ok := source.Is[*ast.UnaryExpr](argument); ok && address.Op == token.AND {
			s.blockBefore(n, n.At(address.X), "a later field is used with sync/atomic, and could lose its alignment on a 32-bit system")
		}
	case !n.At(call.Fun).IsType(), argument.IsNil():
	case source.IsKind[*types.Basic](from) || source.IsKind[*types.Basic](to): // an unsafe.Pointer
		s.blockInside(n, source.Deref(from), "its struct is used through package unsafe")
		s.blockInside(n, source.Deref(to), "its struct is used through package unsafe")
	default:
		if fields, ok := source.Deref(to).Underlying().(*types.Struct); ok && source.Deref(from).Underlying() != fields {
			s.shapeOf(fields).mixes = true
		}
	}
}

// blockInside blocks the pools that are a part of a t.
func (s *search) blockInside(at node, t types.Type, why string) {
	for _, field := range placesOf(at.File, fieldsWithPools(t)) {
		s.block(field, at, "%s", why)
	}
}

// blockBefore blocks the pools that lie before the field in an expression such as x.a.b.
func (s *search) blockBefore(at, field node, why string) {
	selector, ok := source.Is[*ast.SelectorExpr](field)
	if !ok || at.Info().Selections[selector] == nil {
		return
	}
	selection := at.Info().Selections[selector]
	t := selection.Recv()
	for _, i := range selection.Index() {
		fields, ok := source.Deref(t).Underlying().(*types.Struct)
		if !ok {
			return
		}
		s.blockInside(at, types.NewStruct(slices.Collect(fields.Fields())[:i], nil), why)
		t = fields.Field(i).Type()
	}
	if !source.IsKind[*types.Pointer](selection.Recv()) {
		s.blockBefore(at, field.At(selector.X), why)
	}
}

// noteInstance blocks the pools in a type argument of generic code that may look at its
// layout or its methods. That is code which imports reflect or unsafe. The rest of the
// standard library is known not to.
func (s *search) noteInstance(n node, id *ast.Ident) {
	arguments := n.Info().Instances[id].TypeArgs
	if arguments.Len() == 0 {
		return
	}
	pkg := packageOf(n.File, n.Object())
	looks := pkg == nil || pkg.PkgPath == "reflect" || !gocmd.IsStandard(pkg) && (pkg.Imports["reflect"] != nil || pkg.Imports["unsafe"] != nil)
	for argument := range arguments.Types() {
		s.TypeArguments = append(s.TypeArguments, TypeArgument{n, argument})
		if looks && (!source.IsKind[*types.Pointer](argument) || pkg == nil || pkg.PkgPath == "reflect") {
			s.blockInside(n, source.Deref(argument), "its struct is a type argument of code that may look inside it")
		}
		if pkg == nil || !gocmd.IsStandard(pkg) {
			for _, e := range embeddedPools(argument, 1, map[types.Type]bool{}) {
				s.block(n.File.PlaceOf(e.field), n, "it is embedded in a type argument, which would have other methods")
			}
		}
	}
}

// isKeyOfPool reports whether n is the name of a field in a literal of a pool.
func isKeyOfPool(n node) bool {
	return n.ParentEdgeKind() == edge.KeyValueExpr_Key && IsPool(source.Deref(n.Parent().Parent().Type()))
}

func placesOf(f *source.File, fields []*types.Var) (all []place) {
	for _, field := range fields {
		all = append(all, f.PlaceOf(field))
	}
	return all
}
