package stage

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// A Package is what go list says of one. With tests, a directory may have several.
type Package struct {
	ImportPath, Name, Dir, ForTest string
	Standard, DepOnly              bool
	Module                         *Module
	Imports                        []string

	GoFiles, CgoFiles, SFiles, EmbedFiles []string
	DefaultGODEBUG                        string

	Error *struct{ Err string }
}

const packageFields = "ImportPath,Name,Dir,ForTest,Standard,DepOnly,Module,Imports,GoFiles,CgoFiles,SFiles,EmbedFiles,DefaultGODEBUG,Error"

// A Module is what go list says of one.
type Module struct {
	Path, Version, Dir, GoMod, GoVersion, Sum string

	Main    bool
	Replace *Module
}

// Path returns the import path, without the test that the package is built for. An
// external test has that of its package.
func (p *Package) Path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	if path == p.ForTest+"_test" {
		return p.ForTest
	}
	return path
}

// IsMain reports whether the package is in a main module.
func (p *Package) IsMain() bool { return !p.Standard && (p.Module == nil || p.Module.Main) }

// isTestMain reports whether go test writes the package.
func (p *Package) isTestMain() bool {
	return p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") && slices.ContainsFunc(p.GoFiles, filepath.IsAbs)
}

// moduleDir returns the top of the package's module. For a vendored one, go does not say.
func (p *Package) moduleDir() string {
	return strings.TrimSuffix(p.Dir, filepath.FromSlash(strings.TrimPrefix(p.Path(), p.Module.Path)))
}

func (p *Package) absolute(files []string) (names []string) {
	for _, name := range files {
		names = append(names, filepath.Join(p.Dir, name))
	}
	return names
}

// Sources returns the packages whose files people wrote, outside the standard library.
func (b *Build) Sources() []*Package {
	return slices.DeleteFunc(slices.Clone(b.Packages), func(p *Package) bool { return p.Standard || p.isTestMain() })
}

func (b *Build) dependencies() []*Package { return slices.DeleteFunc(b.Sources(), (*Package).IsMain) }

// Embedded returns the files whose text is in the program, and so must not change.
func (b *Build) Embedded() map[string]bool {
	all := map[string]bool{}
	for _, p := range b.Sources() {
		for _, name := range p.absolute(p.EmbedFiles) {
			all[name] = true
		}
	}
	return all
}

// listing returns the arguments of go list for the packages of the build.
func (b *Build) listing(flags ...string) []string {
	return slices.Concat([]string{"list", "-deps", "-buildvcs=false", fmt.Sprint("-test=", b.HasTests())}, flags, []string{"--"}, b.Patterns)
}

func (b *Build) list(ctx context.Context, g *gocmd.Go, flags []string) ([]*Package, error) {
	out, err := g.Output(ctx, b.listing(slices.Concat(flags, []string{"-e", "-pgo=off", "-json=" + packageFields})...)...)
	if err != nil {
		return nil, err
	}
	all, err := gocmd.DecodeAll[*Package](out)
	for _, p := range all {
		if p.Error != nil {
			return nil, gocmd.Failure(p.Error.Err)
		}
	}
	return all, err
}

type digest string

func digestOf(text []byte) digest { return digest(fmt.Sprintf("%x", sha256.Sum256(text))) }

func (b *Build) hashFiles() error {
	b.digests = map[string]digest{}
	names := []string{b.Go.GOWORK}
	for _, m := range b.mains {
		names = append(names, m.GoMod)
	}
	for _, p := range b.Sources() {
		names = append(names, p.absolute(slices.Concat(p.GoFiles, p.CgoFiles))...)
	}
	for _, name := range slices.AppendSeq(names, maps.Keys(b.Go.Overlay)) {
		if replacement, ok := b.Go.Overlay[name]; name == "" || b.digests[name] != "" || ok && replacement == "" {
			continue
		}
		text, err := b.Go.Overlay.ReadFile(name)
		if err != nil {
			return err
		}
		b.digests[name] = digestOf(text)
	}
	return nil
}

// ReadFile returns a Go file of the build. It fails if that has changed since Open.
func (b *Build) ReadFile(name string) ([]byte, error) {
	text, err := b.Go.Overlay.ReadFile(name)
	if err == nil {
		err = b.checkSame(name, text)
	}
	return text, err
}

func (b *Build) checkSame(name string, text []byte) error {
	if digestOf(text) != b.digests[name] {
		return &fs.PathError{Op: "read", Path: name, Err: errChanged}
	}
	return nil
}

// A Key is all that a proof about a build depends on.
type Key struct {
	Go       *gocmd.Go
	Tests    bool
	Flags    []string
	Packages []*Package
	Files    map[string]digest
}

// Key returns the key of b.
func (b *Build) Key() Key {
	return Key{b.Go, b.HasTests(), slices.Concat(b.Go.Flags, b.words(compiling...)), b.Packages, b.digests}
}
