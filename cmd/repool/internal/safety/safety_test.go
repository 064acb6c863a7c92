package safety

import (
	"bytes"
	"flag"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/txtar"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/safety/generate"
)

var (
	repool   = flag.String("repool", "", "test the command in this `file`, and not this source")
	programs = flag.Int("programs", 75, "how many generated programs each tool gets")
	seed     = flag.Uint64("seed", 1, "of the first module of generated programs")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *repool == "" {
		dir, err := os.MkdirTemp("", "repool-safety-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir) //nolint:errcheck // a temporary directory
		*repool = filepath.Join(dir, "repool.exe")
		if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", *repool, "../..").CombinedOutput(); err != nil {
			panic(string(out))
		}
	}
	m.Run()
}

// An app is a module whose program is run before and after a command.
type app struct {
	*testing.T
	dir string
}

func unpack(t *testing.T, archive string) app {
	return app{t, filepath.Join(gocmdtest.Unpack(t, archive), "app")}
}

func (a app) run(env, program string, args ...string) (stdout string, err error) {
	cmd := exec.CommandContext(a.Context(), program, args...)
	cmd.Dir, cmd.Env = a.dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false", "TMPDIR="+a.TempDir(), env)
	var said bytes.Buffer
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, &said)
	}
	return string(out), err
}

func (a app) must(env, program string, args ...string) string {
	a.Helper()
	out, err := a.run(env, program, args...)
	if err != nil {
		a.Fatal(err)
	}
	return out
}

func (a app) sources() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(os.DirFS(a.dir), "*.go")
	for _, name := range names {
		text, _ := os.ReadFile(filepath.Join(a.dir, name))
		all[name] = string(text)
	}
	return all
}

// fix runs repool, and fails the test if the program then prints anything else. It returns
// how many files were edited.
func (a app) fix(args ...string) (edited int) {
	a.Helper()
	before, sources := a.must("REPOOL_CHECK=", "go", "run", "."), a.sources()
	if _, err := a.run("REPOOL_CHECK=", *repool, args...); err != nil && (args[0] != "vet" || !strings.Contains(err.Error(), " finding")) {
		a.Fatal(err)
	}
	now := a.sources()
	for name, text := range now {
		if text != sources[name] {
			edited++
		}
	}
	if edited == 0 {
		return 0
	}
	for _, env := range []string{"REPOOL_CHECK=", "REPOOL_CHECK=1"} {
		old, reported := strings.Split(before, "\n"), map[string]bool{}
		after := strings.Split(a.must(env, "go", "run", "."), "\n")
		if len(after) != len(old) {
			a.Fatalf("%s: before:\n%s\nafter:\n%s", env, before, strings.Join(after, "\n"))
		}
		for i, line := range after {
			if name, _, _ := strings.Cut(line, "("); line != old[i] && !reported[name] {
				reported[name] = true
				a.Errorf("%s\nbefore: %s\nafter:  %s\n%s", env, old[i], line, now[name+".go"])
			}
		}
		if a.Failed() {
			break
		}
	}
	return edited
}

// The first line of each case is its command. Those named ok-* must be edited.
func TestKnownCases(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			if !strings.HasPrefix(filepath.Base(name), "ok-") {
				gocmdtest.NeedSlow(t)
			}
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			a := unpack(t, string(txtar.Format(archive)))
			text, _ := os.ReadFile(filepath.Join(a.dir, "go.mod"))
			if mod, err := modfile.ParseLax("go.mod", text, nil); err != nil || version.Compare("go"+mod.Go.Version, runtime.Version()) > 0 {
				t.Skip("needs a later Go")
			}
			a.must("", "go", "mod", "edit", "-replace=github.com/repool-go/repool="+gocmdtest.Library())
			if a.fix(strings.Fields(string(archive.Comment))[1:]...) == 0 && strings.HasPrefix(filepath.Base(name), "ok-") {
				t.Error("a safe edit was not made")
			}
			if tests, _ := filepath.Glob(filepath.Join(a.dir, "*_test.go")); tests != nil {
				a.must("", "go", "test", ".")
			}
		})
	}
}

func TestGeneratedPrograms(t *testing.T) {
	for _, tool := range []struct {
		kinds     []generate.Kind
		perModule int
		args      string
	}{
		// It reports 30 sites at most. With a profile it runs nothing, so only its proof is tested.
		{generate.Suggest, 25, "suggest --fix --allocs ../allocs.pprof"},
		{generate.Vet, 75, "vet --all --fix ./..."},
		{generate.Migrate, 75, "migrate --fix ./..."},
	} {
		args := strings.Fields(tool.args)
		for i := range uint64((*programs + tool.perModule - 1) / tool.perModule) {
			t.Run(fmt.Sprintf("%s/seed=%d", args[0], *seed+i), func(t *testing.T) {
				t.Parallel()
				a := unpack(t, generate.Module(*seed+i, tool.perModule, tool.kinds, gocmdtest.Library()))
				if args[0] == "suggest" {
					a.must("", "go", "run", ".", "../allocs.pprof")
				}
				edited := a.fix(args...)
				if t.Logf("%d of %d were edited", edited, tool.perModule); edited == 0 {
					t.Error("so nothing was tested")
				}
			})
		}
	}
}
