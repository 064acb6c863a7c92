//go:build go1.26

package repool

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// Without its constraint, a file has the language of go.mod's line. It may well
// compile, with one variable for all turns of a loop.
func TestEveryFileAsksForGo126(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != "." {
			_, notAModule := os.Stat(filepath.Join(path, "go.mod"))
			if notAModule == nil || entry.Name()[0] == '.' || entry.Name() == "stranger" { // those are copied to other modules
				return fs.SkipDir
			}
		}
		if filepath.Ext(path) != ".go" || entry.Name() == "oldgo.go" {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && file.GoVersion != "go1.26" {
			t.Errorf("%s must start with //go:build go1.26", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// publicPackages lists those of the library, each in a format of go list.
func publicPackages(t *testing.T, format string) []string {
	out, err := goTool(t, "list", "-f", format, "./...")
	if err != nil {
		t.Fatal(out)
	}
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(out), "\n"), func(line string) bool { return strings.Contains(line, "/internal/") })
}

// .ci/full reads the error itself, with a real old Go.
func TestEveryPublicPackageHasAnErrorForOlderGo(t *testing.T) {
	for _, line := range publicPackages(t, "{{.ImportPath}} {{.IgnoredGoFiles}}") {
		if !strings.Contains(line, "oldgo.go") {
			t.Errorf("no oldgo.go in %s", line)
		}
	}
}

func TestTestsRunWithCurrentGODEBUG(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "DefaultGODEBUG" && strings.Contains(setting.Value, "asynctimerchan") {
			t.Errorf("the defaults are those of an old Go: %s", setting.Value)
		}
	}
}

// oldProgram prints 2 while its loop has one variable, as before Go 1.22.
const oldProgram = `package main

import "github.com/repool-go/repool"

func main() {
	var first *int
	for i := 0; i < 2; i++ {
		if first == nil {
			first = &i
		}
	}
	var buffers repool.Buffers
	buffers.Put(buffers.Get())
	println(*first, buffers.Stats().Puts)
}
`

func TestUsersKeepTheirGoLine(t *testing.T) {
	library, _ := os.Getwd()
	// The other packages count for go mod, but are too slow to build each time.
	source := "//go:build other\n\npackage main\n"
	for _, path := range publicPackages(t, "{{.ImportPath}}") {
		source += fmt.Sprintf("import _ %q\n", path)
	}
	t.Setenv("GOWORK", "off")
	t.Chdir(t.TempDir()) // one for all, so that the vendored library is built once
	for _, line := range []string{"1.16", "1.17", "1.21"} {
		mod := fmt.Sprintf("module user\n\ngo %s\n\nrequire github.com/repool-go/repool v0.0.0\n\nreplace github.com/repool-go/repool => %q\n", line, library)
		for name, text := range map[string]string{"go.mod": mod, "main.go": oldProgram, "other.go": source} {
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, command := range []string{"mod tidy", "run -mod=mod .", "mod vendor", "run -mod=vendor ."} {
			out, err := goTool(t, strings.Fields(command)...)
			if err != nil || strings.HasPrefix(command, "run") && out != "2 1\n" {
				t.Fatalf("go %s at go %s: %v\n%s", command, line, err, out)
			}
		}
		if after, _ := os.ReadFile("go.mod"); !strings.Contains(string(after), "\ngo "+line+"\n") || strings.Contains(string(after), "\ntoolchain ") {
			t.Errorf("go %s became:\n%s", line, after)
		}
	}
}
