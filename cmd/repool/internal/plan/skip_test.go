package plan

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/stage"
)

func TestSkipPatterns(t *testing.T) {
	dir, _ := os.Getwd()
	p := &stage.Package{ImportPath: "example.com/nats.go/sub", Dir: filepath.Join(dir, "sub"), Module: &stage.Module{Path: "example.com/nats.go", Version: "v1.0.0"}, GoFiles: []string{"file.go"}}
	for pattern, want := range map[string]bool{
		"example.com/nats.go/sub": true, "example.com/nats.go/sub/...": true, "example.com/...": true, "./sub": true, "./...": true,
		"file.go": true, "sub/file.go:3": true, "example.com/nats.go@v1.0.0/sub/file.go": true,
		"example.com/nats.go": false, "example.com/nats.go/su": false, "ile.go": false, "./other/...": false,
	} {
		if got := parseSkips([]string{pattern})[0].isIn(p); got != want {
			t.Errorf("%s: %v", pattern, got)
		}
	}
}
