package stage

import (
	"cmp"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/stage/cache"
	"github.com/repool-go/repool/cmd/repool/internal/stage/carried"
)

// A workspace is all that its directory is made from.
type workspace struct {
	Work, Modules string // go.work, and vendor/modules.txt
	Vendor        tree
	Library       []byte // the digest of the carried library, unless the build has its own
}

// A vendored is a module's entry in vendor/modules.txt.
type vendored struct {
	replacement module.Version
	isExplicit  bool
	goVersion   string
	packages    []string
}

type manifest map[module.Version]*vendored

func (all manifest) at(m module.Version) *vendored {
	if all[m] == nil {
		all[m] = new(vendored)
	}
	return all[m]
}

func (all manifest) String() string {
	text := []string{"## workspace"}
	words := func(m module.Version) string { return strings.TrimSpace(m.Path + " " + m.Version) }
	for _, m := range slices.SortedFunc(maps.Keys(all), func(a, b module.Version) int { return strings.Compare(a.String(), b.String()) }) {
		v, head := all[m], "# "+words(m)
		if v.replacement.Path != "" {
			head += " => " + words(v.replacement)
		}
		if text = append(text, head); v.isExplicit {
			text = append(text, "## explicit")
		}
		if v.goVersion != "" {
			text = append(text, "## go "+v.goVersion)
		}
		text = append(text, slices.Compact(slices.Sorted(slices.Values(v.packages)))...)
	}
	return strings.Join(text, "\n") + "\n"
}

// workspace returns the directory of a workspace that builds what b builds, and has the library.
func (b *Build) workspace() (string, error) {
	modules := manifest{}
	work, err := b.workFile(modules)
	if err != nil {
		return "", err
	}
	roots := map[string]string{}
	for _, p := range b.dependencies() {
		v := modules.at(module.Version{Path: p.Module.Path, Version: p.Module.Version})
		if r := p.Module.Replace; r != nil {
			v.replacement = module.Version{Path: r.Path, Version: r.Version}
		}
		v.goVersion, v.packages, roots[p.Module.Path] = p.Module.GoVersion, append(v.packages, p.Path()), p.moduleDir()
	}
	var w workspace
	library, err := b.addLibrary(modules, roots[gocmd.Library])
	if err != nil {
		return "", err
	}
	if library != nil {
		sum := carried.Digest()
		w.Library, roots[gocmd.Library] = sum[:], ""
	}
	if w.Vendor, err = b.treeOf(roots); err != nil {
		return "", err
	}
	w.Work, w.Modules = string(modfile.Format(work.Syntax)), modules.String()
	return cache.Entry(b.Cache, "work", w, func(dir string) error {
		vendor := filepath.Join(dir, "vendor")
		if err := w.Vendor.write(vendor); err != nil {
			return err
		}
		if library != nil {
			if err := os.CopyFS(filepath.Join(vendor, gocmd.Library), library); err != nil {
				return err
			}
		}
		return cmp.Or(os.WriteFile(filepath.Join(dir, "go.work"), []byte(w.Work), 0o666), os.WriteFile(filepath.Join(vendor, "modules.txt"), []byte(w.Modules), 0o666))
	})
}

// workFile returns go.work, and notes in modules what go checks the vendor directory against.
func (b *Build) workFile(modules manifest) (*modfile.WorkFile, error) {
	theirs := &modfile.WorkFile{}
	if b.Go.GOWORK != "" {
		var err error
		if theirs, err = parse(b, b.Go.GOWORK, modfile.ParseWork); err != nil {
			return nil, err
		}
	}
	work := &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}
	replaces := slices.Clone(theirs.Replace)
	for _, m := range b.mains {
		mod, err := parse(b, m.GoMod, modfile.Parse)
		if err != nil {
			return nil, err
		}
		if b.Go.GOWORK == "" { // in a workspace, only go.work chooses the toolchain and the GODEBUG defaults
			theirs.Go, theirs.Toolchain, theirs.Godebug = mod.Go, mod.Toolchain, mod.Godebug
		}
		work.AddNewUse(m.Dir, "")
		for _, r := range mod.Require {
			modules.at(r.Mod).isExplicit = true
		}
		for _, r := range mod.Replace {
			if b.Go.GOWORK != "" && r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
				r.New.Path = b.fromRoot(filepath.Join(m.Dir, r.New.Path))
			}
			overriding := func(o *modfile.Replace) bool { return o.Old == r.Old || o.Old == module.Version{Path: r.Old.Path} }
			if i := slices.IndexFunc(theirs.Replace, overriding); i >= 0 {
				r.New = theirs.Replace[i].New
			}
			replaces = append(replaces, r)
		}
	}
	// With vendoring go does not look in a replacement. It only copies the text of go.work
	// to the build info, where a path from the cache would differ between machines.
	for _, r := range replaces {
		if r.Old.Version != "" || !b.isMain(r.Old.Path) {
			modules.at(r.Old).replacement = r.New
			line := []string{"replace", r.Old.Path, r.Old.Version, "=>", modfile.AutoQuote(r.New.Path), r.New.Version}
			work.Syntax.Stmt = append(work.Syntax.Stmt, &modfile.Line{Token: slices.DeleteFunc(line, func(word string) bool { return word == "" })})
		}
	}
	goLine := "1.18" // the first with workspaces. All before 1.21 have the same GODEBUG defaults.
	if theirs.Go != nil && version.Compare("go"+theirs.Go.Version, "go"+goLine) > 0 {
		goLine = theirs.Go.Version
	}
	err := work.AddGoStmt(goLine)
	if theirs.Toolchain != nil {
		err = cmp.Or(err, work.AddToolchainStmt(theirs.Toolchain.Name))
	}
	for _, setting := range theirs.Godebug {
		err = cmp.Or(err, work.AddGodebug(setting.Key, setting.Value))
	}
	return work, err
}

func parse[F any](b *Build, name string, parser func(string, []byte, modfile.VersionFixer) (*F, error)) (*F, error) {
	text, err := b.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parser(name, text, nil)
}

func (b *Build) isMain(modulePath string) bool {
	return slices.ContainsFunc(b.mains, func(m Module) bool { return m.Path == modulePath })
}

// fromRoot writes a directory as go does for a replace line in a module of a workspace.
func (b *Build) fromRoot(dir string) string {
	short, err := filepath.Rel(b.Go.Root(), dir)
	if short = filepath.ToSlash(short); err != nil {
		return dir
	} else if modfile.IsDirectoryPath(short) {
		return short
	}
	return "./" + short
}

// addLibrary lists the library's packages in modules. A program that has the library, in dir,
// keeps its own version. For any other it returns the files to copy.
func (b *Build) addLibrary(modules manifest, dir string) (toCopy fs.FS, err error) {
	if b.isMain(gocmd.Library) {
		return nil, nil
	}
	var v *vendored
	files := os.DirFS(dir)
	for m, entry := range modules {
		if m.Path == gocmd.Library && entry.packages != nil {
			v = entry
		}
	}
	if v == nil {
		if toCopy, err = carried.Files(); err != nil {
			return nil, err
		}
		text, err := fs.ReadFile(toCopy, "go.mod")
		if err != nil {
			return nil, err
		}
		mod, err := modfile.ParseLax("go.mod", text, nil)
		if err != nil {
			return nil, fmt.Errorf("the library in this command: %w", err)
		}
		files, v = toCopy, modules.at(module.Version{Path: gocmd.Library, Version: apply.LibraryVersion()})
		v.goVersion = mod.Go.Version
	}
	return toCopy, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if top, _, _ := strings.Cut(name, "/"); top != "." && top != "internal" && top != "poolio" {
			return fs.SkipDir // no patch leads there
		}
		v.packages = append(v.packages, path.Join(gocmd.Library, name))
		return nil
	})
}
