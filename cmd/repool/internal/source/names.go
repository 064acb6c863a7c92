package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// Lookup returns what a name means at pos, or nil.
func (f *File) Lookup(name string, pos token.Pos) types.Object {
	scope := f.Pkg.TypesInfo.Scopes[f.File]
	if scope == nil {
		return nil
	}
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, object := scope.LookupParent(name, pos)
	return object
}

// IsBuiltin reports whether a name such as len or int has its usual meaning at pos,
// in every build.
func (f *File) IsBuiltin(name string, pos token.Pos) bool {
	return f.Lookup(name, pos) == types.Universe.Lookup(name) && !f.IsDeclared(name)
}

// IsDeclared reports whether the package declares a name at its top level: in this
// build, in its tests, or in any other build.
func (f *File) IsDeclared(name string) bool {
	isName := func(id *ast.Ident) bool { return id.Name == name }
	for _, file := range f.Siblings() {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv == nil && isName(decl.Name) {
					return true
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if t, ok := spec.(*ast.TypeSpec); ok && isName(t.Name) {
						return true
					}
					if v, ok := spec.(*ast.ValueSpec); ok && slices.ContainsFunc(v.Names, isName) {
						return true
					}
				}
			}
		}
	}
	return false
}

// FreshGlobal returns a name like the given one for a declaration at the top level. No
// file of the package has it, in any build, so it hides nothing and nothing hides it.
// Taken, if not nil, has the names that other changes declare.
func (f *File) FreshGlobal(name string, taken func(string) bool) string {
	if f.family.names == nil {
		f.family.names = map[string]bool{}
		for _, file := range f.Siblings() {
			for n := range ast.Preorder(file) {
				if id, ok := n.(*ast.Ident); ok {
					f.family.names[id.Name] = true
				}
			}
		}
	}
	return FirstFree(name, func(name string) bool { return taken != nil && taken(name) || f.family.names[name] })
}

// A family is what the files of one package find out about each other, when one first asks.
type family struct {
	files []*ast.File
	names map[string]bool
}

// FreshLocal returns a name like the given one that nothing in scope uses.
func FreshLocal(name string, scope ast.Node) string {
	return FirstFree(name, func(name string) bool { return Mentions(scope, name) })
}

// FirstFree returns name, with a number if it is taken.
func FirstFree(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}

// Mentions reports whether some syntax has an identifier of that name.
func Mentions(n ast.Node, name string) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// Siblings returns the syntax of every file of f's package: f itself, the tests, and the
// files of other builds. Those that were not loaded have no types and no usable positions.
func (f *File) Siblings() []*ast.File {
	if f.family.files != nil {
		return f.family.files
	}
	seen := map[string]bool{}
	add := func(name string, file *ast.File) {
		if !seen[name] && file != nil && file.Name.Name == f.File.Name.Name {
			f.family.files = append(f.family.files, file)
		}
		seen[name] = true
	}
	for _, p := range f.variants() {
		for _, file := range p.Syntax {
			add(f.Fset.File(file.FileStart).Name(), file)
		}
	}
	dir := filepath.Dir(f.Name)
	entries, _ := os.ReadDir(dir) // go has listed it
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); filepath.Ext(name) == ".go" && !seen[name] {
			file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution) // it returns what it has
			add(name, file)
		}
	}
	return f.family.files
}
