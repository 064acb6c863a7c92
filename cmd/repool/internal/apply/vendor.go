package apply

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// vendor adds the library's packages to the vendor directory, if there is one.
// Without them the patched module would not build. The other vendored packages
// are left as they are, since people do edit those.
func (p Patch) vendor(ctx context.Context, g *gocmd.Go) error {
	verb, vendor := "mod", g.Vendor()
	if vendor == "" {
		return nil
	}
	if g.GOWORK != "" {
		verb = "work"
	}
	scratch, err := os.MkdirTemp("", "repool-vendor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary directory
	overlay, err := g.Overlay.Save(scratch, p.Contents())
	if err != nil {
		return err
	}
	fresh := filepath.Join(scratch, "vendor")
	if _, err := g.Output(ctx, verb, "vendor", overlay, "-o", fresh); err != nil {
		return fmt.Errorf("go %s vendor: %w", verb, err)
	}
	return fs.WalkDir(os.DirFS(fresh), ".", func(name string, entry fs.DirEntry, err error) error {
		// In a git worktree .git is a file, which go copies and git apply refuses.
		if err != nil || entry.IsDir() || entry.Name() == ".git" || name != "modules.txt" && !strings.HasPrefix(name, source.Library+"/") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(fresh, name))
		if err != nil {
			return err
		}
		old, err := os.ReadFile(filepath.Join(vendor, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return p.putUnder(filepath.Dir(vendor), filepath.Join(vendor, name), old, text)
	})
}

// BuildFlags returns what go needs, besides an overlay, to build with p unwritten.
// No overlay reaches vendor/modules.txt. So if p changes that, go must read the
// dependencies from the module cache.
func (p Patch) BuildFlags() []string {
	for name := range p {
		if strings.HasSuffix(filepath.ToSlash(name), "/vendor/modules.txt") {
			return []string{"-mod=readonly"}
		}
	}
	return nil
}
