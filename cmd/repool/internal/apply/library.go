package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// unreleased is the version to require of a module that a replace line supplies.
const unreleased = "v0.0.0"

// A MissingLibraryError means that the go command has nowhere to get the library from.
type MissingLibraryError struct {
	Command string // what the user can run to mend that
	cause   error
}

func (e *MissingLibraryError) Error() string {
	why := "is not published yet"
	if e.cause != nil {
		why = fmt.Sprintf("cannot be fetched (%v)", e.cause)
	}
	return fmt.Sprintf("the patch imports %s, which %s. Point your module at a clone of repool, and run this again:\n\t%s", source.Library, why, e.Command)
}

type module struct{ Path, Dir, GoMod string }

// addLibrary makes each module that p edits require the library. It adds to p what
// that changes in go.mod, go.sum and the vendor directory. No go line changes.
func (p Patch) addLibrary(ctx context.Context, g *gocmd.Go) error {
	out, err := g.Output(ctx, slices.Concat([]string{"list", "-m", "-json"}, g.Flags)...)
	if err != nil {
		return err
	}
	modules, err := gocmd.DecodeAll[module](out)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(modules, func(m module) bool { return m.Path == source.Library }) {
		return nil // the workspace has it
	}
	for _, m := range p.modulesAmong(modules) {
		if m.GoMod == "" {
			return errors.New("the patch needs a module: run go mod init")
		}
		if err := p.require(ctx, g, m); err != nil {
			return err
		}
	}
	return p.vendor(ctx, g)
}

// modulesAmong returns the modules that have a file of p.
func (p Patch) modulesAmong(all []module) (edited []module) {
	slices.SortFunc(all, func(a, b module) int { return cmp.Compare(len(b.Dir), len(a.Dir)) }) // a nested one first
	for _, name := range p.Names() {
		i := slices.IndexFunc(all, func(m module) bool { _, ok := gocmd.Within(m.Dir, name); return ok || m.Dir == "" })
		if i >= 0 && !slices.Contains(edited, all[i]) {
			edited = append(edited, all[i])
		}
	}
	return edited
}

// require adds the library to one module.
func (p Patch) require(ctx context.Context, g *gocmd.Go, m module) error {
	if !filepath.IsAbs(m.GoMod) { // as -modfile gave it
		dir, err := filepath.Abs(g.Dir)
		if err != nil {
			return err
		}
		m.GoMod = filepath.Join(dir, m.GoMod)
	}
	old, err := os.ReadFile(m.GoMod)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(m.GoMod, old, nil)
	if err != nil || slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == source.Library }) {
		return err
	}
	wanted, borrowed, err := sourceOfLibrary(mod, g.GOWORK)
	if err != nil {
		return err
	}
	if wanted == "" {
		return missingLibrary(m, nil)
	}
	hasGoLine := mod.Go != nil
	if !hasGoLine { // go get would write its own version, and not the one that it assumes
		if err := mod.AddGoStmt("1.16"); err != nil {
			return err
		}
	}
	if borrowed != nil {
		if err := mod.AddReplace(source.Library, "", borrowed.New.Path, borrowed.New.Version); err != nil {
			return err
		}
	}
	sumFile := strings.TrimSuffix(m.GoMod, ".mod") + ".sum"
	oldSum, err := os.ReadFile(sumFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	mod, sum, err := goGet(ctx, g, m.Dir, mod, oldSum, source.Library+"@"+wanted)
	if err != nil {
		if wanted != unreleased {
			return missingLibrary(m, err)
		}
		return fmt.Errorf("adding %s to %s: %w", source.Library, source.Relative(m.GoMod), err)
	}
	if borrowed != nil {
		if err := mod.DropReplace(source.Library, ""); err != nil {
			return err
		}
	}
	markDirect(mod)
	if len(mod.Require) == 1 {
		placeAfterGoLine(mod.Syntax, mod.Require[0].Syntax)
	}
	if !hasGoLine {
		mod.DropGoStmt()
	}
	mod.Cleanup()
	p.put(m.GoMod, old, source.WithLineEndsOf(old, modfile.Format(mod.Syntax)))
	p.put(sumFile, oldSum, source.WithLineEndsOf(oldSum, sum))
	return nil
}

// sourceOfLibrary returns the version to require, or "" if there is none. If only
// go.work replaces the library, it also returns that line.
func sourceOfLibrary(mod *modfile.File, workFile string) (version string, borrowed *modfile.Replace, err error) {
	isLibrary := func(r *modfile.Replace) bool { return r.Old.Path == source.Library }
	if i := slices.IndexFunc(mod.Replace, isLibrary); i >= 0 {
		return cmp.Or(mod.Replace[i].Old.Version, unreleased), nil, nil
	}
	if workFile != "" {
		text, err := os.ReadFile(workFile)
		if err != nil {
			return "", nil, err
		}
		work, err := modfile.ParseWork(workFile, text, nil)
		if err != nil {
			return "", nil, err
		}
		if i := slices.IndexFunc(work.Replace, isLibrary); i >= 0 {
			r := work.Replace[i]
			if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
				r.New.Path = filepath.Join(filepath.Dir(workFile), r.New.Path)
			}
			return cmp.Or(r.Old.Version, unreleased), r, nil
		}
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == source.Library && dep.Replace == nil && dep.Sum != "" { // this command is a release
				return dep.Version, nil, nil
			}
		}
	}
	return "", nil, nil
}

// goGet runs go get on copies of go.mod and go.sum, and returns what it makes of them.
func goGet(ctx context.Context, g *gocmd.Go, dir string, mod *modfile.File, sum []byte, query string) (*modfile.File, []byte, error) {
	scratch, err := os.MkdirTemp("", "repool-mod-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary directory
	modFile, sumFile := filepath.Join(scratch, "go.mod"), filepath.Join(scratch, "go.sum")
	if err := errors.Join(os.WriteFile(modFile, modfile.Format(mod.Syntax), 0o666), os.WriteFile(sumFile, sum, 0o666)); err != nil {
		return nil, nil, err
	}
	alone := *g
	alone.Dir, alone.Env = dir, slices.Concat(g.Env, []string{"GOWORK=off"})
	if _, err := alone.Output(ctx, "get", "-modfile="+modFile, query); err != nil {
		return nil, nil, err
	}
	text, err := os.ReadFile(modFile)
	if err != nil {
		return nil, nil, err
	}
	if mod, err = modfile.Parse(modFile, text, nil); err != nil {
		return nil, nil, err
	}
	sum, err = os.ReadFile(sumFile)
	return mod, sum, err
}

// markDirect corrects go get, which has not seen the imports of the patch. The
// library is added afresh, so that it joins the other direct requirements.
func markDirect(mod *modfile.File) {
	var others, library []*modfile.Require
	for _, r := range mod.Require {
		if r.Mod.Path == source.Library {
			library = append(library, &modfile.Require{Mod: r.Mod})
		} else {
			others = append(others, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
		}
	}
	mod.SetRequire(others)
	mod.Cleanup()
	mod.SetRequireSeparateIndirect(append(others, library...))
	mod.Cleanup()
}

func missingLibrary(m module, cause error) error {
	clone := "PATH"
	// Unless it was built with -trimpath, this binary knows the clone that it came from.
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		dir := filepath.Join(file, "../../../../..")
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(text) == source.Library {
			clone = dir
		}
	}
	words := []string{"go", "mod", "edit", "-replace", source.Library + "=" + clone}
	if file := source.Relative(m.GoMod); file != "go.mod" {
		words = append(words, file)
	}
	for i, word := range words {
		if strings.ContainsAny(word, " '\"$`&;|<>()*?") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return &MissingLibraryError{strings.Join(words, " "), cause}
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
