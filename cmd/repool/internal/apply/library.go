package apply

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// addLibrary makes the user's modules require the library, where p needs that. Each then
// builds on its own too, with GOWORK=off. It adds to p what changes in go.mod, go.sum and
// the vendor directory. The library requires nothing, so no other line has to change.
func (p Patch) addLibrary(ctx context.Context, g *gocmd.Go, importers []string) error {
	own, err := g.OwnModules(ctx)
	if err != nil {
		return err
	}
	if len(own) == 0 {
		return errors.New("the patch needs a module: run go mod init")
	}
	importing := map[string]bool{} // the directories of modules
	for _, name := range importers {
		importing[gocmd.Nearest(filepath.Dir(name), "go.mod")] = true
	}
	for _, m := range own {
		replaces, err := gocmd.Replaces(m.GoMod, m.Dir)
		if err != nil {
			return err
		}
		if g.GOWORK != "" {
			more, err := gocmd.Replaces(g.GOWORK, filepath.Dir(g.GOWORK))
			if err != nil {
				return err
			}
			replaces = append(replaces, more...)
		}
		// A module that builds with an importing one must list the library too.
		through := slices.DeleteFunc(replaces, func(r *modfile.Replace) bool { return !importing[r.New.Path] })
		if m.Path == source.Library || !importing[m.Dir] && len(through) == 0 {
			continue
		}
		from, err := originFor(m, own, g.GOWORK)
		if err != nil {
			return err
		}
		if err := p.require(ctx, g, m, from, importing[m.Dir], through); err != nil {
			return err
		}
	}
	return p.vendor(ctx, g)
}

// require adds the library to one module, if that imports it directly or requires one of
// the modules that through replaces.
func (p Patch) require(ctx context.Context, g *gocmd.Go, m gocmd.Module, from origin, isDirect bool, through []*modfile.Replace) error {
	old, err := os.ReadFile(m.GoMod)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(m.GoMod, old, nil)
	if err != nil {
		return err
	}
	required := func(path string) *modfile.Require {
		for _, r := range mod.Require {
			if r.Mod.Path == path {
				return r
			}
		}
		return nil
	}
	if !isDirect && !slices.ContainsFunc(through, func(r *modfile.Replace) bool { return required(r.Old.Path) != nil }) {
		return nil
	}
	before := modfile.Format(mod.Syntax)
	has, hasReplace := required(source.Library), slices.ContainsFunc(mod.Replace, replacesLibrary)
	if has != nil && has.Mod.Version != unreleased && !hasReplace {
		from = origin{version: has.Mod.Version}
	}
	if from.version == "" {
		return missingLibrary(m, nil)
	}
	if has == nil || has.Indirect && isDirect {
		if has != nil {
			from.version = has.Mod.Version
		}
		setRequire(mod, &modfile.Require{Mod: module.Version{Path: source.Library, Version: from.version}, Indirect: !isDirect})
	}
	if from.replace.Path != "" && !hasReplace {
		if err := mod.AddReplace(source.Library, "", pathFrom(m.Dir, from.replace, g), from.replace.Version); err != nil {
			return err
		}
	}
	if after := modfile.Format(mod.Syntax); !bytes.Equal(before, after) {
		if err := p.putUnder(filepath.Dir(m.GoMod), m.GoMod, old, source.WithLineEndsOf(old, after)); err != nil {
			return err
		}
	}
	sums, err := from.sums(ctx, g)
	if err != nil {
		return missingLibrary(m, err)
	}
	return p.addSums(strings.TrimSuffix(m.GoMod, ".mod")+".sum", sums)
}

// setRequire adds a requirement afresh, so that it joins the block of its kind.
func setRequire(mod *modfile.File, wanted *modfile.Require) {
	var others []*modfile.Require
	for _, r := range mod.Require {
		if r.Mod.Path != wanted.Mod.Path {
			others = append(others, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
		}
	}
	mod.SetRequire(others)
	mod.Cleanup()
	mod.SetRequireSeparateIndirect(append(others, wanted))
	mod.Cleanup()
	if len(mod.Require) == 1 {
		placeAfterGoLine(mod.Syntax, mod.Require[0].Syntax)
	}
}

// pathFrom writes a replacement for the go.mod in dir. A directory that moves with the
// user's tree gets a relative path.
func pathFrom(dir string, to module.Version, g *gocmd.Go) string {
	tree := cmp.Or(gocmd.Repository(dir), filepath.Dir(cmp.Or(g.GOWORK, g.GOMOD)))
	_, isNear := gocmd.Within(filepath.Dir(tree), to.Path)
	short, err := filepath.Rel(dir, to.Path)
	if to.Version != "" || !isNear || err != nil {
		return to.Path
	}
	if filepath.IsLocal(short) {
		return "./" + filepath.ToSlash(short)
	}
	return filepath.ToSlash(short)
}

// addSums puts the lines that a go.sum lacks in their places.
func (p Patch) addSums(name string, sums []string) error {
	old, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(old), "\r\n", "\n")))
	sums = slices.DeleteFunc(sums, func(sum string) bool { return slices.Contains(lines, sum) })
	if len(sums) == 0 {
		return nil
	}
	if last := len(lines) - 1; last >= 0 {
		lines[last] = strings.TrimSuffix(lines[last], "\n") + "\n"
	}
	for _, sum := range sums {
		at, _ := slices.BinarySearch(lines, sum)
		lines = slices.Insert(lines, at, sum)
	}
	return p.putUnder(filepath.Dir(name), name, old, source.WithLineEndsOf(old, []byte(strings.Join(lines, ""))))
}

// placeAfterGoLine moves a line that was added at the end of a file to where a
// reader would look for it. A line in a block stays.
func placeAfterGoLine(file *modfile.FileSyntax, line *modfile.Line) {
	at := slices.Index(file.Stmt, modfile.Expr(line))
	if at < 0 {
		return
	}
	file.Stmt = slices.Delete(file.Stmt, at, at+1)
	after := 0
	for i, stmt := range file.Stmt {
		if l, ok := stmt.(*modfile.Line); ok && len(l.Token) > 0 && (l.Token[0] == "module" || l.Token[0] == "go" || l.Token[0] == "toolchain") {
			after = i + 1
		}
	}
	file.Stmt = slices.Insert(file.Stmt, after, modfile.Expr(line))
}
