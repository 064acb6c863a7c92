package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Leak is a place where pooled memory is let out, and the Put that gives it back.
type Leak struct{ At, Put source.Node }

// Clone returns the change that lets a copy out in place of pooled memory. The others are the
// leaks that get a copy too.
//
//	return buf.Bytes()    →    return bytes.Clone(buf.Bytes())
//
// A copy is the same only if it is made after the last write, and if its capacity and its
// address make no difference.
func (b *Build) Clone(leak Leak, others []Leak) (change source.Change, err error) {
	defer recoverAs(&err)
	h, slice, ok := leak.handover()
	if !ok {
		return change, errors.New("it is not one slice of plain values")
	}
	pkg, since := "slices", "go1.21"
	if types.Identical(slice.Type(), types.NewSlice(types.Typ[types.Byte])) {
		pkg, since = "bytes", "go1.20"
	}
	if !slice.File.HasGo(since) {
		return change, fmt.Errorf("%s.Clone is newer than the module's go line", pkg)
	}
	var copied []lifetime.Handover
	for _, other := range others {
		if h, _, ok := other.handover(); ok {
			copied = append(copied, h)
		}
	}
	fate := b.Lifetime.OnlyThrough(h, copied)
	if fate.Compared.IsValid() {
		return change, fmt.Errorf("its address is compared (%s)", b.Where(fate.Compared))
	}
	if err := b.checkCapacity("a copy", fate); err != nil {
		return change, err
	}
	e := slice.File.Edit()
	e.Insert(slice.Node().Pos(), e.Import(slice.Node().Pos(), pkg)+"Clone(")
	e.Insert(slice.Node().End(), ")")
	return *e.Change, checkEditable(slice.File)
}

// handover returns the statement of a leak, and the one slice that it could let out.
func (leak Leak) handover() (h lifetime.Handover, slice source.Node, ok bool) {
	var stmt source.Node
	var values []ast.Expr
	switch h.Stmt, stmt, _ = source.Enclosing[ast.Stmt](leak.At); s := h.Stmt.(type) {
	case *ast.ReturnStmt:
		values = s.Results
	case *ast.SendStmt:
		values = []ast.Expr{s.Value}
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN && len(s.Lhs) == 1 {
			values = s.Rhs
		}
	}
	values = slices.DeleteFunc(slices.Clone(values), func(e ast.Expr) bool { return !isSlice(stmt.At(e).Type()) })
	if len(values) != 1 {
		return h, slice, false
	}
	slice = stmt.At(values[0])
	if has(stmt, func(later ast.Expr) bool { return later.Pos() > values[0].End() && mayRunCode(stmt.At(later)) }) {
		return h, slice, false // the copy is made before that operand
	}
	if _, isBasic := elemOf(slice.Type()).Underlying().(*types.Basic); !isBasic {
		return h, slice, false
	}

	// The Put may be inside a function that is deferred.
	function, _ := stmt.Function()
	for n := range leak.Put.Around() {
		if call, isCall := source.Is[*ast.CallExpr](n); isCall {
			if around, _ := n.Function(); around.Node() == function.Node() {
				h.Put = call
				return h, slice, true
			}
		}
	}
	return h, slice, false
}
