package profile

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"testing/fstest"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"

	"github.com/repool-go/repool/cmd/repool/internal/trial"
	"github.com/repool-go/repool/lab/report"
)

const fixture = "../record/testdata/v1.json"

func TestTestProcessesAddUpAndAreNotCached(t *testing.T) {
	for range 2 {
		o := profileApp(t, "", "test", "./left", "./right", "./shared")
		p := o.profile(t)
		if pool := poolNamed(t, p, "example.com/app/shared.Pool"); o.err != nil || p.Processes != 2 || pool.Gets != 32 || pool != p.Pools[0] {
			t.Errorf("%v: %d processes, %+v\n%s%s", o.err, p.Processes, pool, o.stdout, o.stderr)
		}
	}
}

func TestUsersSettingsAndStreamsPassThrough(t *testing.T) {
	dir := t.TempDir()
	replacement, overlay := filepath.Join(dir, "shared.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {"shared/shared.go": replacement}})
	err = errors.Join(err, os.WriteFile(overlay, replace, 0o666),
		os.WriteFile(replacement, []byte("package shared\nconst Origin = `overlay`"), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOFLAGS", "-buildvcs=false '-ldflags=-s -X main.stamp=stamped' '-overlay="+overlay+"'")
	o := profileApp(t, "input\n", "run", ".", "echo", "-overlay", "x")
	if want := "input\n[-overlay x] stamped overlay\n"; o.err != nil || o.stdout != want {
		t.Errorf("%v: got %q, want %q\n%s", o.err, o.stdout, want, o.stderr)
	}
	poolNamed(t, o.profile(t), "fmt.ppFree")
}

func TestFailures(t *testing.T) {
	o := profileApp(t, "", "run", ".", "fail")
	if !errors.Is(o.err, launch.ExitError{Status: 1}) || !strings.Contains(o.stderr, "exit status 7") || poolNamed(t, o.profile(t), "main.paying").Gets != 3 {
		t.Error(o.err, o.stderr)
	}
	o = profileApp(t, "", "run", "./broken")
	if !errors.Is(o.err, launch.ExitError{Status: 1}) || !strings.Contains(o.stderr, "undefined: undeclared") || !strings.Contains(o.stderr, "the build failed") {
		t.Error(o.err, o.stderr)
	}
	wantError(t, profileApp(t, "", "test", "./shared").err, "nothing was recorded")
}

func TestCompare(t *testing.T) {
	o := profileApp(t, "2000\n", "--compare run", ".", "churn")
	c := o.profile(t).Comparison
	if o.err != nil || c == nil || len(c.On) != trial.Rounds || !strings.Contains(o.stderr, "Without pools") {
		t.Fatal(o.err, o.stderr)
	}
	for i := range c.On {
		if extra := c.Off[i].Bytes - c.On[i].Bytes; extra < 1900*4096 || extra > 2100*4096 {
			t.Errorf("2,000 pages cost %d B more without their pool", extra)
		}
	}
}

func TestReportMergesAndKeepsTextAsText(t *testing.T) {
	dir, saved := t.TempDir(), filepath.Join(t.TempDir(), "sum.json")
	o := repool(t, "", "--out", dir, "--json", saved, "--report", fixture, fixture)
	page, err := os.ReadFile(filepath.Join(dir, report.PageName))
	if err != nil || o.err != nil {
		t.Fatal(err, o.err)
	}
	if got := poolNamed(t, read(t, saved), "main.bufPool").Gets; got != 2000 || !strings.Contains(o.stdout, "2,000") {
		t.Errorf("%d Gets\n%s", got, o.stdout)
	}
	for _, want := range []string{"&lt;script&gt;", "<svg", `href="#pool-1"`, `id="pool-1"`, "the second Put"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if strings.Contains(string(page), "<script>") || strings.Contains(o.stdout, "\x1b") {
		t.Error("a pool's name was taken for markup")
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "no command",
		"-- make test":                       `"make" is not the go command`,
		"-- go vet":                          `cannot profile "go vet"`,
		"--compare -- go build":              "runs nothing",
		"--compare -- go test -c":            "runs nothing",
		"--json no/such/dir -- go test":      "--json",
		"--out " + fixture + " -- go test":   "cannot write to",
		"-- go test -overlay missing.json .": "missing.json",
		"--report":                           "needs the files",
		"--report missing.json":              "missing.json",
		"--report command.go":                "command.go: damaged",
		"--report --compare " + fixture:      "compare",
	} {
		wantError(t, repool(t, "", strings.Fields(line)...).err, want)
	}
}

func TestModuleThatAsksForAnotherToolchain(t *testing.T) {
	needGo(t)
	proxy := t.TempDir()
	versions, mod := filepath.Join(proxy, "example.com", "new", "@v"), "module example.com/new\n\ngo 1.99\n"
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": mod, "main.go": "package main"} {
		if f, err := w.Create("example.com/new@v1.0.0/" + name); err == nil {
			fmt.Fprint(f, text)
		}
	}
	if err := errors.Join(w.Close(), os.CopyFS(versions, fstest.MapFS{
		"list": {Data: []byte("v1.0.0")}, "v1.0.0.info": {Data: []byte(`{"Version": "v1.0.0"}`)},
		"v1.0.0.mod": {Data: []byte(mod)}, "v1.0.0.zip": {Data: archive.Bytes()},
	})); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GONOSUMDB", "example.com")
	t.Setenv("GOTOOLCHAIN", "auto")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
	o := repool(t, "", "--out", t.TempDir(), "--", "go", "run", "example.com/new@v1.0.0")
	if o.err == nil || !strings.Contains(o.stderr, "requires go >= 1.99") || !strings.Contains(o.stderr, "GOTOOLCHAIN=local") || strings.Contains(o.stderr, "switching") {
		t.Error(o.err, o.stderr)
	}
}

func TestJSONOverwritesNoOtherFile(t *testing.T) {
	saved, err := os.ReadFile(fixture)
	t.Chdir(t.TempDir())
	files := map[string][]byte{"a.json": saved, "b.json": saved, "main.go": []byte("package main\n")}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(name, text, 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"--report --json a.json b.json": "a.json exists",
		"--json main.go -- go run .":    "main.go is not one",
		"--json -- go run":              `got "--"`,
	} {
		wantError(t, repool(t, "", strings.Fields(line)...).err, want)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(name); !bytes.Equal(got, want) {
			t.Errorf("%s was changed", name)
		}
	}
	if err := (destination{json: "a.json"}).prepare(true); err != nil {
		t.Errorf("a run may replace a saved profile: %v", err)
	}
}
