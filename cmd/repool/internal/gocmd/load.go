package gocmd

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A Program is the syntax and types of some packages, of their tests, and of all
// that they import.
type Program struct {
	Fset *token.FileSet

	// Packages lists imports before their importers. A package with tests is here
	// twice, with and without them, and the two share their syntax. A package that
	// does not compile is IllTyped, and so are its importers.
	Packages []*packages.Package

	// IsWhole means that no other code will call these packages, and that they are
	// built for no other platform.
	IsWhole bool

	sources map[string][]byte
}

// Load reads the packages that the patterns match.
func (g *Go) Load(ctx context.Context, patterns []string) (*Program, error) {
	return g.LoadWith(ctx, nil, patterns)
}

// LoadWith is Load, as if files had the given contents.
func (g *Go) LoadWith(ctx context.Context, files map[string][]byte, patterns []string) (*Program, error) {
	widened, isOwn, err := g.withOwn(ctx, patterns)
	if err != nil {
		return nil, fmt.Errorf("loading the packages: %w", err)
	}
	p, err := g.read(ctx, files, widened, true)
	if err != nil {
		return nil, err
	}
	for _, pkg := range p.Packages {
		if pkg.Module != nil && isOwn(pkg.Module.Dir) {
			pkg.Module.Main = true
		}
	}
	return p, nil
}

// LoadExactly reads only what go build reads for the patterns, or go test.
func (g *Go) LoadExactly(ctx context.Context, patterns []string, tests bool) (*Program, error) {
	return g.read(ctx, nil, patterns, tests)
}

func (g *Go) read(ctx context.Context, files map[string][]byte, patterns []string, tests bool) (*Program, error) {
	if err := g.CheckReadable(); err != nil {
		return nil, err
	}
	p := &Program{Fset: token.NewFileSet(), sources: map[string][]byte{}}
	var mu sync.Mutex
	config := &packages.Config{
		Context: ctx, Dir: g.Dir, Env: append(g.Command(ctx).Env, "GOROOT="+g.GOROOT), Fset: p.Fset, Tests: tests,
		Mode:       packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest,
		BuildFlags: slices.Concat(g.Flags, []string{"-trimpath=false"}),
		Overlay:    map[string][]byte{},
		ParseFile: func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
			mu.Lock()
			p.sources[name] = src
			mu.Unlock()
			return parser.ParseFile(fset, name, src, parser.AllErrors|parser.ParseComments|parser.SkipObjectResolution)
		},
	}
	for name := range g.Overlay {
		if src, err := g.Overlay.ReadFile(name); err == nil {
			config.Overlay[name] = src
		}
	}
	maps.Copy(config.Overlay, files)
	roots, err := g.load(config, patterns)
	if err != nil {
		return nil, fmt.Errorf("loading the packages: %w", err)
	}
	// The main package that go generates for a test is of no interest.
	roots = slices.DeleteFunc(roots, func(p *packages.Package) bool { return p.Name == "main" && strings.HasSuffix(p.ID, ".test") })
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	p.Packages = slices.Collect(packages.Postorder(roots))
	return p, nil
}

var pathMu sync.Mutex

// load puts g's toolchain first on the PATH while the loader runs. The loader takes the go
// that it finds there, and asks for its version in a way that GOTOOLCHAIN does not reach.
// It would then check a newer standard library by the rules of an older Go.
func (g *Go) load(config *packages.Config, patterns []string) ([]*packages.Package, error) {
	pathMu.Lock()
	defer pathMu.Unlock()
	path := os.Getenv("PATH")
	if err := os.Setenv("PATH", filepath.Join(g.GOROOT, "bin")+string(os.PathListSeparator)+path); err != nil {
		return nil, err
	}
	defer os.Setenv("PATH", path) //nolint:errcheck // it was valid before
	return packages.Load(config, patterns...)
}

// HasTwin reports whether the build has a loaded file under a second name too, through a link.
func (p *Program) HasTwin(name string) bool {
	text := p.sources[name]
	for other, src := range p.sources {
		if other != name && bytes.Equal(src, text) && IsSameFile(name, other) {
			return true
		}
	}
	return false
}

// ReadFile returns a file as it was when it was loaded, which is what the
// positions in its syntax refer to.
func (p *Program) ReadFile(name string) ([]byte, error) {
	src, ok := p.sources[name]
	if !ok {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	return src, nil
}

// IsOwn reports whether a loaded package is the user's own, and so may be edited. Load
// sets Module.Main for all of [Go.OwnModules].
func IsOwn(p *packages.Package) bool {
	return p.Module != nil && p.Module.Main || strings.HasPrefix(p.PkgPath, "command-line-arguments")
}

// IsStandard reports whether a loaded package is in the standard library.
func IsStandard(p *packages.Package) bool { return p.Module == nil && !IsOwn(p) }

// IsConstrained reports whether some platforms or build tags leave a loaded file out.
func (p *Program) IsConstrained(name string) bool {
	header, _, _ := strings.Cut("\n"+string(p.sources[name]), "\npackage ")
	nowhere := build.Context{GOOS: "none", GOARCH: "none", Compiler: "gc",
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	nameFits, _ := nowhere.MatchFile(filepath.Split(name))
	return !nameFits || strings.Contains(header, "//go:build") || strings.Contains(header, "// +build")
}
