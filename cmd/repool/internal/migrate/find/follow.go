package find

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// follow joins an expression that leads to a pool with where it comes from, and
// with where it goes.
func (s *search) follow(n node) {
	_, isParen := source.Is[*ast.ParenExpr](n)
	parent, field, _ := n.Up()
	switch {
	case field == edge.FuncDecl_Name && s.leadsToPool(n.Type()):
		s.noteFunction(n)
	case isParen, field == edge.SelectorExpr_Sel, field == edge.FuncDecl_Type, !s.leadsToPool(n.Type()):
	case isCallee(n): // its parameters need not have the same pools
	case field == edge.Field_Names && parent.Parent().ParentEdgeKind() == edge.InterfaceType_Methods:
		s.noteFunction(n)
	case field == edge.Field_Type && parent.Parent().ParentEdgeKind() == edge.InterfaceType_Methods:
	default:
		s.joinOrigin(n)
		s.joinDestination(n)
	}
}

// isCallee reports whether n names the function or method that is called.
func isCallee(n node) bool {
	parent, field, _ := n.Up()
	if field == edge.IndexExpr_X || field == edge.IndexListExpr_X {
		_, field, _ = parent.Up()
	}
	switch index := n.Node().(type) {
	case *ast.IndexExpr:
		n = n.At(index.X)
	case *ast.IndexListExpr:
		n = n.At(index.X)
	}
	switch n.Object().(type) {
	case *types.Func, *types.Builtin:
		return field == edge.CallExpr_Fun
	}
	return false
}

func (s *search) joinOrigin(n node) {
	if signature, ok := n.Type().Underlying().(*types.Signature); ok {
		for _, v := range s.poolsOf(signature) {
			s.joinObject(n, v)
		}
	}
	switch object := n.Object().(type) {
	case *types.TypeName:
		if object.IsAlias() || !IsSyncPool(object.Type()) {
			s.joinObject(n, object)
		} else if !IsSplit(n) { // which each of its names has for itself
			s.note(n.Place(), func(g *Group) { g.Mentions = append(g.Mentions, n) })
		}
	case *types.Var:
		s.joinObject(n, object)
	}
	switch syntax := n.Node().(type) {
	case *ast.Ident:
		if object := n.Info().Defs[syntax]; object != nil {
			s.noteDeclaration(n, object)
		}
	case *ast.TypeAssertExpr:
		s.block(n.Place(), n, "it is kept in an interface")
	case *ast.CallExpr:
		if signature, ok := signatureOf(n); ok && signature.Results().Len() == 1 {
			s.joinObject(n, signature.Results().At(0))
		}
	}
}

// signatureOf returns that of a call which is no conversion, nor of a built-in function.
func signatureOf(call node) (*types.Signature, bool) {
	callee := call.At(call.Node().(*ast.CallExpr).Fun)
	signature, ok := callee.Type().Underlying().(*types.Signature)
	return signature, ok && !callee.IsType() && call.Builtin() == ""
}

// joinObject joins an expression with a declaration that its pool comes from, or goes to.
func (s *search) joinObject(n node, object types.Object) {
	if v, ok := object.(*types.Var); ok {
		object = v.Origin()
	}
	switch pkg := packageOf(n.File, object); {
	case pkg == nil || !gocmd.IsOwn(pkg):
		s.block(n.Place(), n, "it is shared with %s, which is in another module", object.Pkg().Path())
	case IsInterface(object.Type()):
		s.block(n.Place(), n, "it is kept in an interface")
	case !s.leadsToPool(object.Type()):
		s.block(n.Place(), n, "it passes through generic code")
	default:
		s.join(n.Place(), n.File.PlaceOf(object))
	}
}

func packageOf(f *source.File, object types.Object) *packages.Package {
	if object.Pkg() == f.Pkg.Types {
		return f.Pkg
	}
	if i := slices.IndexFunc(f.Program.Packages, func(p *packages.Package) bool { return p.Types == object.Pkg() }); i >= 0 {
		return f.Program.Packages[i]
	}
	return nil
}

// joinWith joins n with an expression that it is assigned to, or compared with.
func (s *search) joinWith(n, other node) {
	if id, ok := source.Is[*ast.Ident](other); ok && id.Name == "_" && other.Object() == nil || other.IsNil() {
		return
	}
	if s.leadsToPool(other.Type()) {
		s.join(n.Place(), other.Place())
	} else {
		s.block(n.Place(), n, "it is kept in an interface")
	}
}

func (s *search) joinDestination(n node) {
	parent, field, i := n.Up()
	switch syntax := parent.Node().(type) {
	case *ast.Field:
		s.joinNames(n, syntax.Names, syntax.Type)
	case *ast.ValueSpec:
		if field == edge.ValueSpec_Values {
			s.joinWith(n, parent.At(syntax.Names[i]))
		}
		s.joinNames(n, syntax.Names, syntax.Type)
	case *ast.TypeSpec:
		s.join(n.Place(), parent.At(syntax.Name).Place())
	case *ast.AssignStmt:
		if field == edge.AssignStmt_Rhs {
			s.joinWith(n, parent.At(syntax.Lhs[i]))
		}
	case *ast.ReturnStmt:
		if results := resultsOf(n); i < results.Len() {
			s.joinObject(n, results.At(i))
		}
	case *ast.RangeStmt:
		if field != edge.RangeStmt_X {
			s.joinWith(n, parent.At(syntax.X))
		}
	case *ast.SendStmt:
		s.joinWith(n, parent.At(syntax.Chan))
	case *ast.BinaryExpr:
		s.joinWith(n, parent.At(syntax.X))
		s.joinWith(n, parent.At(syntax.Y))
	case *ast.KeyValueExpr:
		if v, ok := parent.At(syntax.Key).Object().(*types.Var); ok && v.IsField() && source.IsKind[*types.Struct](source.Deref(parent.Parent().Type())) {
			s.joinObject(n, v)
		} else {
			s.joinWith(n, parent.Parent())
		}
	case *ast.CompositeLit:
		if fields, ok := source.Deref(parent.Type()).Underlying().(*types.Struct); ok && field == edge.CompositeLit_Elts {
			s.joinObject(n, fields.Field(i))
		} else {
			s.joinWith(n, parent)
		}
	case *ast.CallExpr:
		s.joinCall(n, parent, syntax)
	case *ast.IndexExpr:
		if field == edge.IndexExpr_Index && n.IsType() {
			s.block(n.Place(), n, "it passes through generic code")
		} else if s.joinWith(n, parent.At(syntax.X)); s.leadsToPool(parent.Type()) {
			s.join(n.Place(), parent.Place())
		}
	case *ast.SelectorExpr, *ast.ExprStmt: // see noteSelector
	case *ast.StarExpr, *ast.UnaryExpr, *ast.SliceExpr, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.Ellipsis, *ast.FuncLit:
		s.join(n.Place(), parent.Place())
	case *ast.TypeAssertExpr, *ast.CaseClause:
		s.block(n.Place(), n, "it is kept in an interface")
	case *ast.IndexListExpr:
		s.block(n.Place(), n, "it passes through generic code")
	default:
		s.block(n.Place(), n, "it is used in a way that repool does not follow")
	}
}

// joinNames joins the type of a declaration with its names.
func (s *search) joinNames(n node, names []*ast.Ident, typ ast.Expr) {
	declaration := n.Parent()
	if typ == nil || ast.Unparen(typ) != n.Node() || SplitMention(declaration).Valid() {
		return
	}
	for _, name := range names {
		s.join(n.Place(), declaration.At(name).Place())
	}
	if names != nil {
		return
	}
	// A parameter with no name is where its type is. An embedded field is its type's last word.
	if dots, ok := typ.(*ast.Ellipsis); ok {
		typ = dots.Elt
	}
	s.join(n.Place(), n.File.Span(typ.Pos(), typ.Pos()))
	for word := range n.Inside() {
		if v, ok := word.Node().(*ast.Ident); ok && n.Info().Defs[v] != nil && declaration.Parent().ParentEdgeKind() == edge.StructType_Fields {
			s.join(n.Place(), word.Place())
			s.noteDeclaration(word, n.Info().Defs[v])
			break
		}
	}
}

// joinCall follows what is called, converted or passed.
func (s *search) joinCall(n, call node, syntax *ast.CallExpr) {
	_, field, i := n.Up()
	signature, isCall := signatureOf(call)
	switch builtin := call.Builtin(); {
	case isCall && field == edge.CallExpr_Args:
		s.joinObject(n, signature.Params().At(min(i, signature.Params().Len()-1)))
	case isCall, builtin == "len", builtin == "cap", builtin == "clear", builtin == "close":
	case builtin == "copy", builtin == "delete":
		s.joinWith(n, call.At(syntax.Args[0]))
	case builtin != "" || !source.IsKind[*types.Basic](call.Type()):
		s.joinWith(n, call)
	default:
		s.block(n.Place(), n, "it is used through package unsafe")
	}
}

// joinResults follows the pools among a call's several results.
func (s *search) joinResults(call node) {
	signature, ok := signatureOf(call)
	if !ok || signature.Results().Len() < 2 {
		return
	}
	for i := range signature.Results().Len() {
		result := signature.Results().At(i)
		if !s.leadsToPool(result.Type()) {
			continue
		}
		switch parent := call.Parent(); syntax := parent.Node().(type) {
		case *ast.AssignStmt:
			s.joinResult(parent.At(syntax.Lhs[i]), result)
		case *ast.ValueSpec:
			s.joinResult(parent.At(syntax.Names[i]), result)
		case *ast.ReturnStmt:
			if outer := resultsOf(call).At(i); s.leadsToPool(outer.Type()) {
				s.join(call.File.PlaceOf(result), call.File.PlaceOf(outer))
			} else {
				s.block(call.File.PlaceOf(result), call, "it is kept in an interface")
			}
		case *ast.CallExpr:
			s.block(call.File.PlaceOf(result), call, "it is used in a way that repool does not follow")
		}
	}
}

func (s *search) joinResult(to node, result *types.Var) {
	if s.leadsToPool(to.Type()) {
		s.joinObject(to, result)
	} else if to.Text() != "_" {
		s.block(to.File.PlaceOf(result), to, "it is kept in an interface")
	}
}

// resultsOf returns those of the function that n is in.
func resultsOf(n node) *types.Tuple {
	function, _ := n.Function()
	if decl, ok := source.Is[*ast.FuncDecl](function); ok {
		function = function.At(decl.Name)
	}
	if signature, ok := function.Type().(*types.Signature); ok {
		return signature.Results()
	}
	return nil
}

// A method has a pool in its signature.
type method struct {
	at       node
	pools    []*types.Var
	abstract bool
}

func (s *search) noteFunction(name node) {
	f, ok := name.Object().(*types.Func)
	if !ok {
		return
	}
	all := s.poolsOf(f.Signature())
	for _, v := range all {
		s.noteName(name.File.PlaceOf(v), name, f)
	}
	if receiver := f.Signature().Recv(); receiver != nil {
		if pkg := askerOf(name.File.Program, f); pkg != nil && len(all) > 0 {
			s.block(name.File.PlaceOf(all[0]), name, "it is in a method that an interface of %s may ask for", pkg.PkgPath)
		}
		s.methods[f.Name()] = append(s.methods[f.Name()], method{name, all, types.IsInterface(receiver.Type())})
	}
}

// askerOf returns a package of another module whose interface has a method like m, or nil.
func askerOf(program *gocmd.Program, m *types.Func) *packages.Package {
	for _, pkg := range program.Packages {
		if gocmd.IsOwn(pkg) || pkg.Imports["sync"] == nil || !m.Exported() {
			continue
		}
		for _, object := range pkg.TypesInfo.Defs {
			if f, ok := object.(*types.Func); ok && f.Name() == m.Name() && types.Identical(f.Type(), m.Type()) {
				return pkg
			}
		}
	}
	return nil
}

// joinMethods joins the methods of an interface with all that may implement them.
func (s *search) joinMethods() {
	for _, all := range s.methods {
		for _, abstract := range all {
			for _, m := range all {
				if abstract.abstract && len(m.pools) == len(abstract.pools) {
					for i := range m.pools {
						s.join(m.at.File.PlaceOf(m.pools[i]), abstract.at.File.PlaceOf(abstract.pools[i]))
					}
				}
			}
		}
	}
}
