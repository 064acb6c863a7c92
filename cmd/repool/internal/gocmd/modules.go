package gocmd

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Library is the path of repool's root module.
const Library = "github.com/repool-go/repool"

// Everything is the pattern for all the packages of the user's modules. To go it means
// only the main modules, so this package adds the others.
const Everything = "work"

// A Module is a module of the build.
type Module struct {
	Path, Dir, GoMod, GoVersion string

	// Main is set for each of the user's modules, and not only for those that go calls main.
	Main bool

	replaced bool // go does not call it main
}

// OwnModules returns the user's modules. They are the main ones, and those that a replace
// line finds in the user's tree: under a main module or the workspace, or elsewhere in
// the same git repository.
func (g *Go) OwnModules(ctx context.Context) ([]Module, error) {
	if g.GOMOD == "" && g.GOWORK == "" {
		return nil, nil
	}
	out, err := g.Output(ctx, slices.Concat([]string{"list", "-m", "-json"}, g.Flags)...)
	if err != nil {
		return nil, err
	}
	own, err := DecodeAll[Module](out)
	if err != nil {
		return nil, err
	}
	var replaces []*modfile.Replace
	var roots []string
	if g.GOWORK != "" {
		roots = append(roots, filepath.Dir(g.GOWORK))
		if replaces, err = Replaces(g.GOWORK, roots[0]); err != nil {
			return nil, err
		}
	}
	for i, m := range own {
		if !filepath.IsAbs(m.GoMod) { // as -modfile gave it
			if own[i].GoMod, err = filepath.Abs(filepath.Join(g.Dir, m.GoMod)); err != nil {
				return nil, err
			}
		}
		more, err := Replaces(own[i].GoMod, m.Dir)
		if err != nil {
			return nil, err
		}
		replaces, roots = append(replaces, more...), append(roots, m.Dir)
	}
	if g.usesVendor() { // the build then reads copies
		return own, nil
	}
	seen := map[string]bool{}
	for _, r := range replaces { // those of go.work come first, and win
		path, dir := r.Old.Path, r.New.Path
		isNew := !seen[path] && !slices.ContainsFunc(own, func(m Module) bool { return m.Path == path })
		seen[path] = true
		if isNew && r.New.Version == "" && !strings.HasPrefix(path+"/", Library+"/") && g.isInTree(dir, roots) {
			own = append(own, Module{Path: path, Dir: dir, GoMod: filepath.Join(dir, "go.mod"), Main: true, replaced: true})
		}
	}
	return own, nil
}

// Replaces returns the replace lines of a go.mod or go.work file. It makes each directory
// absolute, from dir.
func Replaces(file, dir string) ([]*modfile.Replace, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var all []*modfile.Replace
	if mod, err := modfile.Parse(file, text, nil); err == nil {
		all = mod.Replace
	} else if work, err := modfile.ParseWork(file, text, nil); err == nil {
		all = work.Replace
	} // go reports a file that does not parse
	for _, r := range all {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			r.New.Path = filepath.Join(dir, r.New.Path)
		}
	}
	return all, nil
}

func (g *Go) isInTree(dir string, roots []string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	if _, isCached := Within(g.GOMODCACHE, dir); err != nil || isCached || !exists(filepath.Join(dir, "go.mod")) {
		return false
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		root, err := filepath.EvalSymlinks(root)
		_, isUnder := Within(root, dir)
		return err == nil && (isUnder || Repository(root) != "" && Repository(root) == Repository(dir))
	})
}

// Root returns the directory of the workspace, or else of the module.
func (g *Go) Root() string { return filepath.Dir(cmp.Or(g.GOWORK, g.GOMOD)) }

// Vendor returns the vendor directory of the module or the workspace, or "" if it has none.
func (g *Go) Vendor() string {
	if dir := filepath.Join(g.Root(), "vendor"); exists(filepath.Join(dir, "modules.txt")) {
		return dir
	}
	return ""
}

func (g *Go) usesVendor() bool {
	mode := slices.Concat(g.Defaults(), scan(g.Flags, true)).Last("mod")
	return g.Vendor() != "" && (mode == "" || mode == "vendor")
}

// withOwn adds the modules that go does not call main to the pattern [Everything]. It also
// returns a test for the user's modules, by their directories.
func (g *Go) withOwn(ctx context.Context, patterns []string) ([]string, func(dir string) bool, error) {
	own, err := g.OwnModules(ctx)
	if slices.Contains(patterns, Everything) {
		for _, m := range own {
			if m.replaced {
				patterns = slices.Concat(patterns, []string{m.Path + "/..."})
			}
		}
	}
	return patterns, func(dir string) bool { return slices.ContainsFunc(own, func(m Module) bool { return m.Dir == dir }) }, err
}
