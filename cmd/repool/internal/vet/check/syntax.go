package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
)

// fileAt returns the file that has pos, or nil.
func (c *checker) fileAt(pos token.Pos) *source.File { return source.FileAt(c.files, pos) }

// enclosing returns the innermost node of type N around pos.
func enclosing[N ast.Node](c *checker, pos token.Pos) (node N, at source.Node, ok bool) {
	if f := c.fileAt(pos); f != nil {
		return source.Enclosing[N](f.NodeAt(pos))
	}
	return node, at, false
}

// callAt returns the call whose left parenthesis, its position in SSA, is at pos.
func (c *checker) callAt(pos token.Pos) (*ast.CallExpr, source.Node, bool) {
	call, at, ok := enclosing[*ast.CallExpr](c, pos)
	return call, at, ok && call.Lparen == pos
}

// start moves the position of a call to where a reader sees it begin.
func (c *checker) start(pos token.Pos) token.Pos {
	if call, _, ok := c.callAt(pos); ok {
		return call.Pos()
	}
	return pos
}

func (c *checker) where(pos token.Pos) string {
	at := c.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

// quote returns the call at pos as it is written, shortened if it is long.
func (c *checker) quote(pos token.Pos) string {
	call, _, ok := c.callAt(pos)
	if !ok {
		return "the call"
	}
	if text := types.ExprString(call); len(text) <= 48 {
		return text
	}
	return types.ExprString(call.Fun) + "(...)"
}

// describe names a Put and says where it is.
func (c *checker) describe(put flow.Put) string {
	text := c.quote(put.Pos) + " at " + c.where(put.Pos)
	if put.Defer != nil {
		return "the deferred " + text
	}
	return text
}

func (c *checker) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.Pkg {
			return ""
		}
		return pkg.Name()
	})
}

func (c *checker) relatePut(d *finding, pos token.Pos) {
	d.Related = append(d.Related, analysis.RelatedInformation{Pos: c.start(pos), Message: "the Put"})
}

// statementOf returns the statement that is just the call at pos, and stands
// directly in a block.
func (c *checker) statementOf(pos token.Pos) (source.Node, bool) {
	_, at, ok := c.callAt(pos)
	if !ok {
		return at, false
	}
	_, ok = at.Parent().Node().(*ast.ExprStmt)
	return at.Parent(), ok && inBlock(at.Parent())
}

func inBlock(stmt source.Node) bool {
	return stmt.ParentEdgeIndex() >= 0
}
