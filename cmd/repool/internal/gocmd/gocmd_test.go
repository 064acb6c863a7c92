package gocmd

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

func describing(t *testing.T, version string) (*Go, error) {
	return Find(t.Context(), gocmdtest.Fake(t, `{"GOVERSION": "`+version+`", "GOROOT": "/mod/toolchain", "GOMODCACHE": "/mod"}`), "")
}

func TestOldGoIsRefusedByVersion(t *testing.T) {
	for version, accepted := range map[string]bool{
		"": false, "go1.9": false, "go1.25.4": false, "devel": false,
		"go1.26.0 X:jsonv2": true, "go1.26.2-X:nodwarf5": true, "go1.27rc1": true, "devel go1.28-abc123": true,
	} {
		_, err := describing(t, version)
		if accepted != (err == nil) || !accepted && !strings.Contains(err.Error(), `"`+version+`", and repool needs go1.26`) {
			t.Errorf("%s: %v", version, err)
		}
	}
}

func TestNewerGoGetsOneLine(t *testing.T) {
	g, err := describing(t, "go1.99.2 X:jsonv2")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := g.Load(t.Context(), nil); err == nil || strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), "GOTOOLCHAIN=go1.99.2 ") {
		t.Errorf("got %v", err)
	}
}

func TestDownloadedToolchainIsReachedByOneLink(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	g, err := describing(t, "go1.27.3")
	if err != nil {
		t.Fatal(err)
	}
	var links []string
	for range 2 {
		linked, err := g.ForStandardOverlay()
		if err != nil {
			t.Fatal(err)
		}
		if target, _ := os.Readlink(linked.GOROOT); target != "/mod/toolchain" || !slices.Contains(linked.Env, "GOTOOLCHAIN=local") {
			t.Errorf("%+v leads to %q", linked, target)
		}
		links = append(links, linked.GOROOT)
	}
	if links[0] != links[1] {
		t.Errorf("the link moved, which would empty the build cache: %v", links)
	}
}

const partlyBroken = `
-- go.mod --
module m

go 1.26
-- good/good.go --
package good
-- good/tagged.go --
//go:build extra

package good

const Tagged = "disk"
-- types/types.go --
package types

var V = missing
-- imports/imports.go --
package imports

import _ "m/absent"
-- tests/tests.go --
package tests
-- tests/tests_test.go --
package tests_test

var V = missing
-- overlay.json --
{"Replace": {"good/tagged.go": "other.txt"}}
-- other.txt --
//go:build extra

package good

const Tagged = "overlay"
`

func inModule(t *testing.T, flags ...string) *Go {
	t.Setenv("GOWORK", "off")
	line, err := Parse(slices.Concat([]string{"go", "test", "-C", gocmdtest.Unpack(t, partlyBroken)}, flags), "test", "run")
	if err != nil {
		t.Fatal(err)
	}
	g, err := line.Go(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestBrokenPackagesDoNotHideTheOthers(t *testing.T) {
	g := inModule(t)
	listed, err := g.List(t.Context(), []string{"./..."})
	if got := listed.Sound(); err != nil || !slices.Equal(got, []string{"m/good", "m/tests", "m/types"}) {
		t.Errorf("listed %q, %v", got, err)
	}
	mended := map[string][]byte{filepath.Join(g.Dir, "types", "types.go"): []byte("package types")}
	compiled, err := g.Compile(t.Context(), mended, []string{"./..."})
	if got := compiled.Sound(); err != nil || !slices.Equal(got, []string{"m/good", "m/types"}) || !strings.Contains(compiled["m/tests"].Fault, "undefined: missing") {
		t.Errorf("compiled %+v, %v", compiled, err)
	}
}

func TestLoadSeesWhatTheCommandSees(t *testing.T) {
	g := inModule(t, "-tags", "extra", "-overlay=overlay.json", "-run", "X")
	program, err := g.Load(t.Context(), []string{"./good", "./types"})
	if err != nil || len(program.Packages) != 2 {
		t.Fatal(program, err)
	}
	good, broken := program.Packages[0], program.Packages[1]
	src, err := program.ReadFile(filepath.Join(g.Dir, "good", "tagged.go"))
	if err != nil || !strings.Contains(string(src), "overlay") || good.Types.Scope().Lookup("Tagged") == nil || good.IllTyped || !IsOwn(good) || !broken.IllTyped {
		t.Errorf("%v: %s, %v, %v", err, src, good.Errors, broken.Errors)
	}
}

func TestReplacedModulesInTheTreeAreOwn(t *testing.T) {
	archive := "-- repo/.git/HEAD --\n-- repo/m/m.go --\npackage m\n"
	mod := "-- repo/m/go.mod --\nmodule m\n\ngo 1.26\n"
	for name, dir := range map[string]string{"under": "./under", "beside": "../beside", "outside": "../../outside"} {
		archive += fmt.Sprintf("-- %[1]s/go.mod --\nmodule x.org/%[2]s\n-- %[1]s/p.go --\npackage p\n", path.Join("repo/m", dir), name)
		mod += fmt.Sprintf("require x.org/%[1]s v0.0.0\nreplace x.org/%[1]s => %[2]s\n", name, dir)
	}
	archive += "-- repo/m/use.go --\npackage m\n\nimport _ \"x.org/outside\"\n" + mod + "replace x.org/unused => ./under\n"
	t.Setenv("GOWORK", "off")
	g, err := Find(t.Context(), "go", filepath.Join(gocmdtest.Unpack(t, archive), "repo/m"))
	if err != nil {
		t.Fatal(err)
	}
	program, err := g.Load(t.Context(), []string{Everything})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]bool{}
	for _, p := range program.Packages {
		got[p.PkgPath] = IsOwn(p)
	}
	if want := map[string]bool{"m": true, "x.org/under": true, "x.org/beside": true, "x.org/outside": false}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if listed, err := g.ListOwn(t.Context(), []string{Everything}); err != nil || len(listed) != 3 {
		t.Errorf("listed %v, %v", listed, err)
	}
}

// A go that only switches to the toolchain stands for an older release on the PATH.
func TestLoadAsksTheToolchainItself(t *testing.T) {
	g := inModule(t)
	older := gocmdtest.Fake(t, "")
	script := fmt.Sprintf("#!/bin/sh\n[ \"$GO111MODULE\" = off ] && exec echo '[go1.1 go1.17]'\nexec %q \"$@\"\n", filepath.Join(g.GOROOT, "bin", "go"))
	if err := os.WriteFile(older, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(older)+string(os.PathListSeparator)+os.Getenv("PATH"))
	program, err := g.Load(t.Context(), []string{"cmp"})
	if err != nil || slices.ContainsFunc(program.Packages, func(p *packages.Package) bool { return p.IllTyped }) {
		t.Errorf("the standard library does not compile: %v", err)
	}
}

func TestSplit(t *testing.T) {
	for words, want := range map[string]string{
		"build -o out -v ./a ./b":              "./a ./b | ./a ./b",
		"build -race -- ./a":                   "./a | -- ./a",
		"run -tags x . ./b -tags y":            ". | . ./b -tags y",
		"run a.go b.go word":                   "a.go b.go | a.go b.go word",
		"test -run X ./a ./b -test.count 2 -v": "./a ./b | ",
		"test ./a -theirs word -tags x":        "./a | ",
		"test ./a -v word -tags x":             "./a | word -tags x",
		"test -update":                         " | ",
		"test -args ./a":                       " | -args ./a",
		"test -theirs ./a":                     "in doubt",
		"build -new value ./a":                 "in doubt",
	} {
		line, err := Parse(strings.Fields("go "+words), "build", "run", "test")
		if err != nil {
			t.Fatal(err)
		}
		packages, read, err := line.Split()
		var rest []string
		for _, a := range line.Args[read:] {
			rest = append(rest, a.Words...)
		}
		got := strings.Join(packages, " ") + " | " + strings.Join(rest, " ")
		if err != nil {
			got = "in doubt"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}
