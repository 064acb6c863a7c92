package instrument

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
)

// rewritePool turns the toolchain's sync/pool.go into the half of a Pool that
// _graft/sync.go completes. It fails unless it makes each change exactly once.
func rewritePool(src []byte) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "pool.go", src, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	changes := []struct {
		of    string
		apply func(ast.Node) bool
	}{
		{"type Pool", addState},
		{"Pool.Get", getWithoutNew},
		{"Pool.Put", putWithDiscard},
		{"poolCleanup", countLossesFirst},
	}
	var missing []error
	for _, change := range changes {
		made := 0
		ast.Inspect(file, func(n ast.Node) bool {
			if change.apply(n) {
				made++
			}
			return true
		})
		if made != 1 {
			missing = append(missing, fmt.Errorf("%s is not as expected", change.of))
		}
	}
	if missing != nil {
		return nil, errors.Join(missing...)
	}
	var out bytes.Buffer
	err = format.Node(&out, files, file)
	return out.Bytes(), err
}

func addState(n ast.Node) bool {
	spec, ok := n.(*ast.TypeSpec)
	if !ok || spec.Name.Name != "Pool" {
		return false
	}
	pool, ok := spec.Type.(*ast.StructType)
	if ok {
		state := &ast.Field{Names: []*ast.Ident{{Name: "probe", NamePos: pool.Fields.Closing}}, Type: ast.NewIdent("poolProbeState")}
		pool.Fields.List = append(pool.Fields.List, state)
	}
	return ok
}

// getWithoutNew renames Get, and has it return nil on a miss.
func getWithoutNew(n ast.Node) bool {
	get := function(n, "Get")
	if get == nil {
		return false
	}
	get.Name.Name = "take"
	before := len(get.Body.List)
	get.Body.List = slices.DeleteFunc(get.Body.List, func(s ast.Stmt) bool {
		test, ok := s.(*ast.IfStmt)
		return ok && types.ExprString(test.Cond) == "x == nil && p.New != nil"
	})
	return len(get.Body.List) == before-1
}

// putWithDiscard renames Put, and has it own up to the values that it drops at random.
func putWithDiscard(n ast.Node) (found bool) {
	put := function(n, "Put")
	if put == nil {
		return false
	}
	put.Name.Name = "keep"
	ast.Inspect(put, func(n ast.Node) bool {
		if test, ok := n.(*ast.IfStmt); ok && types.ExprString(test.Cond) == "runtime_randn(4) == 0" {
			callFirst(test.Body, &ast.SelectorExpr{X: &ast.Ident{Name: "p", NamePos: test.Body.Lbrace}, Sel: ast.NewIdent("discard")})
			found = true
		}
		return true
	})
	return found
}

func countLossesFirst(n ast.Node) bool {
	cleanup := function(n, "poolCleanup")
	if cleanup != nil {
		callFirst(cleanup.Body, &ast.Ident{Name: "countLosses", NamePos: cleanup.Body.Lbrace})
	}
	return cleanup != nil
}

// function returns n if it is the named function or method.
func function(n ast.Node, name string) *ast.FuncDecl {
	if f, ok := n.(*ast.FuncDecl); ok && f.Name.Name == name && f.Body != nil {
		return f
	}
	return nil
}

func callFirst(block *ast.BlockStmt, callee ast.Expr) {
	block.List = slices.Insert(block.List, 0, ast.Stmt(&ast.ExprStmt{X: &ast.CallExpr{Fun: callee}}))
}
