package rule

import (
	"flag"
	"fmt"
	"maps"
	"path"
	"strings"
	"testing"

	"golang.org/x/mod/semver"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

var libraries = flag.String("libraries", "", "test the real libraries, in their `recent` or their oldest versions")

var recent = map[string]string{
	"github.com/andybalholm/brotli": "v1.3.0",
	"github.com/golang/snappy":      "v1.0.0",
	"github.com/klauspost/compress": "v1.21.0",
	"github.com/pierrec/lz4/v4":     "v4.2.0",
}

// Each constructor of each row is patched in a program that leaves its value in many states:
// closed, half written, after an error, and after bad input. It must print the same afterwards.
func TestResetInTheRealLibraries(t *testing.T) {
	if *libraries == "" {
		t.Skip("needs -libraries, and fetches four modules")
	}
	versions := maps.Clone(recent)
	for _, row := range contract.Resettables {
		if *libraries == "oldest" && row.Module != "" && semver.Compare(row.Since, versions[row.Module]) < 0 {
			versions[row.Module] = row.Since
		}
	}
	archive := read(t, "testdata/main.txtar") + read(t, "testdata/libraries/libraries.txtar")
	var requires string
	for module, version := range versions {
		requires += fmt.Sprintf("require %s %s\n", module, version)
	}
	for _, row := range contract.Resettables {
		for constructor := range strings.FieldsSeq(row.New) {
			name := strings.NewReplacer("/", "_", ".", "_").Replace(strings.TrimPrefix(constructor, path.Dir(row.Module)+"/"))
			switch at := strings.Index(archive, "-- "+name+".go --"); {
			case row.Module == "": // scope.txtar has those
			case at < 0:
				t.Errorf("there is no case %s.go", name)
			case semver.Compare(versions[row.Module], row.Since) < 0:
				archive = archive[:at] + archive[at+3+strings.Index(archive[at+3:], "\n-- ")+1:]
			}
		}
	}
	t.Setenv("GOFLAGS", "-mod=mod")
	checkCases(t, gocmdtest.Unpack(t, withList(strings.Replace(archive, "go 1.26\n", "go 1.26\n"+requires, 1))))
}
