//go:build unix

package profile

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestCompareUnderLoad(t *testing.T) {
	needGo(t)
	dir, request := t.TempDir(), filepath.Join(t.TempDir(), "request")
	serve := func(load string, flags ...string) outcome {
		o := repool(t, "", append(flags, "--load", load, "--out", dir, "--", "go", "run", "-C", "testdata/app", ".", "listen", request)...)
		o.dir = dir
		return o
	}
	o := serve(fmt.Sprintf("touch %[1]q; while [ -e %[1]q ]; do sleep 0.01; done", request), "--compare")
	p := o.profile(t)
	if o.err != nil || p.Comparison == nil || poolNamed(t, p, "main.paying").Gets != 2000 {
		t.Fatal(o.err, o.stderr)
	}
	for i, on := range p.Comparison.On {
		if extra := p.Comparison.Off[i].Bytes - on.Bytes; extra < 1900*4096 || extra > 2100*4096 {
			t.Errorf("2,000 pages cost %d B more without their pool", extra)
		}
	}
	wantError(t, serve("exit 4").err, "the command of --load failed (exit status 4)")
	wantError(t, repool(t, "", "--load", "true", "--", "go", "run", "-C", "testdata/app", ".", "counts").err, "Is it a server?")
}
