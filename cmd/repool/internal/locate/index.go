// Package locate finds the frames of a profile in the source.
//
// The profile may be of another machine's build, or of slightly older source. So a
// frame is matched by the name of its function, and its line is counted from that
// function's first.
package locate

import (
	"go/ast"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// An Owner is whose code a frame is in.
type Owner int

const (
	Standard Owner = iota
	Dependency
	User
)

// An Index finds frames in one program.
type Index struct {
	*gocmd.Program
	Files []*source.File // each with its package without tests, unless it is a test

	exact     bool
	isChosen  func(*packages.Package) bool
	modules   []string // the user's
	byPackage map[string][]*source.File
	byBase    map[string][]*source.File
	found     map[allocs.Frame]Place
}

// NewIndex returns an index of program. If exact is set, the profiles are of this very
// source. A main package is looked in only if isChosen accepts it, since all have one name.
func NewIndex(program *gocmd.Program, exact bool, isChosen func(*packages.Package) bool) *Index {
	x := &Index{Program: program, exact: exact, isChosen: isChosen,
		byPackage: map[string][]*source.File{}, byBase: map[string][]*source.File{}, found: map[allocs.Frame]Place{}}
	for _, f := range source.FilesOf(program) {
		if m := f.Pkg.Module; m != nil && gocmd.IsOwn(f.Pkg) && !slices.Contains(x.modules, m.Path) {
			x.modules = append(x.modules, m.Path)
		}
		x.add(f)
	}
	return x
}

func (x *Index) add(f *source.File) {
	x.Files = append(x.Files, f)
	x.byBase[filepath.Base(f.Name)] = append(x.byBase[filepath.Base(f.Name)], f)
	x.byPackage[f.Pkg.PkgPath] = append(x.byPackage[f.Pkg.PkgPath], f) // a main package has this name in its tests
	if f.Pkg.Name == "main" && x.isChosen(f.Pkg) {
		x.byPackage["main"] = append(x.byPackage["main"], f)
	}
}

// FilesOf returns the files of a package, with those of its own tests.
func (x *Index) FilesOf(pkg *packages.Package) []*source.File { return x.byPackage[pkg.PkgPath] }

// A Place is a frame in the source.
type Place struct {
	Frame allocs.Frame
	Owner Owner
	File  *source.File // nil if the frame was not found
	Func  ast.Node     // a declaration, a literal, or a loop over a function
	Line  int          // where the frame's line should be now
}

// Find returns the place of a frame.
func (x *Index) Find(frame allocs.Frame) Place {
	p, ok := x.found[frame]
	if !ok {
		p = x.find(frame)
		x.found[frame] = p
	}
	return p
}

func (x *Index) find(frame allocs.Frame) Place {
	pkg, name := frame.Split()
	if path.Base(frame.File) == "_testmain.go" { // which go test writes
		return Place{Frame: frame}
	}
	p := Place{Frame: frame, Owner: x.ownerOfPath(pkg)}

	// A closure that is inlined takes the package of its new place, and keeps its file.
	files := x.byLikeness(frame.File, x.byPackage[pkg])
	if closureName.MatchString(name) {
		others := slices.DeleteFunc(slices.Clone(x.byBase[path.Base(frame.File)]), func(f *source.File) bool { return f.Pkg.Name == "main" })
		files = x.byLikeness(frame.File, slices.Concat(files, others))
	}
	for _, f := range files {
		if p.Func = x.function(f, frame, name); p.Func != nil {
			p.File, p.Owner, p.Line = f, ownerOf(f.Pkg), frame.Line
			if _, isVariable := p.Func.(*ast.GenDecl); frame.StartLine > 0 && !x.exact && !isVariable {
				p.Line += x.Line(p.Func.Pos()) - frame.StartLine
			}
			break
		}
	}
	return p
}

func ownerOf(pkg *packages.Package) Owner {
	switch {
	case gocmd.IsOwn(pkg):
		return User
	case gocmd.IsStandard(pkg):
		return Standard
	}
	return Dependency
}

func (x *Index) ownerOfPath(pkg string) Owner {
	first, _, _ := strings.Cut(pkg, "/")
	switch files := x.byPackage[pkg]; {
	case len(files) > 0:
		return ownerOf(files[0].Pkg)
	case pkg == "main", slices.ContainsFunc(x.modules, func(m string) bool { return strings.HasPrefix(pkg+"/", m+"/") }):
		return User
	case strings.Contains(first, "."):
		return Dependency
	}
	return Standard
}

// byLikeness sorts files by how much of the end of their path they share with name.
func (x *Index) byLikeness(name string, files []*source.File) []*source.File {
	likeness := func(f *source.File) (n int) {
		for a, b := name, filepath.ToSlash(f.Name); path.Base(a) == path.Base(b) && path.Dir(a) != a; a, b = path.Dir(a), path.Dir(b) {
			n++
		}
		return n
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *source.File) int { return likeness(b) - likeness(a) })
}

// Line returns the line of a position, as a profile would give it.
func (x *Index) Line(pos token.Pos) int { return x.Fset.Position(pos).Line }

// HasUsers reports whether a function of the user's source is on a sample's stack.
func (x *Index) HasUsers(s allocs.Sample) bool {
	return slices.ContainsFunc(s.Stack, func(frame allocs.Frame) bool {
		p := x.Find(frame)
		return p.Owner == User && p.File != nil
	})
}

// IsIn reports whether the named file is in a package that matches.
func (x *Index) IsIn(name string, matches func(*packages.Package) bool) bool {
	return slices.ContainsFunc(x.byBase[filepath.Base(name)], func(f *source.File) bool { return f.Name == name && matches(f.Pkg) })
}
