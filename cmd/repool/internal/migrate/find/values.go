package find

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Variable is a local one of type any that is assigned what Get returns. It will
// have the pool's type.
type Variable struct {
	Name     node
	Type     node   // not Valid if it is not written
	Assigned []node // values
	Reads    []node
}

// A Maker is a function that is some pool's New.
type Maker struct {
	Value    node // as it is given to New
	Function node // a literal or a declaration
	Returns  []node

	// Uses are all the references to a declared function.
	Uses func() []node

	// MayImplement is set for a method that an interface may ask for.
	MayImplement bool
}

// noteSelector notes a use of Get, Put or New.
func (s *search) noteSelector(n node, selector *ast.SelectorExpr) {
	name := selector.Sel.Name
	if !isMember(n.Object(), name) {
		return
	}
	selection := n.Info().Selections[selector]
	if selection == nil {
		return
	}
	if embedded := embeddedIn(selection); embedded != nil {
		s.joinObject(n, embedded)
	} else {
		s.join(n.Place(), n.At(selector.X).Place())
	}
	parent, field, i := n.Up()
	switch syntax := parent.Node().(type) {
	case *ast.CallExpr:
		if field != edge.CallExpr_Fun || selection.Kind() == types.MethodExpr {
			break
		}
		if s.join(n.Place(), parent.Place()); name != "Put" {
			s.noteGet(parent)
		} else if len(syntax.Args) == 1 {
			s.noteSource(n.Place(), parent.At(syntax.Args[0]))
		}
		return
	case *ast.AssignStmt:
		if field == edge.AssignStmt_Lhs && len(syntax.Lhs) == len(syntax.Rhs) {
			s.noteNewField(n.Place(), parent.At(syntax.Rhs[i]))
			return
		}
	case *ast.BinaryExpr: // with nil, since it is a function
		return
	}
	s.block(n.Place(), n, "its %s is used as a value, whose type would change", name)
}

// embeddedIn returns the embedded field that a selection is made through, or nil.
func embeddedIn(selection *types.Selection) (field *types.Var) {
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		field = source.Deref(t).Underlying().(*types.Struct).Field(i)
		t = field.Type()
	}
	return field
}

// IsGet reports whether n is a call of a sync.Pool's Get, or of its New.
func IsGet(n node) bool {
	call, ok := source.Is[*ast.CallExpr](n)
	return ok && (isMember(n.At(call.Fun).Object(), "Get") || isMember(n.At(call.Fun).Object(), "New"))
}

// IsPut reports whether n is a call of a sync.Pool's Put.
func IsPut(n node) bool {
	call, ok := source.Is[*ast.CallExpr](n)
	return ok && isMember(n.At(call.Fun).Object(), "Put")
}

func (s *search) noteGet(call node) {
	s.note(call.Place(), func(g *Group) { g.Gets = append(g.Gets, call) })
	if to := AssignedTo(call); to.Valid() {
		if v := s.variableAt(to); v != nil {
			s.join(call.Place(), v.Name.Place())
		}
	}
}

// noteSource notes a value that goes into a pool, or into a Variable.
func (s *search) noteSource(to place, value node) {
	if IsGet(value) {
		s.join(to, value.Place())
	} else if v := s.variableAt(value); v != nil {
		s.join(to, v.Name.Place())
	} else {
		s.note(to, func(g *Group) { g.Sources = append(g.Sources, value) })
	}
}

// AssignedTo returns what a single value is assigned to. If nothing, it is not Valid.
func AssignedTo(value node) node {
	parent, field, i := value.Up()
	switch syntax := parent.Node().(type) {
	case *ast.AssignStmt:
		if field == edge.AssignStmt_Rhs && len(syntax.Lhs) == len(syntax.Rhs) {
			return parent.At(syntax.Lhs[i])
		}
	case *ast.ValueSpec:
		if field == edge.ValueSpec_Values && len(syntax.Names) == len(syntax.Values) {
			return parent.At(syntax.Names[i])
		}
	}
	return node{}
}

// variableAt returns the Variable that n names, or nil.
func (s *search) variableAt(n node) *Variable {
	object, ok := n.Object().(*types.Var)
	if !ok || object.Kind() != types.LocalVar || !IsAny(object.Type()) {
		return nil
	}
	v, known := s.variables[object]
	if known {
		return v
	}
	v = describeVariable(n, object)
	if s.variables[object] = v; v != nil {
		s.note(v.Name.Place(), func(g *Group) { g.Variables = append(g.Variables, v) })
		for _, value := range v.Assigned {
			s.noteSource(v.Name.Place(), value)
		}
	}
	return v
}

// describeVariable returns nil unless each value of the variable is in plain sight.
func describeVariable(use node, object *types.Var) *Variable {
	v := new(Variable)
	scope := declarationOf(use)
	values := map[ast.Node]node{} // by what they are assigned to
	for n := range scope.Inside() {
		if to := AssignedTo(n); to.Valid() && to.Object() == object && n.Unparen() == n.Cursor {
			values[to.Node()], v.Assigned = n, append(v.Assigned, n)
		}
	}
	for n := range scope.Inside() {
		if _, isName := source.Is[*ast.Ident](n); !isName || n.Object() != object {
			continue
		}
		parent, field, _ := n.Up()
		value, isAssigned := values[n.Node()]
		if n.Node().Pos() == object.Pos() {
			v.Name = n
			spec, ok := source.Is[*ast.ValueSpec](parent)
			if ok && spec.Type != nil && len(spec.Names) == 1 {
				v.Type = parent.At(spec.Type)
			} else if ok && spec.Type != nil || !isAssigned || !IsGet(value) {
				return nil
			}
			continue
		}
		switch unary, _ := source.Is[*ast.UnaryExpr](parent); {
		case isAssigned:
		case field == edge.AssignStmt_Lhs, field == edge.RangeStmt_Key, field == edge.RangeStmt_Value, unary != nil && unary.Op == token.AND:
			return nil
		default:
			v.Reads = append(v.Reads, n)
		}
	}
	if !v.Name.Valid() || !slices.ContainsFunc(v.Assigned, IsGet) {
		return nil
	}
	return v
}

// noteNewField notes the value of a pool's New.
func (s *search) noteNewField(pool place, value node) {
	s.note(pool, func(g *Group) { g.News = append(g.News, value) })
	if value.IsNil() {
		return
	}
	m := &Maker{Value: value, Function: value}
	if _, isLiteral := source.Is[*ast.FuncLit](value); !isLiteral {
		f, ok := value.Object().(*types.Func)
		if ok && f.Signature().TypeParams().Len() > 0 {
			s.block(pool, value, "its New is a generic function")
			return
		}
		if !ok {
			s.block(pool, value, "its New is a function value, and nothing shows what that returns")
			return
		}
		declared := value.File.PlaceOf(f)
		if m.Function, ok = s.functions[declared]; !ok {
			s.block(pool, value, "its New is %s, whose source is not in your modules", value.Text())
			return
		}
		m.MayImplement = f.Signature().Recv() != nil && (f.Exported() || s.abstract[f.Name()])
		m.Uses = func() []node { return s.references[declared] }
		s.noteName(pool, m.Function.At(m.Function.Node().(*ast.FuncDecl).Name), f)
	}
	for n := range m.Function.Inside() {
		if deferred, ok := source.Is[*ast.DeferStmt](n); ok && !strings.HasPrefix(n.File.Callee(deferred.Call), "(*sync.") {
			if in, _ := n.Function(); in == m.Function {
				s.block(pool, n, "its New defers a call, which may recover and so return nothing")
			}
		}
		if statement, ok := source.Is[*ast.ReturnStmt](n); ok {
			if in, _ := n.Function(); in != m.Function {
				continue
			}
			if results := resultsOf(n); len(statement.Results) != 1 || results.Len() != 1 || results.At(0).Name() != "" {
				s.block(pool, n, "its New has a named result")
				return
			}
			m.Returns = append(m.Returns, n.At(statement.Results[0]))
		}
	}
	s.note(pool, func(g *Group) { g.Makers, g.Sources = append(g.Makers, m), append(g.Sources, m.Returns...) })
}
