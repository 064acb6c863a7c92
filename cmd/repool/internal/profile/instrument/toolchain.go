package instrument

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// releases are those whose sync and runtime packages the probe is known to fit.
var releases = []string{"go1.26", "go1.27"}

// A toolchain is the one that the go command picks in the user's directory.
type toolchain struct {
	GOROOT, GOVERSION, GOFLAGS, GOMODCACHE string

	program string
	env     []string // that it needs on top of the user's
}

func findToolchain(program, dir string) (*toolchain, error) {
	cmd := exec.Command(program, "env", "-json", "GOROOT", "GOVERSION", "GOFLAGS", "GOMODCACHE")
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr = dir, &complaint
	out, err := cmd.Output()
	t := &toolchain{program: program}
	if err == nil {
		err = json.Unmarshal(out, t)
	}
	if err != nil {
		return nil, fmt.Errorf("%s env: %s", program, strings.TrimSpace(err.Error()+"\n"+complaint.String()))
	}
	release, _, _ := strings.Cut(t.GOVERSION, " ")
	if !slices.Contains(releases, version.Lang(release)) {
		return nil, fmt.Errorf("cannot instrument %s: this repool knows %s", t.GOVERSION, strings.Join(releases, " and "))
	}
	if inside, err := filepath.Rel(t.GOMODCACHE, t.GOROOT); err == nil && filepath.IsLocal(inside) {
		if err := t.leaveModuleCache(); err != nil {
			return nil, fmt.Errorf("linking to %s: %w", t.GOROOT, err)
		}
	}
	return t, nil
}

// leaveModuleCache reaches a downloaded toolchain through a link, because go
// refuses an overlay beneath GOMODCACHE. The link stays, and with it the build cache.
func (t *toolchain) leaveModuleCache() error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	link := filepath.Join(cache, "repool", fmt.Sprintf("goroot-%.8x", sha256.Sum256([]byte(t.GOROOT))))
	if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
		return err
	}
	if err := os.Symlink(t.GOROOT, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	t.GOROOT, t.program = link, filepath.Join(link, "bin", "go")
	t.env = []string{"GOROOT=" + link, "GOTOOLCHAIN=local"}
	return nil
}
