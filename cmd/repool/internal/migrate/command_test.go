package migrate

import (
	"go/version"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/present"
)

// Package b has a pool of a type from package a, which imports b. So b cannot name it.
const twoPackages = `-- a/a.go --
package a

import (
	"bytes"
	"compress/flate"
	"sync"

	"example.com/app/v2/internal/b"
)

type T struct{}

var (
	buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	writers sync.Pool
	small   = sync.Pool{New: func() any { return new([8]byte) }}
	large   = sync.Pool{New: func() any { return new([64]byte) }}
	plain   = sync.Pool{New: func() any { return new(T) }}
)

func init() {
	b.Cycle.Put(&T{})
	writers.Put(new(flate.Writer))
}
-- internal/b/b.go --
package b

import "sync"

var Cycle sync.Pool
`

func TestAdviceAndArguments(t *testing.T) {
	enter(t, twoPackages+`-- pools/go.mod --
module github.com/valyala/bytebufferpool
-- pools/pools.go --
package bytebufferpool
-- a/other.go --
package a

import _ "github.com/valyala/bytebufferpool"
`)
	run(t, "", "go", "mod", "edit", "-require=github.com/valyala/bytebufferpool@v0.0.0", "-replace=github.com/valyala/bytebufferpool=./pools")
	r := migrated(t, "./a")
	if !slices.EqualFunc(r.Pools, []string{"repool.Buffers", "poolio/flate", "repool.Slices", "repool.Slices", ""}, func(p present.Pool, want string) bool {
		return strings.Contains(p.Advice, want) && (p.Advice == "") == (want == "")
	}) {
		t.Errorf("got %+v", r.Pools)
	}
	if len(r.Libraries) != 1 || r.Libraries[0].Line != 3 || r.Patch != nil {
		t.Errorf("got %+v", r)
	}
}

func TestBadInput(t *testing.T) {
	enter(t, twoPackages)
	for args, want := range map[string]string{"fmt": "not a package of your modules", "./absent": "not a package of your modules", "--diff --fix": "none of the others"} {
		if o := repool(strings.Fields(args)...); o.err == nil || !strings.Contains(o.err.Error(), want) {
			t.Errorf("%s: got %v", args, o.err)
		}
	}
	t.Chdir(t.TempDir())
	if o := repool(); o.err == nil || !strings.Contains(o.err.Error(), "no go.mod") {
		t.Errorf("got %v", o.err)
	}
}

func TestABrokenPackageKeepsItsPools(t *testing.T) {
	enter(t, twoPackages+"-- a/a_test.go --\npackage a\n\nvar _ = plain.Get().(absent).x(&small, [len(large)]int{})\n\nfunc f() { return 1, &writers }\n")
	o := repool("--fix")
	if o.err != nil || !strings.Contains(o.stderr, "does not compile") || !strings.HasPrefix(o.stdout, "0 of 6 pools") {
		t.Error(o.err, o.stderr, o.stdout)
	}
}

func TestDiffAndFix(t *testing.T) {
	skipIfShort(t)
	enter(t, twoPackages)
	if err := os.Remove("names.go"); err != nil { // so that the module does not need the library yet
		t.Fatal(err)
	}
	if err := os.WriteFile("names.go", []byte("package main\n\nfunc printNames() {}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	run(t, "", "go", "mod", "edit", "-droprequire=github.com/repool-go/repool")
	old := readFile(t, "a/a.go")

	o := repool("--diff")
	if o.err != nil || !strings.Contains(o.stderr, "5 of 6 pools can move") || !strings.Contains(o.stderr, "would not compile") || readFile(t, "a/a.go") != old {
		t.Fatal(o.err, o.stderr)
	}
	if err := os.Chmod("a/a.go", 0o444); err != nil {
		t.Fatal(err)
	}
	if refused := repool("--fix", "./a"); refused.err == nil || strings.Contains(readFile(t, "go.mod"), "repool v0.0.0") {
		t.Fatal("a read-only file did not stop the whole patch:", refused.err)
	}
	run(t, o.stdout, "git", "apply")
	run(t, "", "go", "vet", "./...")
	if again := migrated(t, "--fix"); again.Patch != nil || len(again.Pools) != 1 {
		t.Errorf("a second run gave %+v", again)
	}
}

func TestOldGoLine(t *testing.T) {
	enter(t, `-- old/go.mod --
module example.com/old

go 1.17
-- old/old.go --
package old

import "sync"

var numbers = sync.Pool{New: func() interface{} { return 1 }} // stays: below 1.18
`)
	t.Chdir("old")
	checkComments(t, migrated(t).Pools)
}

func TestPromotedNew(t *testing.T) {
	if version.Compare(version.Lang(runtime.Version()), "go1.27") < 0 {
		t.Skip("needs promoted names in literals")
	}
	enter(t, `-- new/go.mod --
module example.com/new

go 1.27
-- new/new.go --
package main

import "sync"

type base struct{ sync.Pool } // stays: its New is set by a promoted name

type server struct{ base }

func fresh[T any]() (v T) { return v }

func main() {
	s := &server{New: fresh}
	_, _ = s.Get().(int)
}
`)
	t.Chdir("new")
	checkComments(t, migrated(t).Pools)
}
