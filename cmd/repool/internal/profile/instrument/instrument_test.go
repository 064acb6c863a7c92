package instrument

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestRewriteKeepsTheUsersFlags(t *testing.T) {
	const (
		probe = "-gcflags=" + probePackage + "=-race=false -msan=false -asan=false"
		ours  = "-overlay=o|" + probe + "|-ldflags= -s=false"
	)
	for _, c := range []struct{ line, goflags, want string }{
		{"go test ./...", "", "test|" + ours + "|-count=1|./..."},
		{"go test . --count 3", "", "test|" + ours + "|.|--count|3"},
		{"go test", "-count=2", "test|" + ours},
		{"go test -run -count . -args -overlay x", "", "test|" + ours + "|-count=1|-run|-count|.|-args|-overlay|x"},
		{"go -C dir run -overlay x -race . -ldflags y", "", "-C|dir|run|" + ours + "|-race|.|-ldflags|y"},
		{"go1.26.1 run -C=dir -ldflags all=-s .", `"-ldflags=-X a=b"`, "-C|dir|run|" + ours + "|-ldflags=-X a=b -s=false|-ldflags=all=-s -s=false|."},
		{"go run -gcflags all=-N -mod=vendor .", "", "run|" + ours + "|-gcflags|all=-N|" + probe + "|-mod=vendor|."},
		{"go run -ldflags", "", "run|" + ours + "|-ldflags"},
	} {
		command, err := Parse(strings.Fields(c.line))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(command.rewrite(scanGoflags(c.goflags), "o", Count), "|"); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.line, got, c.want)
		}
	}
}

func TestUnfamiliarPoolIsRefused(t *testing.T) {
	_, err := rewritePool([]byte("package sync\ntype Pool struct{}\nfunc (p *Pool) Get() any { return p.New() }"))
	if err == nil || !strings.Contains(err.Error(), "Pool.Get is not") || strings.Contains(err.Error(), "type Pool") {
		t.Errorf("got %v", err)
	}
}

// fakeGo returns a go command that only describes itself.
func fakeGo(t *testing.T, env string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	program := filepath.Join(t.TempDir(), "go")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho '"+env+"'\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	return program
}

func TestToolchainIsRefusedByVersion(t *testing.T) {
	for version, known := range map[string]bool{
		"go1.25.4": false, "go1.26.0 X:jsonv2": true, "go1.26.2-X:nodwarf5": true, "go1.27rc1": true, "go1.28.0": false, "devel": false,
	} {
		_, err := findToolchain(fakeGo(t, `{"GOVERSION": "`+version+`", "GOROOT": "/go", "GOMODCACHE": "/mod"}`), "")
		if known != (err == nil) || !known && !strings.Contains(err.Error(), "cannot instrument "+version) {
			t.Errorf("%s: %v", version, err)
		}
	}
}

func TestDownloadedToolchainIsReachedByOneLink(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	program := fakeGo(t, `{"GOVERSION": "go1.27.3", "GOROOT": "/mod/toolchain", "GOMODCACHE": "/mod"}`)
	var links []string
	for range 2 {
		tc, err := findToolchain(program, "")
		if err != nil {
			t.Fatal(err)
		}
		if target, _ := os.Readlink(tc.GOROOT); target != "/mod/toolchain" || !slices.Contains(tc.env, "GOTOOLCHAIN=local") {
			t.Errorf("%+v leads to %q", tc, target)
		}
		links = append(links, tc.GOROOT)
	}
	if links[0] != links[1] {
		t.Errorf("the link moved, which would empty the build cache: %v", links)
	}
}
