package contract

import (
	"go/types"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
)

var fullName = regexp.MustCompile(`^\(?\*?([^()]+)\.(\w+)(?:\[\w\])?(?:\)\.(\w+))?$`)

// Each row must name a function of the real package, and an argument that can hold memory.
func TestRowsNameRealFunctions(t *testing.T) {
	var paths []string
	for name := range Functions {
		paths = append(paths, fullName.FindStringSubmatch(name)[1])
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, paths...) // the source has the unexported names
	if err != nil {
		t.Fatal(err)
	}
	for name, row := range Functions {
		parts := fullName.FindStringSubmatch(name)
		object := pkgs[slices.IndexFunc(pkgs, func(p *packages.Package) bool { return p.PkgPath == parts[1] })].Types.Scope().Lookup(parts[2])
		if object != nil && parts[3] != "" {
			object, _, _ = types.LookupFieldOrMethod(object.Type(), true, object.Pkg(), parts[3])
		}
		f, ok := object.(*types.Func)
		if !ok || Of(f) != row {
			t.Errorf("there is no %s", name)
			continue
		}
		params := slices.Collect(f.Signature().Params().Variables())
		if recv := f.Signature().Recv(); recv != nil {
			params = slices.Insert(params, 0, recv)
		}
		if row.Arg >= len(params) || row.Arg != EveryArg && isBasic(params[row.Arg].Type()) {
			t.Errorf("%s has no argument %d that can hold memory", name, row.Arg)
		}
		if row.Field != "" {
			if field, _, _ := types.LookupFieldOrMethod(f.Signature().Results().At(0).Type(), true, nil, row.Field); field == nil {
				t.Errorf("the result of %s has no field %s", name, row.Field)
			}
		}
	}
}

func isBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}
