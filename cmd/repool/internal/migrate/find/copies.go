package find

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

// The copy of a sync.Pool is a mistake that often does no harm. The copy of a
// repool.Pool would start an engine of its own, or keep using the hooks of the original.
const copied = "it is copied, which go vet reports too"

func (s *search) checkCopy(n node) {
	if !isCopied(n) {
		return
	}
	if HoldsPools(n.Type()) {
		s.block(n.Place(), n, copied)
	}
	s.blockCopyOf(n, n.Type())
}

func (s *search) noteReceiver(n node, decl *ast.FuncDecl) {
	if f, ok := n.Info().Defs[decl.Name].(*types.Func); ok && f.Signature().Recv() != nil {
		receiver := f.Signature().Recv()
		if s.blockCopyOf(n, receiver.Type()); HoldsPools(receiver.Type()) {
			s.block(n.File.PlaceOf(receiver), n, copied)
		}
	}
}

func (s *search) blockCopyOf(n node, t types.Type) {
	for _, field := range fieldsWithPools(t) {
		s.block(n.File.PlaceOf(field), n, copied)
	}
}

// isCopied reports whether n is a variable, or part of one, whose value is stored elsewhere.
func isCopied(n node) bool {
	switch n.Node().(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
	default:
		return false
	}
	switch parent, field, _ := n.Up(); field {
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value, edge.RangeStmt_Value:
		to := AssignedTo(n)
		return !to.Valid() || to.Text() != "_"
	case edge.CallExpr_Args:
		builtin := parent.Builtin()
		return !n.IsType() && (builtin == "" || builtin == "append" || builtin == "new")
	case edge.ReturnStmt_Results: // a constructor may return what it has built
		v, ok := n.Object().(*types.Var)
		return !ok || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar
	}
	return false
}
