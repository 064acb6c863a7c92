package source

import (
	"cmp"
	"go/ast"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// WhyNotEditable returns why the file must not be edited, as in "is generated", or "".
func (f *File) WhyNotEditable() string {
	switch {
	case f.Program != nil && !gocmd.IsOwn(f.Pkg):
		return "is not in your modules"
	case f.cgo:
		return "uses cgo"
	case ast.IsGenerated(f.File) || f.hasLineDirective():
		return "is generated"
	case slices.ContainsFunc(f.variants(), func(p *packages.Package) bool { return p.IllTyped && p.PkgPath == f.Pkg.PkgPath }):
		return "is in a package that does not compile with its tests"
	case f.Bytes() == nil:
		return "has changed since it was read"
	case f.leadsOutside():
		return "is a link to a file outside your modules"
	case f.Program != nil && f.Program.HasTwin(f.Name):
		return "is linked into the build under two names"
	}
	return ""
}

func (f *File) hasLineDirective() bool {
	for _, group := range f.Comments {
		for _, c := range group.List {
			isDirective := strings.HasPrefix(c.Text[2:], "line ") && strings.Contains(c.Text, ":")
			if isDirective && (c.Text[1] == '*' || f.Fset.PositionFor(c.Pos(), false).Column == 1) {
				return true
			}
		}
	}
	return false
}

// leadsOutside reports whether a write to the file would change one that is not the user's.
func (f *File) leadsOutside() bool {
	target := gocmd.Resolve(f.Name)
	if target == f.Name {
		return false
	}
	modules := []string{moduleOf(f.Name)}
	if f.Program != nil {
		for _, p := range f.Program.Packages {
			if p.Module != nil && gocmd.IsOwn(p) {
				modules = append(modules, p.Module.Dir)
			}
		}
	}
	return !slices.ContainsFunc(modules, func(dir string) bool { return gocmd.Resolve(dir) == moduleOf(target) })
}

// moduleOf returns the directory of a file's module, or else the file's own.
func moduleOf(name string) string {
	return cmp.Or(gocmd.Nearest(filepath.Dir(name), "go.mod"), filepath.Dir(name))
}

// Generics is the release that brought type parameters and the word any.
const Generics = "go1.18"

// HasLanguage reports whether the compiler lets the file use the syntax of a release,
// such as [Generics].
func (f *File) HasLanguage(release string) bool {
	return isAtLeast(f.Pkg.TypesInfo.FileVersions[f.File], release) && (f.GoVersion != "" || isAtLeast(f.goLine(), release))
}

// HasGo reports whether the file may use all that came with a release, also in the standard
// library. The compiler here would accept a newer function, but not everyone's would.
func (f *File) HasGo(release string) bool {
	return f.HasLanguage(release) && isAtLeast(f.goLine(), release)
}

// goLine returns the version in the go line of the file's module, or "" if there is no module.
func (f *File) goLine() string {
	if m := f.Pkg.Module; m != nil && m.GoVersion == "" {
		return "go1.16" // what go assumes
	}
	return f.Pkg.Types.GoVersion()
}

func isAtLeast(declared, release string) bool {
	return !version.IsValid(declared) || version.Compare(declared, release) >= 0
}
