package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// checkAssertions refuses the swap if any code in the program could tell the two
// types apart. An interface can carry a value anywhere, so it looks everywhere.
func (s *swap) checkAssertions() *Refusal {
	for _, f := range s.Files {
		if gocmd.IsStandard(f.Pkg) || strings.HasPrefix(f.Pkg.PkgPath, poolio) {
			continue
		}
		for n := range ast.Preorder(f.File) {
			if pos := s.testsType(f, n); pos.IsValid() {
				return refuse("other code tests for the standard type (%s)", s.At(pos))
			}
		}
	}
	for _, f := range s.files {
		if other := s.otherBuildWith(f, regexp.MustCompile(`(\.\(|case .*)\*?`+path.Base(s.standard)+`\.`)); other != "" {
			return refuse("%s, which this build leaves out, tests for the standard type", other)
		}
	}
	return nil
}

// testsType returns where n depends on a value having one of the standard types, if it does.
func (s *swap) testsType(f *source.File, n ast.Node) token.Pos {
	info := f.Pkg.TypesInfo
	var tested []ast.Expr
	switch n := n.(type) {
	case *ast.TypeAssertExpr:
		if n.Type != nil && s.differs(info.TypeOf(n.Type)) && !s.isOwnPool(f, n.X) {
			return n.Type.Pos()
		}
	case *ast.CaseClause:
		tested = slices.DeleteFunc(slices.Clone(n.List), func(e ast.Expr) bool { return !info.Types[e].IsType() })
	case *ast.Ident: // generic code may assert its type argument
		if gocmd.IsOwn(f.Pkg) && slices.ContainsFunc(slices.Collect(info.Instances[n].TypeArgs.Types()), s.differs) {
			return n.Pos()
		}
	case *ast.CallExpr: // as in reflect.TypeOf(&gzip.Writer{}), or a test's IsType
		if signature, ok := info.TypeOf(n.Fun).(*types.Signature); ok && takesAny(signature) {
			tested = slices.DeleteFunc(slices.Clone(n.Args), func(e ast.Expr) bool { return !isBlank(f, e) })
		}
		if f.Callee(n) == "(*sync.Pool).Put" && slices.Contains(s.files, f) {
			tested = n.Args
		}
	}
	for _, e := range tested {
		if s.differs(info.TypeOf(e)) {
			return e.Pos()
		}
	}
	return token.NoPos
}

func takesAny(signature *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool {
		methods, ok := v.Type().Underlying().(*types.Interface)
		return ok && methods.Empty()
	})
}

// isBlank reports whether e is a value that is made only for its type.
func isBlank(f *source.File, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return isBlank(f, e.X)
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		return f.Callee(e) == "new" || f.Pkg.TypesInfo.Types[e.Fun].IsType()
	}
	return false
}

// isOwnPool reports whether e is a Get from a sync.Pool of another package, which no
// value of ours can get into. Many libraries pool their own compressors that way.
func (s *swap) isOwnPool(f *source.File, e ast.Expr) bool {
	if f.Pkg.PkgPath == s.files[0].Pkg.PkgPath {
		return false
	}
	if get, ok := ast.Unparen(e).(*ast.CallExpr); !ok || f.Callee(get) != "(*sync.Pool).Get" {
		return false
	}
	for _, other := range s.FilesOf(f.Pkg) {
		for n := range ast.Preorder(other.File) {
			if put, ok := n.(*ast.CallExpr); ok && other.Callee(put) == "(*sync.Pool).Put" && types.IsInterface(other.Pkg.TypesInfo.TypeOf(put.Args[0])) {
				return false
			}
		}
	}
	return true
}
