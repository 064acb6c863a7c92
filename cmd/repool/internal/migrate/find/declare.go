package find

import (
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

func (s *search) noteDeclaration(n node, object types.Object) {
	s.noteName(n.Place(), n, object)
	if _, ok := object.(*types.Var); !ok {
		return
	}
	mention := SplitMention(n.Parent())
	s.note(n.Place(), func(g *Group) {
		if g.Declared = append(g.Declared, n); mention.Valid() {
			g.Mentions = append(g.Mentions, mention)
		}
	})
}

// SplitMention returns the type in a declaration such as "readers, writers sync.Pool",
// which can be split in two so that each pool has its own. Otherwise it is not Valid.
func SplitMention(declaration node) node {
	var typ ast.Expr
	switch syntax := declaration.Node().(type) {
	case *ast.Field:
		if len(syntax.Names) > 1 && syntax.Tag == nil && declaration.Parent().ParentEdgeKind() == edge.StructType_Fields {
			typ = syntax.Type
		}
	case *ast.ValueSpec:
		if len(syntax.Names) > 1 && syntax.Values == nil {
			typ = syntax.Type
		}
	}
	if star, ok := typ.(*ast.StarExpr); ok {
		typ = star.X
	}
	if selector, ok := typ.(*ast.SelectorExpr); ok {
		if object := declaration.At(selector).Object(); object != nil && object.Pkg() != nil && object.Pkg().Path() == "sync" && object.Name() == "Pool" {
			return declaration.At(selector)
		}
	}
	return node{}
}

// IsSplit reports whether a mention is the SplitMention of its declaration.
func IsSplit(mention node) bool {
	declaration := mention.Parent()
	if _, isPointer := declaration.Node().(*ast.StarExpr); isPointer {
		declaration = declaration.Parent()
	}
	return SplitMention(declaration).Valid()
}

// findPools returns what users would call the pools of g.
func (g *Group) findPools() (all []Pool) {
	var lasting, pointers []node
	for _, name := range g.Declared {
		v := name.Info().Defs[name.Node().(*ast.Ident)].(*types.Var)
		switch _, isPointer := v.Type().Underlying().(*types.Pointer); {
		case !v.IsField() && v.Kind() != types.PackageVar, source.IsKind[*types.Signature](v.Type()):
		case isPointer && !slices.ContainsFunc(g.Literals, func(literal node) bool { return TargetOf(literal) == name.Place() }):
			pointers = append(pointers, name) // to a pool that is made elsewhere
		default:
			lasting = append(lasting, name)
		}
	}
	for _, nodes := range [][]node{lasting, pointers, g.Literals, g.Declared, g.Mentions} {
		outsideTests := slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.File.IsTest() })
		if len(outsideTests) > 0 || g.IsInTests() {
			if len(outsideTests) > 0 {
				nodes = outsideTests
			}
			for _, n := range nodes {
				if name := NameAt(n); !slices.ContainsFunc(all, func(p Pool) bool { return p.Name == name }) {
					all = append(all, Pool{name, n})
				}
			}
		}
		if all != nil {
			break
		}
	}
	slices.SortFunc(all, func(a, b Pool) int { return ByPosition(a.At, b.At) })
	return all
}

// IsInTests reports whether only tests have the group's pools.
func (g *Group) IsInTests() bool {
	return !slices.ContainsFunc(g.Mentions, func(n node) bool { return !n.File.IsTest() })
}

// TargetOf returns the declaration of the variable or field that a new pool is stored
// in, alone or as an element. If there is none, it returns the zero Place.
func TargetOf(n node) place {
	parent, field, i := n.Up()
	switch syntax := parent.Node().(type) {
	case *ast.UnaryExpr:
		return TargetOf(parent)
	case *ast.CompositeLit:
		if fields, ok := source.Deref(parent.Type()).Underlying().(*types.Struct); ok {
			return n.File.PlaceOf(fields.Field(i))
		}
		return TargetOf(parent)
	case *ast.KeyValueExpr:
		if source.IsKind[*types.Struct](source.Deref(parent.Parent().Type())) {
			return RootOf(parent.At(syntax.Key))
		}
		return TargetOf(parent.Parent())
	case *ast.CallExpr:
		if parent.Builtin() == "append" {
			return TargetOf(parent)
		}
	case *ast.ValueSpec:
		return parent.At(syntax.Names[i]).Place()
	case *ast.AssignStmt:
		if field == edge.AssignStmt_Rhs {
			return RootOf(parent.At(syntax.Lhs[i]))
		}
	}
	return place{}
}

// RootOf returns the declaration of the variable or field in an expression such as
// x.pools[i], or the zero Place.
func RootOf(n node) place {
	switch syntax := n.Node().(type) {
	case *ast.IndexExpr:
		return RootOf(n.At(syntax.X))
	case *ast.StarExpr:
		return RootOf(n.At(syntax.X))
	}
	if v, ok := n.Object().(*types.Var); ok {
		return n.File.PlaceOf(v)
	}
	return place{}
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// NameAt names the declaration that n is in, as in "shop/cart.Server.readers". The
// module's last word keeps it apart from the pools of other modules.
func NameAt(n node) string {
	var words []string
	for outer := range n.Around() {
		var names []*ast.Ident
		switch syntax := outer.Node().(type) {
		case *ast.Ident:
			if outer == n && n.Info().Defs[syntax] != nil && outer.ParentEdgeKind() != edge.Field_Names && outer.ParentEdgeKind() != edge.ValueSpec_Names {
				names = []*ast.Ident{syntax} // an embedded field, or a local variable
			}
		case *ast.Field:
			if outer.Parent().ParentEdgeKind() == edge.StructType_Fields {
				names = syntax.Names
			}
		case *ast.ValueSpec:
			names = syntax.Names
		case *ast.TypeSpec:
			names = []*ast.Ident{syntax.Name}
		case *ast.FuncDecl:
			names = []*ast.Ident{syntax.Name}
			if f, ok := n.Info().Defs[syntax.Name].(*types.Func); ok && f.Signature().Recv() != nil {
				if receiver, ok := types.Unalias(source.Deref(f.Signature().Recv().Type())).(*types.Named); ok {
					names = []*ast.Ident{ast.NewIdent(receiver.Obj().Name() + "." + syntax.Name.Name)}
				}
			}
		}
		if names != nil {
			own := slices.IndexFunc(names, func(id *ast.Ident) bool { return id == n.Node() })
			words = append(words, names[max(own, 0)].Name)
		}
	}
	pkg := n.File.Pkg
	prefix := pkg.Name
	if pkg.Module != nil {
		prefix = path.Base(majorVersion.ReplaceAllString(pkg.Module.Path, "")) + strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path)
	}
	slices.Reverse(words)
	return prefix + "." + strings.Join(words, ".")
}

// noteLiteral notes a new pool, or a new struct that has one.
func (s *search) noteLiteral(n node, literal *ast.CompositeLit) {
	if array, ok := source.Deref(n.Type()).Underlying().(*types.Array); ok && array.Len() > int64(len(literal.Elts)) {
		s.noteBlank(n, n.Place(), array)
	}
	given := map[string]node{}
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return
		}
		if key, ok := pair.Key.(*ast.Ident); ok {
			given[key.Name] = n.At(pair.Value)
		}
	}
	s.noteNew(n, given)
}

// noteNew notes a literal or a call of new, with the fields that it sets.
func (s *search) noteNew(n node, given map[string]node) {
	made := source.Deref(n.Type())
	if IsPool(made) {
		s.note(n.Place(), func(g *Group) { g.Literals = append(g.Literals, n) })
		if value, ok := given["New"]; ok {
			s.noteNewField(n.Place(), value)
		} else {
			s.noteBlank(n, n.Place(), made)
		}
		return
	}
	if fields, ok := made.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if _, isGiven := given[field.Name()]; isGiven {
				continue
			}
			if s.noteBlank(n, n.File.PlaceOf(field), field.Type()); IsPool(field.Type()) {
				s.note(n.File.PlaceOf(field), func(g *Group) { g.Owners = append(g.Owners, Owner{n, field}) })
			}
		}
	}
}

func (s *search) noteCall(n node, call *ast.CallExpr) {
	if n.Builtin() == "new" && len(call.Args) == 1 && n.At(call.Args[0]).IsType() {
		if s.noteNew(n, nil); source.IsKind[*types.Array](source.Deref(n.Type())) {
			s.noteBlank(n, n.Place(), source.Deref(n.Type()))
		}
	}
	if slice, ok := n.Type().Underlying().(*types.Slice); ok && n.Builtin() == "make" {
		s.noteBlank(n, n.Place(), slice.Elem())
	}
	s.noteLayout(n, call)
	s.notePrinting(n, call)
	s.joinResults(n)
	s.noteCollector(n, call)
}

// isLocal reports whether a name is declared in a function.
func isLocal(name node) bool {
	_, ok := name.Function()
	return ok && name.ParentEdgeKind() != edge.FuncDecl_Name
}
