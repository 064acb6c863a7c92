package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"path/filepath"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// Root returns the node of the whole file.
func (f *File) Root() Node {
	if f.tree == nil {
		f.tree = inspector.New([]*ast.File{f.File})
	}
	root, _ := f.tree.Root().FirstChild()
	return Node{root, f}
}

// NodeAt returns the innermost node that has the character at pos, or else the file's.
func (f *File) NodeAt(pos token.Pos) Node {
	if c, ok := f.Root().FindByPos(pos, pos+1); ok {
		return Node{c, f}
	}
	return f.Root()
}

// A Node is a piece of syntax that knows what is around it.
type Node struct {
	inspector.Cursor
	File *File
}

// Is returns the syntax of n, if it is a T.
func Is[T ast.Node](n Node) (T, bool) {
	syntax, ok := n.Node().(T)
	return syntax, ok
}

// Enclosing returns the innermost T that n is, or is in.
func Enclosing[T ast.Node](n Node) (syntax T, at Node, ok bool) {
	for at = range n.Around() {
		if syntax, ok = Is[T](at); ok {
			break
		}
	}
	return syntax, at, ok
}

// Inside yields n, and all that is in it.
func (n Node) Inside() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := range n.Preorder() {
			if !yield(Node{c, n.File}) {
				return
			}
		}
	}
}

// Around yields n, and then each node that it is in.
func (n Node) Around() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := range n.Enclosing() {
			if !yield(Node{c, n.File}) {
				return
			}
		}
	}
}

// Up returns the parent of n, which field of it n is in, and n's index there. It
// looks through parentheses.
func (n Node) Up() (parent Node, field edge.Kind, index int) {
	outer := n.UnparenEnclosing()
	field, index = outer.ParentEdge()
	return Node{outer.Parent(), n.File}, field, index
}

// Parent is the first result of Up.
func (n Node) Parent() Node { return Node{n.UnparenEnclosing().Parent(), n.File} }

// At returns the node of some syntax in n, without its parentheses.
func (n Node) At(inner ast.Node) Node {
	c, _ := n.FindNode(inner)
	return Node{c.Unparen(), n.File}
}

// Info returns what the type checker knows of n's package.
func (n Node) Info() *types.Info { return n.File.Pkg.TypesInfo }

// Type returns the type of an expression, without the ok of a comma-ok form. That of
// anything else is invalid.
func (n Node) Type() types.Type {
	e, ok := Is[ast.Expr](n)
	if !ok || n.Info().TypeOf(e) == nil {
		return types.Typ[types.Invalid]
	}
	_, isCall := ast.Unparen(e).(*ast.CallExpr)
	if pair, ok := n.Info().TypeOf(e).(*types.Tuple); ok && !isCall {
		return pair.At(0).Type()
	}
	return n.Info().TypeOf(e)
}

// IsNil reports whether n is the word nil.
func (n Node) IsNil() bool {
	_, ok := n.Object().(*types.Nil)
	return ok
}

// IsType reports whether n is a type, and not a value.
func (n Node) IsType() bool {
	e, ok := Is[ast.Expr](n)
	return ok && n.Info().Types[e].IsType()
}

// Object returns what a name or a selector stands for, or nil.
func (n Node) Object() types.Object {
	switch e := n.Node().(type) {
	case *ast.Ident:
		if used := n.Info().Uses[e]; used != nil {
			return used
		}
		return n.Info().Defs[e]
	case *ast.SelectorExpr:
		return n.Info().Uses[e.Sel]
	}
	return nil
}

// Place returns where n is.
func (n Node) Place() Place { return n.File.Span(n.Node().Pos(), n.Node().End()) }

// Line returns the line on which n begins.
func (n Node) Line() int { return n.File.Fset.PositionFor(n.Node().Pos(), n.File.cgo).Line }

// String writes n's position for a sentence.
func (n Node) String() string { return fmt.Sprintf("%s:%d", filepath.Base(n.File.Name), n.Line()) }

// Text returns the source of n.
func (n Node) Text() string { return n.File.Text(n.Node()) }

// Function returns the function literal or declaration that n is in, if any.
func (n Node) Function() (Node, bool) {
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return Node{c, n.File}, true
	}
	return Node{}, false
}

// Builtin returns the name of the built-in function that n calls, or "".
func (n Node) Builtin() string {
	if call, ok := Is[*ast.CallExpr](n); ok {
		if builtin, ok := n.At(call.Fun).Object().(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}
