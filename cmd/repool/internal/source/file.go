// Package source is a Go file that may be edited. It has a cursor for reading the
// file, says whether it may change, and collects edits with the imports and the
// names that they need. It writes nothing to the disk: package apply does that.
package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// Library is the path of repool's root module.
const Library = gocmd.Library

// A File is a file's syntax, with the types that it has in one build.
type File struct {
	*ast.File
	Name    string // absolute; for cgo's output, that of its input
	Fset    *token.FileSet
	Pkg     *packages.Package
	Program *gocmd.Program // nil if the file is from an analysis.Pass

	read   func(name string) ([]byte, error)
	cgo    bool // File is cgo's output
	tree   *inspector.Inspector
	family *family
}

// NewFile returns one of the files of a loaded package.
func NewFile(program *gocmd.Program, pkg *packages.Package, syntax *ast.File) *File {
	f := &File{File: syntax, Name: program.Fset.File(syntax.FileStart).Name(), Fset: program.Fset, Pkg: pkg, Program: program, read: program.ReadFile, family: new(family)}
	if f.cgo = !slices.Contains(pkg.GoFiles, f.Name); f.cgo {
		f.Name = f.Fset.Position(syntax.Package).Filename
	}
	return f
}

// FilesOfPass returns the files of the package that an analyzer is run on. Their Pkg
// has only names, syntax and types. The driver decides whether they are the user's.
func FilesOfPass(pass *analysis.Pass) (all []*File) {
	pkg := &packages.Package{Name: pass.Pkg.Name(), PkgPath: pass.Pkg.Path(), Fset: pass.Fset, Syntax: pass.Files,
		Types: pass.Pkg, TypesInfo: pass.TypesInfo, TypesSizes: pass.TypesSizes, IgnoredFiles: pass.IgnoredFiles, IllTyped: len(pass.TypeErrors) > 0}
	shared := new(family)
	for _, syntax := range pass.Files {
		all = append(all, &File{File: syntax, Name: pass.Fset.File(syntax.FileStart).Name(), Fset: pass.Fset, Pkg: pkg, read: pass.ReadFile, family: shared})
	}
	return all
}

// FileAt returns the one of files that has pos, or nil.
func FileAt(files []*File, pos token.Pos) *File {
	for _, f := range files {
		if f.FileStart <= pos && pos <= f.FileEnd {
			return f
		}
	}
	return nil
}

// IsTest reports whether only go test builds the file.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Name, "_test.go") }

// A Place is a range of a file. Unlike a position or an object, it is the same in every build.
type Place struct {
	File       string
	Start, End int
}

// Span returns the place between two positions.
func (f *File) Span(start, end token.Pos) Place {
	at := f.Fset.PositionFor(start, false)
	return Place{at.Filename, at.Offset, at.Offset + int(end-start)}
}

// PlaceOf returns the place of the name that declares an object.
func (f *File) PlaceOf(object types.Object) Place {
	return f.Span(object.Pos(), object.Pos()+token.Pos(len(object.Name())))
}

// Bytes returns the text that the file's positions refer to. It is nil if the text
// is no longer to be had, and then the file is not editable.
func (f *File) Bytes() []byte {
	parsed := f.Fset.File(f.FileStart)
	if text, err := f.read(parsed.Name()); err == nil && len(text) == parsed.Size() {
		return text
	}
	return nil
}

// Text returns the source of some syntax in the file.
func (f *File) Text(n ast.Node) string { return f.Between(n.Pos(), n.End()) }

// Between returns the source between two positions of the file.
func (f *File) Between(start, end token.Pos) string {
	text := f.Bytes()
	if text == nil {
		return ""
	}
	return string(text[start-f.FileStart : end-f.FileStart])
}

// LineEnd moves a position past the comment that ends its line, if only that follows.
func (f *File) LineEnd(pos token.Pos) token.Pos {
	text := f.Bytes()
	if text == nil {
		return pos
	}
	return f.FileStart + token.Pos(lineEnd(text, int(pos-f.FileStart)))
}

// HasComment reports whether a comment starts between two positions.
func (f *File) HasComment(start, end token.Pos) bool {
	return slices.ContainsFunc(f.Comments, func(c *ast.CommentGroup) bool { return start <= c.Pos() && c.Pos() < end })
}

// Callee returns the full name of the function or method that a call names, such as
// "io.ReadAll" or "(*bytes.Buffer).Write". For a built-in it is just "make".
func (f *File) Callee(call *ast.CallExpr) string {
	switch callee := typeutil.Callee(f.Pkg.TypesInfo, call).(type) {
	case *types.Func:
		return callee.FullName()
	case *types.Builtin:
		return callee.Name()
	}
	return ""
}

// Relative shortens a path that is under the working directory.
func Relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if short, ok := gocmd.Within(dir, path); ok {
			return short
		}
	}
	return path
}

// variants returns f's package with and without its tests, and its external tests.
func (f *File) variants() []*packages.Package {
	if f.Program == nil {
		return []*packages.Package{f.Pkg}
	}
	return slices.DeleteFunc(slices.Clone(f.Program.Packages), func(p *packages.Package) bool { return p.Dir != filepath.Dir(f.Name) && p != f.Pkg })
}
