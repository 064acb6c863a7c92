package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xeipuuv/gojsonschema"
)

// sarifValidator returns a command that holds the last output to the OASIS
// schema of SARIF 2.1.0. Package sarif has a copy of it, but validates only
// what it has encoded itself, so the copy is read from its source.
func sarifValidator(t *testing.T) func(*testscript.TestScript, bool, []string) {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, schema, _ := strings.Cut(string(source), "`")
	schema, _, _ = strings.Cut(schema, "`")
	return func(ts *testscript.TestScript, _ bool, _ []string) {
		result, err := gojsonschema.Validate(gojsonschema.NewStringLoader(schema), gojsonschema.NewStringLoader(ts.ReadFile("stdout")))
		ts.Check(err)
		if !result.Valid() {
			ts.Fatalf("%v", result.Errors())
		}
	}
}
