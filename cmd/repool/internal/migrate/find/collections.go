package find

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// calleeOf returns the full name of the function that n calls, or "".
func calleeOf(n node) string {
	if statement, ok := source.Is[*ast.ExprStmt](n); ok {
		n = n.At(statement.X)
	}
	if call, ok := source.Is[*ast.CallExpr](n); ok {
		if f, ok := n.At(call.Fun).Object().(*types.Func); ok {
			return f.FullName()
		}
	}
	return ""
}

// noteCollector notes code that counts on the collector to empty a pool. A
// repool.Pool lets its values go by time.
func (s *search) noteCollector(n node, call *ast.CallExpr) {
	switch calleeOf(n) {
	case "runtime.SetFinalizer", "runtime.AddCleanup", "weak.Make":
		if len(call.Args) > 0 {
			s.Finalized = append(s.Finalized, n.At(call.Args[0]))
			s.blockFinalizedOwner(n, n.At(call.Args[0]).Type())
		}
	case "runtime.GC":
		statement := n.Parent()
		next, hasNext := statement.NextSibling()
		_, hasPrevious := statement.PrevSibling()
		field := statement.Parent().ParentEdgeKind()
		isLoopsBody := !hasNext && !hasPrevious && (field == edge.ForStmt_Body || field == edge.RangeStmt_Body)
		if isLoopsBody || hasNext && calleeOf(node{Cursor: next, File: n.File}) == "runtime.GC" {
			s.collectors = append(s.collectors, n)
		}
	}
}

// blockFinalizedOwner blocks the pools inside a value that is given a finalizer. A
// repool.Pool points to itself, and Go runs no finalizer of a value that does.
func (s *search) blockFinalizedOwner(call node, owner types.Type) {
	if pointer, ok := owner.Underlying().(*types.Pointer); ok && calleeOf(call) == "runtime.SetFinalizer" {
		for _, field := range fieldsWithPools(pointer.Elem()) {
			s.block(call.File.PlaceOf(field), call, "its struct has a finalizer, which would run only if the field were a pointer")
		}
	}
}

// checkCollections blocks a group if a Get follows two collections in a row, in the
// same function or in one that it calls.
func (s *search) checkCollections(g *Group) {
	for _, collection := range s.collectors {
		for n := range declarationOf(collection).Inside() {
			isGet := func(get node) bool {
				f, ok := n.Object().(*types.Func)
				return get.Place() == n.Place() || ok && s.functions[n.File.PlaceOf(f)].Valid() && s.functions[n.File.PlaceOf(f)].Place() == declarationOf(get).Place()
			}
			if n.Node().Pos() > collection.Node().Pos() && slices.ContainsFunc(g.Gets, isGet) {
				g.Obstacles = append(g.Obstacles, fmt.Sprintf("code expects collections to empty it (%s). With repool, call Clear there", collection))
				return
			}
		}
	}
}

// declarationOf returns the declaration of the file that n is in.
func declarationOf(n node) node {
	for outer := range n.Around() {
		if outer.ParentEdgeKind() == edge.File_Decls {
			return outer
		}
	}
	return n
}
