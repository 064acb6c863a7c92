package instrument

import (
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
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
		{"go -C dir run -overlay x -race . -ldflags y", "", "run|" + ours + "|-race|.|-ldflags|y"},
		{"go1.26.1 run -C=dir -ldflags all=-s .", `"-ldflags=-X a=b"`, "run|" + ours + "|-ldflags=-X a=b -s=false|-ldflags=all=-s -s=false|."},
		{"go run -gcflags all=-N -mod=vendor .", "", "run|" + ours + "|-gcflags|all=-N|" + probe + "|-mod=vendor|."},
		{"go run -ldflags", "", "run|" + ours + "|-ldflags"},
	} {
		command, err := gocmd.Parse(strings.Fields(c.line), "test", "run")
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(rewrite(command, (&gocmd.Go{GOFLAGS: c.goflags}).Defaults(), "-overlay=o", "", Count), "|"); got != c.want {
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

func TestUnknownReleaseIsRefused(t *testing.T) {
	program := gocmdtest.Fake(t, `{"GOVERSION": "go1.28.0"}`)
	_, err := Instrument(t.Context(), &gocmd.Line{Program: program, Verb: "test"}, t.TempDir(), Count)
	if err == nil || !strings.Contains(err.Error(), "cannot instrument go1.28.0") {
		t.Errorf("got %v", err)
	}
}
