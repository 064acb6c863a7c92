package gocmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Package is the part of go list's answer that repool needs.
type Package struct {
	ImportPath, Dir string
	Standard        bool
	Module          *Module

	// Fault is why the package or its tests cannot be built, or empty.
	Fault string `json:"-"`
}

// IsOwn reports whether the package is the user's own, and so may be edited.
func (p Package) IsOwn() bool { return !p.Standard && (p.Module == nil || p.Module.Main) }

// Packages are keyed by import path.
type Packages map[string]Package

// Of returns the package that an id such as "p_test [p.test]" belongs to.
func (all Packages) Of(id string) (Package, bool) {
	path, _, _ := strings.Cut(id, " ")
	p, ok := all[path]
	if !ok {
		p, ok = all[strings.TrimSuffix(path, "_test")]
	}
	return p, ok
}

// Faults returns what is wrong with the packages. Many may share one fault,
// which is then given once.
func (all Packages) Faults() []string {
	faults := map[string]bool{}
	for _, p := range all {
		faults[p.Fault] = true
	}
	delete(faults, "")
	return slices.Sorted(maps.Keys(faults))
}

// Sound returns the import paths of the packages that have no Fault.
func (all Packages) Sound() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool { return all[path].Fault != "" })
}

// List returns the packages that the patterns match. A broken package is not
// an error, and has a Fault if its files or imports cannot be found.
func (g *Go) List(ctx context.Context, patterns []string) (Packages, error) {
	return g.list(ctx, nil, patterns)
}

// ListOwn is List, but fails if a package is not the user's own.
func (g *Go) ListOwn(ctx context.Context, patterns []string) (Packages, error) {
	all, err := g.List(ctx, patterns)
	for _, p := range all {
		if p.Dir == "" || !p.IsOwn() {
			return nil, errors.New(strings.TrimSpace(p.ImportPath + " is not a package of your modules\n" + p.Fault))
		}
	}
	return all, err
}

// Compile is List, but also compiles the packages and their tests, as if files
// had the given contents.
func (g *Go) Compile(ctx context.Context, files map[string][]byte, patterns []string) (Packages, error) {
	return g.list(ctx, files, patterns, "-export")
}

type listError struct{ Pos, Err string }

func (e listError) String() string {
	return strings.TrimSpace(strings.TrimPrefix(savedName.ReplaceAllString(e.Pos+": "+e.Err, ""), ": "))
}

func (g *Go) list(ctx context.Context, files map[string][]byte, patterns []string, flags ...string) (Packages, error) {
	const fields = "ImportPath,Dir,Standard,Module,ForTest,Match,Error,DepsErrors"
	widened, isOwn, err := g.withOwn(ctx, patterns)
	if err != nil {
		return nil, err
	}
	out, err := g.OnPackages(ctx, append([]string{"list", "-e", "-test", "-json=" + fields}, flags...), files, widened)
	if err != nil {
		return nil, err
	}
	listed, err := DecodeAll[struct {
		Package
		ForTest    string
		Match      []string
		Error      *listError
		DepsErrors []listError
	}](out)
	if err != nil {
		return nil, err
	}
	all := Packages{}
	for _, l := range listed { // a package comes before its tests
		path := cmp.Or(l.ForTest, l.ImportPath)
		if tested := strings.TrimSuffix(path, ".test"); len(l.Match) == 0 && all[tested].ImportPath != "" {
			path = tested
		}
		if l.Module != nil && isOwn(l.Module.Dir) {
			l.Module.Main = true
		}
		p, seen := all[path]
		if !seen {
			p = l.Package
		}
		switch {
		case p.Fault != "":
		case l.Error != nil:
			p.Fault = l.Error.String()
		case len(l.DepsErrors) > 0:
			p.Fault = l.DepsErrors[0].String()
		}
		all[path] = p
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	return all, nil
}
