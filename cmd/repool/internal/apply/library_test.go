package apply

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

const replaceLine = "replace " + source.Library + " => LIBRARY\n"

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
	file, at := filepath.Join(g.Dir, "m.go"), strings.Index(src, "int")
	p, err := Make(source.Change{
		Edits:   []source.Edit{{File: file, Start: at, End: at + len("int"), New: "gzip.Writer"}},
		Imports: []source.Import{{File: file, Path: source.Library + "/poolio/gzip"}},
	}, os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	return g, p
}

const dependency = "-- dep/go.mod --\nmodule x.org/dep\n-- dep/dep.go --\npackage dep\n-- m/use.go --\npackage m\n\nimport _ \"x.org/dep\"\n"

func TestAddLibrary(t *testing.T) {
	for name, c := range map[string]struct {
		archive string
		file    string
		want    string
	}{
		"recent":     {"-- m/go.mod --\nmodule m\n\ngo 1.26.1\n\n" + replaceLine, "go.mod", "go 1.26.1\n\nrequire "},
		"CRLF":       {"-- m/go.mod --\nmodule m\r\n\r\ngo 1.23 // why\r\n\r\n" + replaceLine, "go.mod", "go 1.23 // why\r\n\r\nrequire "},
		"no go line": {"-- m/go.mod --\nmodule m\n\n" + replaceLine, "go.mod", "module m\n\nrequire "},
		"1.16":       {"-- m/go.mod --\nmodule m\n\ngo 1.16\n\n" + replaceLine, "go.mod", "go 1.16\n\nrequire "},
		"1.17":       {"-- m/go.mod --\nmodule m\n\ngo 1.17\n\n" + replaceLine, "go.mod", "go 1.17\n\nrequire "},
		"workspace":  {"-- go.work --\ngo 1.22\n\nuse ./m\n\n" + replaceLine + "-- m/go.mod --\nmodule m\n\ngo 1.21\n", "../go.work", "go 1.22\n\nuse"},
		"vendor": {"-- m/go.mod --\nmodule m\n\ngo 1.26.0\n\nrequire x.org/dep v0.0.0\n\nreplace x.org/dep => ../dep\n\n" + replaceLine + dependency,
			"vendor/" + source.Library + "/slices.go", "type Slices["},
	} {
		t.Run(name, func(t *testing.T) {
			g, p := importing(t, c.archive)
			if name == "vendor" {
				if _, err := g.Output(t.Context(), "mod", "vendor"); err != nil {
					t.Fatal(err)
				}
			}
			if err := errors.Join(p.addLibrary(t.Context(), g), p.compile(t.Context(), g, []string{"work"}), p.Write()); err != nil {
				t.Fatal(err)
			}
			if text, _ := os.ReadFile(filepath.Join(g.Dir, c.file)); !strings.Contains(string(text), c.want) {
				t.Errorf("no %q in %q", c.want, text)
			}
			check := []string{"mod", "tidy", "-diff"}
			if name == "workspace" || name == "CRLF" || name == "no go line" { // tidy ignores the first, and changes the others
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
	err := p.addLibrary(t.Context(), g)
	if missing, ok := errors.AsType[*MissingLibraryError](err); !ok || missing.Command != "go mod edit -replace "+source.Library+"="+gocmdtest.Library() {
		t.Errorf("got %v", err)
	}
}
