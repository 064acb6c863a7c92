package rule

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// checkInitialization refuses a new variable, which is declared above some code, if an earlier one
// calls its user. Go sets the variables of a package in their order, but lets one wait for those
// that its functions name. It does not see a method that is called through an interface.
func (b *Build) checkInitialization(user, above source.Node) error {
	declarations := map[token.Pos]source.Node{} // by the position of each name, which test variants share
	var initializers []source.Node
	for _, f := range b.Files {
		if f.Pkg.PkgPath != user.File.Pkg.PkgPath {
			continue
		}
		for _, decl := range f.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				declarations[decl.Name.Pos()] = f.Root().At(decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					spec, ok := spec.(*ast.ValueSpec)
					if !ok {
						continue
					}
					n := f.Root().At(spec)
					for _, name := range spec.Names {
						declarations[name.Pos()] = n
					}
					isEarlier := f.Name < above.File.Name || f == above.File && spec.Pos() < topOf(above).Node().Pos()
					if isEarlier && has(n, func(call *ast.CallExpr) bool { return !n.At(call.Fun).IsType() }) {
						initializers = append(initializers, n)
					}
				}
			}
		}
	}
	slices.SortStableFunc(initializers, func(a, b source.Node) int { return strings.Compare(a.File.Name, b.File.Name) })
	for i, n := range initializers {
		switch target := topOf(user).Node(); {
		case !b.reached(n, declarations, true)[target]:
		case !b.reached(n, declarations, false)[target]:
			return fmt.Errorf("the variable at %s may call its function before a new variable is set", n)
		case i+1 < len(initializers):
			return fmt.Errorf("the variable at %s would wait for a new variable, and be set after the one at %s", n, initializers[i+1])
		}
	}
	return nil
}

type reachKey struct {
	from           ast.Node
	throughMethods bool
}

// reached returns the declarations that from leads to through the names that it uses, and perhaps
// through the methods of each type that it has a value of.
func (b *Build) reached(from source.Node, declarations map[token.Pos]source.Node, throughMethods bool) map[ast.Node]bool {
	key := reachKey{from.Node(), throughMethods}
	if found, ok := b.reaches[key]; ok {
		return found
	}
	found, seen, todo := map[ast.Node]bool{}, map[token.Pos]bool{}, []source.Node{from}
	reach := func(object types.Object) {
		if n, ok := declarations[object.Pos()]; ok && !seen[object.Pos()] && n != from {
			seen[object.Pos()], found[topOf(n).Node()], todo = true, true, append(todo, n)
		}
	}
	reachMethodsIn := lifetime.Holding(func(t types.Type) bool {
		if named, ok := t.(*types.Named); ok {
			for method := range named.Methods() {
				reach(method)
			}
		}
		return false
	})
	for ; len(todo) > 0; todo = todo[1:] {
		for n := range todo[0].Inside() {
			if object := n.Object(); object != nil {
				if reach(object); throughMethods && object.Pkg() != nil && object.Pkg().Path() == from.File.Pkg.PkgPath {
					reachMethodsIn(object.Type())
				}
			}
		}
	}
	b.reaches[key] = found
	return found
}
