package patch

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
)

// Library is the path of repool's root module.
const Library = "github.com/repool-go/repool"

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
	return fmt.Sprintf("the patch imports %s, which %s. Point your module at a clone of repool, and run this again:\n\t%s", Library, why, e.Command)
}

type module struct{ Path, Dir, GoMod string }

// AddLibrary makes each module that p edits require the library. It adds to p what
// that changes in go.mod, go.sum, go.work and the vendor directory, and returns the
// go lines that have to rise. A file that would then behave differently is kept at
// its old version. Call it once all the edits are in p.
func (p Patch) AddLibrary(ctx context.Context, g *gocmd.Go, program *gocmd.Program) ([]Raise, error) {
	out, err := g.Output(ctx, slices.Concat([]string{"list", "-m", "-json"}, g.Flags)...)
	if err != nil {
		return nil, err
	}
	modules, err := gocmd.DecodeAll[module](out)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(modules, func(m module) bool { return m.Path == Library }) {
		return nil, nil // the workspace has it
	}
	var raises []Raise
	for _, m := range p.modulesAmong(modules) {
		if m.GoMod == "" {
			return nil, errors.New("the patch needs a module: run go mod init")
		}
		raise, err := p.require(ctx, g, m)
		if err != nil {
			return nil, err
		}
		if raise != nil {
			raises = append(raises, *raise)
		}
	}
	if len(raises) > 0 && g.GOWORK != "" {
		raise, err := p.raiseWorkspace(g.GOWORK, raises[0].To)
		if err != nil {
			return nil, err
		}
		if raise != nil {
			raises = append(raises, *raise)
		}
	}
	if err := p.vendor(ctx, g); err != nil {
		return nil, err
	}
	for i := range raises {
		if err := p.keepLanguage(ctx, g, program, &raises[i]); err != nil {
			return nil, err
		}
	}
	return raises, nil
}

// modulesAmong returns the modules that have a file of p.
func (p Patch) modulesAmong(all []module) (edited []module) {
	slices.SortFunc(all, func(a, b module) int { return cmp.Compare(len(b.Dir), len(a.Dir)) }) // a nested one first
	for _, name := range p.Names() {
		i := slices.IndexFunc(all, func(m module) bool { _, ok := within(m.Dir, name); return ok || m.Dir == "" })
		if i >= 0 && !slices.Contains(edited, all[i]) {
			edited = append(edited, all[i])
		}
	}
	return edited
}

// require adds the library to one module.
func (p Patch) require(ctx context.Context, g *gocmd.Go, m module) (*Raise, error) {
	if !filepath.IsAbs(m.GoMod) { // as -modfile gave it
		dir, err := filepath.Abs(g.Dir)
		if err != nil {
			return nil, err
		}
		m.GoMod = filepath.Join(dir, m.GoMod)
	}
	old, err := os.ReadFile(m.GoMod)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(m.GoMod, old, nil)
	if err != nil || slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == Library }) {
		return nil, err
	}
	from := impliedModule
	if mod.Go != nil {
		from = mod.Go.Version
	}
	wanted, borrowed, err := sourceOfLibrary(mod, g.GOWORK)
	if err != nil {
		return nil, err
	}
	if wanted == "" {
		return nil, missingLibrary(m, nil)
	}
	if err := mod.AddGoStmt(from); err != nil { // or go would write its own version
		return nil, err
	}
	if borrowed != nil {
		if err := mod.AddReplace(Library, "", borrowed.New.Path, borrowed.New.Version); err != nil {
			return nil, err
		}
	}
	sumFile := strings.TrimSuffix(m.GoMod, ".mod") + ".sum"
	oldSum, err := os.ReadFile(sumFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	mod, sum, err := goGet(ctx, g, m.Dir, mod, oldSum, Library+"@"+wanted)
	if err != nil {
		if wanted != unreleased {
			return nil, missingLibrary(m, err)
		}
		return nil, fmt.Errorf("adding %s to %s: %w", Library, Relative(m.GoMod), err)
	}
	if borrowed != nil {
		if err := mod.DropReplace(Library, ""); err != nil {
			return nil, err
		}
	}
	markDirect(mod)
	if len(mod.Require) == 1 {
		placeAfterGoLine(mod.Syntax, mod.Require[0].Syntax)
	}
	raise, err := keepDefaults(m.GoMod, from, mod.Go.Version, mod.Godebug, mod.AddGodebug)
	if err != nil {
		return nil, err
	}
	if raise != nil && raise.Godebug != "" {
		placeAfterGoLine(mod.Syntax, mod.Godebug[len(mod.Godebug)-1].Syntax)
	}
	mod.Cleanup()
	p.put(m.GoMod, old, withLineEndsOf(old, modfile.Format(mod.Syntax)))
	p.put(sumFile, oldSum, withLineEndsOf(oldSum, sum))
	return raise, nil
}

// sourceOfLibrary returns the version to require, or "" if there is none. If only
// go.work replaces the library, it also returns that line.
func sourceOfLibrary(mod *modfile.File, workFile string) (version string, borrowed *modfile.Replace, err error) {
	isLibrary := func(r *modfile.Replace) bool { return r.Old.Path == Library }
	if i := slices.IndexFunc(mod.Replace, isLibrary); i >= 0 {
		return cmp.Or(mod.Replace[i].Old.Version, unreleased), nil, nil
	}
	if workFile != "" {
		work, _, err := readWorkspace(workFile)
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
			if dep.Path == Library && dep.Replace == nil && dep.Sum != "" { // this command is a release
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
		if r.Mod.Path == Library {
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
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(text) == Library {
			clone = dir
		}
	}
	words := []string{"go", "mod", "edit", "-replace", Library + "=" + clone}
	if file := Relative(m.GoMod); file != "go.mod" {
		words = append(words, file)
	}
	for i, word := range words {
		if strings.ContainsAny(word, " '\"$`&;|<>()*?") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return &MissingLibraryError{strings.Join(words, " "), cause}
}
