//go:build go1.26

package conformance

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// replaced are the standard packages that poolio has a replacement for.
var replaced = []string{"compress/flate", "compress/gzip", "compress/zlib", "image/png"}

func replacement(standard string) string {
	return "github.com/repool-go/repool/poolio/" + path.Base(standard)
}

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the go command")
	}
	var complaints strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s%s", args, err, out, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// importerOf can import those packages, and what they import.
func importerOf(t *testing.T, fset *token.FileSet, packages ...string) types.Importer {
	exports := map[string]string{}
	for line := range strings.Lines(goCommand(t, append([]string{"list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, packages...)...)) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[name] = file
	}
	return importer.ForCompiler(fset, "gc", func(name string) (io.ReadCloser, error) { return os.Open(exports[name]) })
}

// apiOf lists the exported names of a package with their types, fields and methods.
func apiOf(pkg *types.Package) (api []string) {
	add := func(owner string, object types.Object) {
		if !object.Exported() {
			return
		}
		line := owner + object.Name()
		switch object := object.(type) {
		case *types.Const:
			line += " = " + object.Val().String()
		case *types.Func:
			for _, list := range []*types.Tuple{object.Signature().Params(), object.Signature().Results()} {
				for v := range list.Variables() {
					line += " " + types.TypeString(v.Type(), (*types.Package).Name)
				}
				line += ";"
			}
			api = append(api, line)
			return
		}
		api = append(api, line+" "+types.TypeString(object.Type(), (*types.Package).Name))
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		add("", object)
		if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
			continue
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			add(name+".", method.Obj())
		}
		if structure, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range structure.Fields() {
				add(name+".", field)
			}
		}
	}
	slices.Sort(api)
	return api
}

func TestAPIIsTheStandardOne(t *testing.T) {
	packages := importerOf(t, token.NewFileSet(), "../../...")
	for _, standard := range replaced {
		var apis [2]string
		for i, name := range []string{replacement(standard), standard} {
			pkg, err := packages.Import(name)
			if err != nil {
				t.Fatal(err)
			}
			apis[i] = strings.Join(apiOf(pkg), "\n")
		}
		if apis[0] != apis[1] {
			t.Errorf("%s: got\n%s\n\nwant\n%s", standard, apis[0], apis[1])
		}
	}
}
