//go:build unix

package profile

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

// serve profiles a server under a load. In that, %[1]q is a file that stands for a request.
func serve(t *testing.T, load string, flags ...string) outcome {
	needGo(t)
	dir, request := t.TempDir(), filepath.Join(t.TempDir(), "request")
	o := repool(t, "", append(flags, "--load", fmt.Sprintf(load, request), "--out", dir, "--", "go", "run", "-C", "testdata/app", ".", "listen", request)...)
	o.dir = dir
	return o
}

const oneRequest = "touch %[1]q; while [ -e %[1]q ]; do sleep 0.01; done"

func TestLoad(t *testing.T) {
	if o := serve(t, oneRequest); o.err != nil || poolNamed(t, o.profile(t), "main.paying").Gets != 2000 {
		t.Fatal(o.err, o.stderr)
	}
	wantError(t, serve(t, "exit 4 # %q").err, "the command of --load failed (exit status 4)")
	wantError(t, repool(t, "", "--load", "true", "--", "go", "run", "-C", "testdata/app", ".", "echo").err, "Is it a server?")
}

func TestCompareUnderLoad(t *testing.T) {
	gocmdtest.NeedSlow(t)
	o := serve(t, oneRequest, "--compare")
	p := o.profile(t)
	if o.err != nil || p.Comparison == nil || poolNamed(t, p, "main.paying").Gets != 2000 {
		t.Fatal(o.err, o.stderr)
	}
	for i, on := range p.Comparison.On {
		if extra := p.Comparison.Off[i].Bytes - on.Bytes; extra < 1900*4096 || extra > 2100*4096 {
			t.Errorf("2,000 pages cost %d B more without their pool", extra)
		}
	}
}
