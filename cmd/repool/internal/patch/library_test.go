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
	s.Add(Change{[]Edit{replacing(file, src, "int", "repool.Slices[byte]")}, []Import{{File: file, Path: Library}}})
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
			raises, err := p.AddLibrary(t.Context(), g)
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
	_, err := p.AddLibrary(t.Context(), g)
	if missing, ok := errors.AsType[*MissingLibraryError](err); !ok || missing.Command != "go mod edit -replace "+Library+"="+gocmdtest.Library() {
		t.Errorf("got %v", err)
	}
}

func TestWhatARaiseChangesIsNamed(t *testing.T) {
	g, p := importing(t, "-- m/go.mod --\nmodule m\n\ngo 1.21\n\n"+replaceLine+`-- m/loops.go --
package m

type T struct{ a [2]int }

func (*T) keep() {}

func Loops(all []T, pointers []*T) (f func() int, p *int, s []int) {
	for i := 0; i < 2; i++ { f = func() int { return i } }
	for _, t := range all { p = &t.a[0] }
	for _, t := range all { s = t.a[:] }
	for _, t := range all { t.keep() }
	for _, t := range pointers { t.keep(); p = &t.a[0] }
	for i := range all { i := i; p = &i }
	return f, p, s
}
-- m/format.go --
package m

import "fmt"

func Say(text string) { fmt.Printf(text) }
`)
	t.Chdir(g.Dir)
	raises, err := p.AddLibrary(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	program, err := g.Load(t.Context(), []string{"work"})
	if err != nil {
		t.Fatal(err)
	}
	said := strings.Join(raises[0].Explain(program), "\n")
	for _, want := range []string{"go.mod from 1.21 to 1.26,", "crosses Go 1.22", "4 such loops: loops.go:8, loops.go:9, loops.go:10, loops.go:11."} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in: %s", want, said)
		}
	}
	if err := p.CheckTests(t.Context(), g, raises); err == nil || !strings.Contains(err.Error(), "format.go:5") {
		t.Errorf("got %v", err)
	}
}
