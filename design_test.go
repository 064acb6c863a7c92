//go:build go1.26

package repool

import (
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/internal/proc"
)

// goTool runs the go command, for the host, and returns all that it printed.
func goTool(t *testing.T, args ...string) (string, error) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the go command")
	}
	out, err := exec.Command("go", args...).CombinedOutput()
	return string(out), err
}

func TestImports(t *testing.T) {
	out, err := goTool(t, "list", "-deps", ".")
	if err != nil {
		t.Fatal(out)
	}
	for _, path := range strings.Fields(out) {
		outside := strings.Contains(strings.Split(path, "/")[0], ".") && !strings.HasPrefix(path, "github.com/repool-go/repool")
		if outside || slices.Contains([]string{"net", "expvar", "testing", "flag", "encoding/json"}, path) {
			t.Errorf("the library imports %s", path)
		}
	}
	if mod, err := os.ReadFile("go.mod"); err != nil || strings.Contains(string(mod), "require") {
		t.Errorf("go.mod requires something (%v)", err)
	}
}

// layers are the library's packages, the lowest first. None may import a later one.
var layers = strings.Fields(`race proc list value sizeclass fillmark hook check observe
	stack shelf clock release budget cache engine`)

func TestLayers(t *testing.T) {
	out, err := goTool(t, "list", "-deps", "-f", `{{if not .Standard}}{{.Dir}}{{"\t"}}{{.Imports}}{{end}}`, ".")
	if err != nil {
		t.Fatal(out)
	}
	for line := range strings.Lines(out) {
		dir, imports, _ := strings.Cut(line, "\t")
		name := filepath.Base(dir)
		if filepath.Base(filepath.Dir(dir)) == "internal" {
			at := slices.Index(layers, name)
			if at < 0 {
				t.Fatalf("package %s has no layer", name)
			}
			for _, higher := range layers[at:] {
				if strings.Contains(imports, "repool/internal/"+higher) {
					t.Errorf("%s imports %s", name, higher)
				}
			}
		}
		sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, file := range sources {
			if src, err := os.ReadFile(file); err != nil || name != "proc" && strings.Contains(string(src), "\n//go:"+"linkname") {
				t.Errorf("%s reaches into the runtime (%v)", file, err)
			}
		}
	}
}

func TestHotPathsCallOnlyPinAndSlowPaths(t *testing.T) {
	if bits.UintSize < 64 || !proc.Native {
		t.Skip("tuned for 64-bit machines with pinning")
	}
	slow := regexp.MustCompile(`engine\.|Slices.*\.(get|put)\(|\.(start|started|reject|putSlow|ignores|refill|stillNeeded)\(`)
	for program, want := range map[string]struct{ functions, pins int }{"hot": {5, 8}, "wrapped": {1, 3}} {
		binary := filepath.Join(t.TempDir(), program)
		if out, err := goTool(t, "build", "-o", binary, "./testdata/"+program); err != nil {
			t.Fatal(out)
		}
		out, err := goTool(t, "tool", "objdump", "-s", `^main\.use`, binary)
		if err != nil || strings.Count(out, "TEXT") != want.functions || strings.Count(out, "CALL runtime.procPin") < want.pins {
			t.Fatal(out)
		}
		for line := range strings.Lines(out) {
			_, callee, _ := strings.Cut(line, "CALL ")
			if (strings.Contains(callee, "repool") || strings.Contains(callee, "main.") || strings.Contains(callee, "atomic.")) && !slow.MatchString(callee) {
				t.Errorf("%s: not inlined: %s", program, strings.TrimSpace(callee))
			}
		}
	}
}

// Go 1.26's compiler crashes on some uses of a generic method's result.
func TestResultsThatPointToArraysCompile(t *testing.T) {
	for _, flag := range []string{"-gcflags=", "-gcflags=-N -l", "-cover", "-coverpkg=./testdata/...,./..."} {
		if out, err := goTool(t, "test", flag, "./testdata/arrays"); err != nil {
			t.Errorf("with %s: %s", flag, out)
		}
	}
}

func TestVetReportsCopies(t *testing.T) {
	out, _ := goTool(t, "vet", "./testdata/copies")
	if n := strings.Count(out, "passes lock by value"); n != 5 {
		t.Errorf("%d of 5 copies reported:\n%s", n, out)
	}
}
