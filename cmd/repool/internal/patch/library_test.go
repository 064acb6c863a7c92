package patch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

const replaceLine = "replace " + Library + " => LIBRARY\n"

// importing unpacks a module in the directory m, and returns a patch that makes
// it import the library.
func importing(t *testing.T, archive string) (*gocmd.Go, Patch) {
	t.Helper()
	const src = "package m\n\nvar V int\n"
	dir := gocmdtest.Unpack(t, strings.ReplaceAll(archive, "LIBRARY", gocmdtest.Library())+"-- m/m.go --\n"+src)
	t.Setenv("GOWORK", "")
	t.Setenv("GOPROXY", "off")
	g, err := gocmd.Find(t.Context(), "go", filepath.Join(dir, "m"))
	if err != nil {
		t.Fatal(err)
	}
	var s Set
	file := filepath.Join(g.Dir, "m.go")
	s.Add(Change{Edits: []Edit{replacing(file, src, "int", "repool.Slices[byte]")}, Imports: []Import{{File: file, Path: Library}}})
	p, err := s.Patch(os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	return g, p
}

const dependency = "-- dep/go.mod --\nmodule x.org/dep\n-- dep/dep.go --\npackage dep\n-- m/use.go --\npackage m\n\nimport _ \"x.org/dep\"\n"

func TestAddLibrary(t *testing.T) {
	for name, c := range map[string]struct {
		archive string
		raises  []string
		file    string
		want    string
	}{
		"recent": {"-- m/go.mod --\nmodule m\n\ngo 1.26.1\n\n" + replaceLine, nil, "go.mod", "go 1.26.1\n"},
		"CRLF": {"-- m/go.mod --\nmodule m\r\n\r\ngo 1.23 // why\r\n\r\n" + replaceLine, []string{"1.23"},
			"go.mod", "go 1.26 // why\r\n\r\ngodebug default=go1.23\r\n\r\nrequire "},
		"no go line": {"-- m/go.mod --\nmodule m\n\n" + replaceLine, []string{"1.16"}, "go.mod", "godebug default=go1.20\n"},
		"own default": {"-- m/go.mod --\nmodule m\n\ngo 1.24\n\ngodebug default=go1.21\n\n" + replaceLine, []string{"1.24"},
			"go.mod", "godebug default=go1.21\n"},
		"workspace": {"-- go.work --\ngo 1.22\n\nuse ./m\n\n" + replaceLine + "-- m/go.mod --\nmodule m\n\ngo 1.21\n", []string{"1.21", "1.22"},
			"../go.work", "godebug default=go1.22\n"},
		"vendor": {"-- m/go.mod --\nmodule m\n\ngo 1.26.0\n\nrequire x.org/dep v0.0.0\n\nreplace x.org/dep => ../dep\n\n" + replaceLine + dependency, nil,
			"vendor/" + Library + "/slices.go", "type Slices["},
	} {
		t.Run(name, func(t *testing.T) {
			g, p := importing(t, c.archive)
			if name == "vendor" {
				if _, err := g.Output(t.Context(), "mod", "vendor"); err != nil {
					t.Fatal(err)
				}
			}
			raises, err := p.AddLibrary(t.Context(), g, new(gocmd.Program))
			if err != nil {
				t.Fatal(err)
			}
			if err := errors.Join(p.Compile(t.Context(), g, []string{"work"}), p.Write()); err != nil {
				t.Fatal(err)
			}
			if !slices.EqualFunc(raises, c.raises, func(r Raise, from string) bool { return r.From == from && r.To == "1.26" }) {
				t.Errorf("raised %+v", raises)
			}
			if text, _ := os.ReadFile(filepath.Join(g.Dir, c.file)); !strings.Contains(string(text), c.want) {
				t.Errorf("no %q in %q", c.want, text)
			}
			check := []string{"mod", "tidy", "-diff"}
			if name == "workspace" || name == "CRLF" { // tidy ignores the one, and undoes the other
				check = []string{"list"}
			}
			if out, err := g.Output(t.Context(), check...); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestWithoutAReplaceLineTheCommandIsGiven(t *testing.T) {
	g, p := importing(t, "-- m/go.mod --\nmodule m\n\ngo 1.26\n")
	t.Chdir(g.Dir)
	_, err := p.AddLibrary(t.Context(), g, new(gocmd.Program))
	if missing, ok := errors.AsType[*MissingLibraryError](err); !ok || missing.Command != "go mod edit -replace "+Library+"="+gocmdtest.Library() {
		t.Errorf("got %v", err)
	}
}

func TestARaiseChangesNoBehaviour(t *testing.T) {
	g, p := importing(t, "-- m/go.mod --\nmodule m\n\ngo 1.20\n\n"+replaceLine+`-- m/loops.go --
package m

import "sort"

type T struct{ a [2]int }

func (*T) keep() {}

func Loops(all []T, pointers []*T) (f func() int, p *int, s []int) {
	for i := 0; i < 2; i++ { f = func() int { return i } }
	for _, t := range all { p = &t.a[0] }
	for _, t := range all { s = t.a[:] }
	for _, t := range all { t.keep() }
	for i := range all { defer func() { _ = i }() }
	for _, t := range pointers { t.keep(); p = &t.a[0] }
	for i := range all { i := i; p = &i }
	for i := range all { func() { _ = i }(); sort.Search(1, func(int) bool { return i > 0 }) }
	return f, p, s
}
-- m/other_plan9.go --
package m

import "x.org/absent"

func Other() {
	for _, v := range absent.All() { go func() { absent.Use(v) }() }
}
-- m/format.go --
package m

import "fmt"

func Say(text string) { fmt.Printf(text) }
-- m/m_test.go --
package m

import "testing"

func TestOldRules(t *testing.T) {
	for _, name := range []string{"shared"} {
		t.Run(name, func(t *testing.T) {
			if f, _, _ := Loops(nil, nil); f() != 2 {
				t.Error("the variable is not", name)
			}
		})
	}
}
`)
	t.Chdir(g.Dir)
	program, err := g.Load(t.Context(), []string{"work"})
	if err != nil {
		t.Fatal(err)
	}
	raises, err := p.AddLibrary(t.Context(), g, program)
	if err := errors.Join(err, p.Write()); err != nil {
		t.Fatal(err)
	}
	said := strings.Join(raises[0].Explain(), "\n")
	for _, want := range []string{"go.mod from 1.20 to 1.26,", "crosses Go 1.22", ": loops.go:10, loops.go:11, loops.go:12, loops.go:13, loops.go:14, other_plan9.go:6. ", "at format.go:5. "} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in: %s", want, said)
		}
	}
	if out, err := g.Output(t.Context(), "test"); err != nil || len(p) != 5 {
		t.Errorf("%v: %s\nchanged %q", err, out, p.Names())
	}
}

func TestConstraintsAreCombined(t *testing.T) {
	const why = "\n\n// The constraint above keeps this file at the rules of Go 1.21.\n\n"
	for before, after := range map[string]string{
		"":                                     "//go:build go1.21" + why,
		"// Licence.\n\n// Package p is.\n":    "// Licence.\n\n//go:build go1.21" + why + "// Package p is.\n",
		"//go:build a || b\n// +build a b\n\n": "//go:build (a || b) && go1.21" + why,
		"// +build a b\n// +build !c\n\n":      "//go:build (a || b) && !c && go1.21" + why,
	} {
		for name, save := range savings {
			got, err := constrain([]byte(save(before+"package p\n")), "go1.21")
			if want := save(after + "package p\n"); err != nil || string(got) != want {
				t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
			}
		}
	}
}
