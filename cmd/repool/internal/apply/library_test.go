package apply

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

const replaceLine = "replace " + source.Library + " => LIBRARY\n"

// importing unpacks an archive, and drafts a patch that makes the module in the directory
// edited import the library. The go command runs in the directory m.
func importing(t *testing.T, archive, edited string, prepare func(*gocmd.Go)) (*gocmd.Go, Patch, error) {
	t.Helper()
	const src = "package m\n\nvar V int\n"
	dir := gocmdtest.Unpack(t, strings.ReplaceAll(archive, "LIBRARY", gocmdtest.Library())+"-- "+edited+"/m.go --\n"+src)
	t.Setenv("GOWORK", "")
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOPROXY", "off")
	t.Chdir(filepath.Join(dir, "m"))
	g, err := gocmd.Find(t.Context(), "go", "")
	if err != nil {
		t.Fatal(err)
	}
	if prepare != nil {
		prepare(g)
	}
	file, at := filepath.Join(dir, edited, "m.go"), strings.Index(src, "int")
	p, err := Drafter[source.Change]{Go: g, Patterns: []string{gocmd.Everything}, ReadFile: os.ReadFile, Change: func(c source.Change) source.Change { return c }}.
		Patch(t.Context(), []source.Change{{
			Edits:   []source.Edit{{File: file, Start: at, End: at + len("int"), New: "gzip.Writer"}},
			Imports: []source.Import{{File: file, Path: source.Library + "/poolio/gzip"}},
		}})
	return g, p, err
}

const (
	usesDep   = "-- m/use.go --\npackage m\n\nimport _ \"x.org/dep\"\n"
	required  = "require " + source.Library + " v0.0.0"
	workspace = "-- go.work --\ngo 1.22\n\nuse ./m\n"
)

func goMod(dir, path, rest string) string {
	return "-- " + dir + "/go.mod --\nmodule " + path + "\n\n" + rest
}

// writeAndCheck writes a patch, and sees that each of the modules is tidy and builds on its own.
func writeAndCheck(t *testing.T, g *gocmd.Go, p Patch, isTidy bool, dirs ...string) {
	t.Helper()
	if err := p.Write(); err != nil {
		t.Fatal(err)
	}
	for _, dir := range dirs {
		alone := *g
		alone.Dir, alone.Env = dir, slices.Concat(g.Env, []string{"GOWORK=off"})
		if _, err := alone.Output(t.Context(), "build"); err != nil {
			t.Errorf("in %s: %v", dir, err)
		}
		if out, err := alone.Output(t.Context(), "mod", "tidy", "-diff"); err != nil && isTidy {
			t.Errorf("in %s: %v\n%s", dir, err, out)
		}
	}
}

func TestTheGoLineStays(t *testing.T) {
	for _, line := range []string{"", "go 1.16\n\n", "go 1.17\n\n", "go 1.21\n\ntoolchain go1.22.0\n\n", "go 1.26.1\n\n"} {
		g, p, err := importing(t, goMod("m", "m", line+replaceLine), "m", nil)
		if err != nil {
			t.Fatal(err)
		}
		writeAndCheck(t, g, p, line != "", ".") // tidy adds a go line
		if text, _ := os.ReadFile("go.mod"); !strings.HasPrefix(string(text), "module m\n\n"+line+required+"\n\nreplace ") {
			t.Errorf("got %q", text)
		}
		if said := p.Summarize(filepath.Dir(g.GOMOD)).Sentences(); !strings.Contains(said[len(said)-1], "building needs Go 1.26") {
			t.Error(said)
		}
	}
}

func TestEachModuleBuildsOnItsOwn(t *testing.T) {
	const needsDep = "go 1.21\n\nrequire x.org/dep v0.0.0\n\nreplace x.org/dep => "
	for name, c := range map[string]struct{ archive, edited, file, want string }{
		"CRLF":               {goMod("m", "m\r", "go 1.23 // why\r\n\r\n"+replaceLine), "m", "go.mod", "// why\r\n\r\n" + required + "\r\n"},
		"replace in go.work": {workspace + replaceLine + goMod("m", "m", "go 1.21\n"), "m", "../go.work", "go 1.22\n\nuse ./m\nreplace"},
		"use in go.work":     {workspace + "use LIBRARY\n" + goMod("m", "m", "go 1.21\n"), "m", "go.mod", "replace "},
		"importer": {workspace + "use ./dep\n" + replaceLine + goMod("m", "m", needsDep+"../dep\n") + usesDep + goMod("dep", "x.org/dep", "go 1.21\n"),
			"dep", "go.mod", " v0.0.0 // indirect"},
		"replaced module": {goMod("m", "m", needsDep+"./dep\n\n"+replaceLine) + usesDep + goMod("m/dep", "x.org/dep", "go 1.21\n"), "m/dep", "dep/go.mod", required},
		"vendor": {goMod("m", "m", needsDep+"../dep\n\n"+replaceLine) + usesDep + goMod("dep", "x.org/dep", "-- dep/dep.go --\npackage dep\n"),
			"m", "vendor/" + source.Library + "/slices.go", "type Slices["},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "use in go.work" || name == "vendor" { // these compile the library once more
				gocmdtest.NeedSlow(t)
			}
			g, p, err := importing(t, c.archive, c.edited, func(g *gocmd.Go) {
				if name == "vendor" {
					_, _ = g.Output(t.Context(), "mod", "vendor") // or the file is missing below
				}
			})
			if err != nil {
				t.Fatal(err)
			}
			writeAndCheck(t, g, p, name != "CRLF", ".", "../"+c.edited)
			if text, _ := os.ReadFile(c.file); !strings.Contains(string(text), c.want) {
				t.Errorf("no %q in %q", c.want, text)
			}
		})
	}
}

// proxy returns a GOPROXY that has a stand-in for the library as v0.1.0.
func proxy(t *testing.T) string {
	const mod = "module " + source.Library + "\n\ngo 1.20\n"
	files := source.Library + "/@v/v0.1.0"
	dir := gocmdtest.Unpack(t, "-- "+files+".info --\n{\"Version\": \"v0.1.0\"}\n-- "+files+".mod --\n"+mod+
		"-- src/go.mod --\n"+mod+"-- src/poolio/gzip/gzip.go --\npackage gzip\n\ntype Writer int\n")
	var packed bytes.Buffer
	err := zip.CreateFromDir(&packed, module.Version{Path: source.Library, Version: "v0.1.0"}, filepath.Join(dir, "src"))
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, files+".zip"), packed.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return "file://" + filepath.ToSlash(dir)
}

func TestAReleaseGetsItsSums(t *testing.T) {
	defer func(old func() string) { release = old }(release)
	release = func() string { return "v0.1.0" }
	g, p, err := importing(t, workspace+goMod("m", "m", "go 1.21\n"), "m", func(g *gocmd.Go) {
		g.Env = []string{"GOPROXY=" + proxy(t), "GOSUMDB=off", "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw"}
	})
	if err != nil {
		t.Fatal(err)
	}
	writeAndCheck(t, g, p, true, ".")
}

func TestNoGoModIsWrittenThroughALink(t *testing.T) {
	_, _, err := importing(t, goMod("m", "m", "go 1.21\n\n"+replaceLine), "m", func(*gocmd.Go) {
		if err := errors.Join(os.Rename("go.mod", "../shared.mod"), os.Symlink("../shared.mod", "go.mod")); err != nil {
			t.Fatal(err)
		}
	})
	if err == nil || !strings.Contains(err.Error(), "go.mod is a link to a file outside") {
		t.Errorf("got %v", err)
	}
}

func TestWithoutAReplaceLineTheCommandIsGiven(t *testing.T) {
	_, _, err := importing(t, goMod("m", "m", "go 1.26\n"), "m", nil)
	if missing, ok := errors.AsType[*MissingLibraryError](err); !ok || missing.Command != "go mod edit -replace "+source.Library+"="+gocmdtest.Library() {
		t.Errorf("got %v", err)
	}
}
