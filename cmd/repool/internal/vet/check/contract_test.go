package check

import (
	"flag"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

var realFrameworks = flag.Bool("frameworks", false, "download gin, echo, fiber and fasthttp, and test against them")

func TestFrameworks(t *testing.T) {
	archive, err := os.ReadFile("testdata/frameworks.txtar")
	if err != nil {
		t.Fatal(err)
	}
	if !*realFrameworks {
		checkWants(t, analyze(t, gocmdtest.Unpack(t, string(archive)), "./..."))
		return
	}
	dir := gocmdtest.Unpack(t, regexp.MustCompile(`(?m)^replace .*`).ReplaceAllString(string(archive), ""))
	if out, err := exec.Command("go", "-C", dir, "mod", "tidy").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	checkWants(t, analyze(t, dir, "./..."))

	for _, name := range slices.AppendSeq(slices.Clone(contract.Responds), maps.Keys(contract.Replaces)) {
		lookUp(t, dir, name)
	}
	members := maps.Clone(contract.Views)
	for context, f := range contract.Frameworks {
		context = strings.TrimPrefix(context, "*")
		members[context] = slices.Concat(members[context], f.Fields, f.Detach)
	}
	for name, all := range members {
		owner := lookUp(t, dir, name)
		for _, member := range all {
			obj, _, _ := types.LookupFieldOrMethod(owner.Type(), true, nil, member)
			if method, ok := obj.(*types.Func); obj == nil || ok && slices.Contains(contract.Views[name], member) && contract.ViewsOf(method) == nil {
				t.Errorf("%s does not declare %s", name, member)
			}
		}
	}
}

var (
	fullName = regexp.MustCompile(`^\(?\*?([^()]+)\.(\w+)(?:\)\.(\w+))?$`)
	loaded   = map[string]*types.Package{}
)

// lookUp finds "path.Name" or "(*path.Name).Method".
func lookUp(t *testing.T, dir, name string) types.Object {
	t.Helper()
	parts := fullName.FindStringSubmatch(name)
	if loaded[parts[1]] == nil {
		pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedTypes, Dir: dir}, parts[1])
		if err != nil {
			t.Fatal(err)
		}
		loaded[parts[1]] = pkgs[0].Types
	}
	obj := loaded[parts[1]].Scope().Lookup(parts[2])
	if obj != nil && parts[3] != "" {
		obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, nil, parts[3])
	}
	if fn, ok := obj.(*types.Func); obj == nil || ok && fn.FullName() != name {
		t.Fatalf("there is no %s", name)
	}
	return obj
}
