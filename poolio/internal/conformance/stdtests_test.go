//go:build go1.26

package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// testenv stands in for the standard library's internal package of that name.
const testenv = "github.com/repool-go/repool/poolio/internal/conformance/testdata/testenv"

// leastTests is about four fifths of how many of each package's tests could be
// run on Go 1.26. It keeps this test from passing with none.
var leastTests = map[string]int{"compress/flate": 13, "compress/gzip": 10, "compress/zlib": 5, "image/png": 12}

func TestStandardTestsPass(t *testing.T) {
	goroot := goCommand(t, "env", "GOROOT")
	for _, standard := range replaced {
		t.Run(path.Base(standard), func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(goroot, "src", standard)
			sources := portableTests(t, dir, standard)
			for name, source := range sources {
				sources[name] = bytes.ReplaceAll(source, []byte(`"`+standard+`"`), []byte(`"`+replacement(standard)+`"`))
			}
			run := exec.Command(compile(t, sources), "-test.v", "-test.short")
			run.Dir = dir // for testdata
			out, err := run.CombinedOutput()
			passed := bytes.Count(out, []byte("\n--- PASS: Test"))
			if err != nil || passed < leastTests[standard] {
				t.Fatalf("%d tests passed (%v):\n%s", passed, err, out)
			}
			t.Logf("%d tests passed", passed)
		})
	}
}

// portableTests returns the test files of a standard package, without the
// declarations that need more than its exported API.
//
// It finds those by checking types against the standard package itself. So what
// the replacement lacks is an error later, and is not silently left out.
func portableTests(t *testing.T, dir, standard string) map[string][]byte {
	names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	sources := map[string][]byte{"constants_test.go": []byte("package tests\n")}
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(name, "_test.go") {
			sources["constants_test.go"] = append(sources["constants_test.go"], privateConstants(t, source)...)
			continue
		}
		inside := "\npackage " + path.Base(standard)
		sources[filepath.Base(name)] = []byte(strings.NewReplacer(
			inside+"_test\n", "\npackage tests\n",
			inside+"\n", fmt.Sprintf("\npackage tests\nimport . %q\n", standard),
			`"internal/testenv"`, `"`+testenv+`"`,
		).Replace(string(source)))
	}
	imports := strings.Fields(goCommand(t, "list", "-f", `{{join .TestImports " "}} {{join .XTestImports " "}}`, standard))
	fset := token.NewFileSet()
	packages := importerOf(t, fset, append(imports, standard, testenv)...)
	for blankFaults(t, fset, packages, sources) {
	}
	return sources
}

// privateConstants returns the declarations of constants that a file does not
// export. Many tests need nothing more than those.
func privateConstants(t *testing.T, source []byte) (declarations []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST && !group.Specs[0].(*ast.ValueSpec).Names[0].IsExported() {
			declarations = fmt.Appendf(declarations, "%s\n", source[group.Pos()-file.FileStart:group.End()-file.FileStart])
		}
	}
	return declarations
}

// blankFaults overwrites with spaces each declaration or import that has a type
// error, and reports whether there was one.
func blankFaults(t *testing.T, fset *token.FileSet, packages types.Importer, sources map[string][]byte) (found bool) {
	var files []*ast.File
	var parts []ast.Node
	for name, source := range sources {
		file, err := parser.ParseFile(fset, name, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT && group.Lparen.IsValid() {
				for _, spec := range group.Specs {
					parts = append(parts, spec)
				}
			} else {
				parts = append(parts, decl)
			}
		}
	}
	config := types.Config{Importer: packages, Error: func(err error) {
		at := err.(types.Error).Pos //nolint:errorlint // go/types promises this type
		if i := slices.IndexFunc(parts, func(n ast.Node) bool { return n.Pos() <= at && at < n.End() }); i >= 0 {
			from, to := fset.Position(parts[i].Pos()), fset.Position(parts[i].End())
			copy(sources[from.Filename][from.Offset:], bytes.Repeat([]byte(" "), to.Offset-from.Offset))
			found = true
		}
	}}
	_, _ = config.Check("tests", fset, files, nil)
	return found
}

// compile builds test files as a package of this module, through an overlay, and
// returns the binary. They have no build constraint, so a flag gives their language.
func compile(t *testing.T, sources map[string][]byte) string {
	write := func(name string, data []byte) string {
		name = filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for name, source := range sources {
		overlay.Replace[filepath.Join("tests", name)] = write(name, source)
	}
	encoded, _ := json.Marshal(overlay)
	binary := filepath.Join(t.TempDir(), "tests.exe")
	goCommand(t, "test", "-c", "-vet=off", "-gcflags=-lang=go1.26", "-overlay", write("overlay.json", encoded), "-o", binary, "./tests")
	return binary
}
