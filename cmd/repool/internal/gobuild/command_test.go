package gobuild

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/profile"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
)

const (
	oneSite  = "patched 1 site, with no profile"
	packOnly = "pack: true sum: false"
)

func TestPatchesADependency(t *testing.T) {
	top := setUp(t)
	before := snapshot(t, top)
	checkLikeGo(t, oneSite, packOnly)
	if !maps.Equal(before, snapshot(t, top)) {
		t.Error("a file of the user's or of the module cache has changed")
	}
	if got := repool(t, oneSite, "run", ".", "-tags", "x"); !strings.Contains(got, "none [-tags x] off\n"+packOnly) {
		t.Errorf("go run lost the arguments, the environment or the patch:\n%s", got)
	}
	if plans, _ := filepath.Glob(filepath.Join(os.Getenv("REPOOL_CACHE"), "plan-*")); len(plans) != 1 {
		t.Errorf("the same source has the plans %q", plans)
	}
	if diff := repool(t, oneSite, "--diff", "build"); !strings.HasPrefix(diff, "--- a/example.com/dep@v1.0.0/pack.go\n") || !strings.Contains(diff, "\n-\t\"compress/gzip\"\n") {
		t.Errorf("diff:\n%s", diff)
	}

	// This type test would now fail, so the patch must go.
	write(t, "spy.go", `package main
import ("compress/gzip"; "reflect")
func init() { extra = reflect.TypeOf(new(gzip.Writer)).PkgPath() }
`)
	repool(t, "patched 0 sites, with no profile", "--diff", "build")
	must(t, os.Remove("spy.go"))

	tampered := filepath.Join(top, "modules/example.com/dep@v1.0.0/sum.go")
	must(t, os.Chmod(tampered, 0o666))
	write(t, tampered, read(t, tampered)+"\n")
	if _, _, err := try(t, "build"); !errors.As(err, new(*stage.ChecksumError)) {
		t.Errorf("with a changed module cache: %v", err)
	}
}

func TestProfile(t *testing.T) {
	setUp(t)
	writeProfile(t, "repool.pprof", "example.com/dep.Sum", "example.com/dep.Gone", "example.com/absent.Sum")
	const line = "patched 2 sites, and lost 1 of the profile's (1 not found, 0 not proved)"
	checkLikeGo(t, line, "pack: true sum: true")
	if diff := repool(t, line, "--diff", "build"); !strings.Contains(diff, `{Name: "example.com/dep.bytePool"}`) {
		t.Errorf("the pool has no name:\n%s", diff)
	}
	if diff := repool(t, "patched 1 site, and lost 1 of the profile's (1 not found, 0 not proved); --skip typo matches nothing", "--diff", "--skip", "dep/sum.go:6", "--skip", "typo", "build"); strings.Contains(diff, "sum.go") {
		t.Errorf("the site is not skipped:\n%s", diff)
	}
	if _, _, err := try(t, "--allocs", "main.go", "build"); err == nil || !strings.Contains(err.Error(), "main.go") {
		t.Errorf("with a bad profile: %v", err)
	}
}

func TestFallsBackToGo(t *testing.T) {
	setUp(t)
	_, said, err := try(t, "build", "./missing")
	if !errors.Is(err, launch.ExitError{Status: 1}) || !strings.HasPrefix(said, "repool: nothing is patched: ") || strings.Count(said, "missing") != 2 {
		t.Errorf("%v: %s", err, said)
	}
	if _, _, err := try(t, "--diff", "build", "-buildmode=plugin"); err == nil {
		t.Error("--diff hides that nothing can be patched")
	}
	if _, _, err := try(t, "--diff", "build", "-gcflags=../local/...=-N"); err == nil || !strings.Contains(err.Error(), "example.com/local") {
		t.Errorf("a flag would miss its package: %v", err)
	}
	if _, _, err := try(t, "vet"); err == nil {
		t.Error("go vet is accepted")
	}
}

func TestSetUps(t *testing.T) {
	gocmdtest.NeedSlow(t)
	for name, test := range map[string]func(t *testing.T, top string){
		"cgo and tags": func(t *testing.T, _ string) { checkLikeGo(t, oneSite, packOnly, "-tags", "withc") },
		"GOFLAGS": func(t *testing.T, _ string) {
			t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -mod=mod -tags=withc")
			checkLikeGo(t, oneSite, packOnly)
		},
		"race": func(t *testing.T, _ string) { checkLikeGo(t, oneSite, packOnly, "-race") },
		"vendor": func(t *testing.T, _ string) {
			run(t, "go", "mod", "vendor")
			checkLikeGo(t, oneSite, packOnly)
		},
		"workspace": func(t *testing.T, top string) {
			t.Setenv("GOWORK", "")
			write(t, filepath.Join(top, "go.work"), "go 1.23\ngodebug asynctimerchan=1\nuse ./app\n")
			checkLikeGo(t, oneSite, packOnly)
			run(t, "go", "work", "use", "../local")
			run(t, "go", "work", "vendor")
			checkLikeGo(t, oneSite, packOnly)
		},
		"modfile": func(t *testing.T, _ string) {
			write(t, "other.mod", strings.Replace(read(t, "go.mod"), "v1.2.3", "v1.0.0", 1))
			write(t, "other.sum", read(t, "go.sum"))
			checkLikeGo(t, oneSite, packOnly, "-modfile=other.mod")
		},
		"overlay": func(t *testing.T, _ string) {
			write(t, "_local.txt", "package local\nconst Name = \"overlaid\"\n")
			write(t, "overlay.json", `{"Replace": {"../local/local.go": "_local.txt"}}`)
			if got := run(t, checkLikeGo(t, oneSite, packOnly, "-overlay", "overlay.json")); !strings.Contains(got, "overlaid") {
				t.Error(got)
			}
		},
		"pgo": func(t *testing.T, _ string) {
			run(t, "go", "test", "-cpuprofile=default.pgo", "./own")
			checkLikeGo(t, oneSite, packOnly)
		},
		"its own library": func(t *testing.T, _ string) {
			writeProfile(t, "repool.pprof", "example.com/dep.Sum")
			write(t, "pools.go", "package main\nimport (\"fmt\"; \"github.com/repool-go/repool\")\nfunc init() { defer func() { listed = func() string { return fmt.Sprint(repool.All()) } }() }\nvar listed func() string\n")
			write(t, "main.go", strings.TrimSuffix(read(t, "main.go"), "}\n")+"fmt.Println(listed())\n}\n")
			run(t, "go", "mod", "edit", "-require=github.com/repool-go/repool@v0.0.0", "-replace=github.com/repool-go/repool="+gocmdtest.Library())
			if got := repool(t, "patched 2 sites, and lost 0 of the profile's", "run", "."); !strings.Contains(got, "poolio/gzip.Writer") || !strings.Contains(got, "example.com/dep.bytePool") {
				t.Errorf("the program's library does not list the pools:\n%s", got)
			}
		},
		"trimpath on two machines": func(t *testing.T, _ string) {
			writeProfile(t, "repool.pprof", "example.com/dep.Sum")
			const line = "patched 2 sites, and lost 0 of the profile's"
			first := read(t, checkLikeGo(t, line, "pack: true sum: true", "-trimpath"))
			setUp(t)
			writeProfile(t, "repool.pprof", "example.com/dep.Sum")
			if repool(t, line, "build", "-a", "-trimpath", "-o", "second"); first != read(t, "second") {
				t.Error("the programs differ")
			}
		},
		"cross": func(t *testing.T, _ string) {
			t.Setenv("GOARCH", "386")
			t.Setenv("GOOS", "linux")
			if repool(t, oneSite, "build", "-o", "app"); !strings.Contains(infoOf(t, "app"), "GOARCH=386") {
				t.Error(infoOf(t, "app"))
			}
		},
		"install from elsewhere": func(t *testing.T, top string) {
			t.Chdir(top)
			t.Setenv("GOBIN", top+"/bin")
			if repool(t, oneSite, "install", "-C", "app"); !strings.Contains(run(t, "bin/app"), packOnly) {
				t.Error("it is not patched")
			}
		},
		"files": func(t *testing.T, _ string) {
			if got := repool(t, oneSite, "run", "main.go", "word"); !strings.Contains(got, "[word] off\n"+packOnly) {
				t.Error(got)
			}
		},
		"test": func(t *testing.T, _ string) {
			const line = "patched 2 sites, with no profile"
			t.Setenv("REPOOL_CHECK", "1")
			if got := repool(t, line, "test", "./own", "example.com/dep"); strings.Count(got, "ok ") != 2 {
				t.Error(got)
			}
			if got, _, err := try(t, "test", "./own", "-fail", "word", "-tags", "x"); !errors.Is(err, launch.ExitError{Status: 1}) || !strings.Contains(got, "own_test.go:12: word") {
				t.Errorf("%v: %s", err, got)
			}
		},
		"cover": func(t *testing.T, _ string) {
			run(t, "go", "test", "-coverprofile=want", "./own")
			repool(t, oneSite+"; left 1 in covered packages", "test", "-coverprofile=got", "./own")
			if read(t, "got") != read(t, "want") {
				t.Error(read(t, "got"))
			}
			run(t, "go", "test", "-coverpkg=example.com/dep", "-coverprofile=want", "./own")
			repool(t, oneSite+"; left 2 in covered packages", "test", "-coverpkg=example.com/dep", "-coverprofile=got", "./own")
			if read(t, "got") != read(t, "want") {
				t.Error(read(t, "got"))
			}
		},
		"under repool profile": func(t *testing.T, _ string) {
			writeProfile(t, "elsewhere.pprof", "example.com/dep.Sum")
			var said strings.Builder
			cmd := profile.Command()
			cmd.SetArgs(strings.Fields("--out " + t.TempDir() + " -- repool go --allocs elsewhere.pprof run ."))
			cmd.SetOut(&said)
			cmd.SetErr(&said)
			must(t, cmd.Execute())
			for _, want := range []string{"pack: true sum: true", "poolio/gzip.Writer", "example.com/dep.bytePool"} {
				if !strings.Contains(said.String(), want) {
					t.Errorf("no %s in:\n%s", want, &said)
				}
			}
		},
		"manual": checkManual,
		"at once": func(t *testing.T, _ string) {
			var all sync.WaitGroup
			for i := range 3 {
				all.Go(func() {
					if _, said, err := try(t, "build", "-o", fmt.Sprint("app", i)); err != nil || !strings.Contains(said, oneSite) {
						t.Errorf("%v: %s", err, said)
					}
				})
			}
			all.Wait()
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, setUp(t)) })
	}
}

// checkManual runs the commands of the Dockerfile and of the CI steps, after the clone is deleted.
func checkManual(t *testing.T, _ string) {
	clone, bin := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(clone, os.DirFS(gocmdtest.Library())))
	install := exec.Command("go", "-C", filepath.Join(clone, "cmd/repool"), "install", "-buildvcs=false", ".")
	install.Env = slices.Concat(environment, []string{"GOBIN=" + bin})
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	must(t, os.RemoveAll(clone))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	write(t, "cmd/server/main.go", read(t, "main.go"))
	commands := regexp.MustCompile(`(?m)^(?:RUN|  - run:)(?: --mount\S+)* ((?:\w+=\w+ )*repool .*)`).FindAllStringSubmatch(read(t, filepath.Join(gocmdtest.Library(), "docs/go.md")), -1)
	if len(commands) != 3 {
		t.Fatalf("the manual has the commands %q", commands)
	}
	for _, command := range commands {
		must(t, os.RemoveAll("server"))
		if said := run(t, "sh", "-c", command[1]); !strings.Contains(said, "repool: patched") {
			t.Errorf("%s: %s", command[1], said)
		}
		if strings.Contains(command[1], " build ") && !strings.Contains(run(t, "./server"), packOnly) {
			t.Errorf("%s makes a program with no patch", command[1])
		}
	}
}
