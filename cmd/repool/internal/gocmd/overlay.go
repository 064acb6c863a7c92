package gocmd

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// An Overlay maps the absolute name of a file to the file that go reads in its place.
type Overlay map[string]string

// overlayFile is what go's -overlay flag names.
type overlayFile struct{ Replace Overlay }

// readOverlay reads the user's overlay, whose paths are relative to dir.
func readOverlay(dir, name string) (Overlay, error) {
	if name == "" {
		return nil, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	absolute := func(name string) string {
		if name == "" || filepath.IsAbs(name) { // an empty name deletes a file
			return name
		}
		return filepath.Join(dir, name)
	}
	data, err := os.ReadFile(absolute(name))
	if err != nil {
		return nil, fmt.Errorf("-overlay: %w", err)
	}
	var theirs overlayFile
	if err := json.Unmarshal(data, &theirs); err != nil {
		return nil, fmt.Errorf("-overlay %s: %w", name, err)
	}
	o := Overlay{}
	for file, replacement := range theirs.Replace {
		o[absolute(file)] = absolute(replacement)
	}
	return o, nil
}

// ReadFile returns what go would read under that name.
func (o Overlay) ReadFile(name string) ([]byte, error) {
	if replacement, ok := o[name]; ok {
		name = replacement
	}
	return os.ReadFile(name)
}

// Save writes files in a new directory under scratch. It returns the flag that
// makes go read them, and the rest of o.
func (o Overlay) Save(scratch string, files map[string][]byte) (flag string, err error) {
	dir, err := os.MkdirTemp(scratch, "overlay")
	if err != nil {
		return "", err
	}
	all := Overlay{}
	maps.Copy(all, o)
	for i, name := range slices.Sorted(maps.Keys(files)) {
		all[name] = filepath.Join(dir, fmt.Sprintf("%d-%s", i, filepath.Base(name)))
		if err := os.WriteFile(all[name], files[name], 0o666); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(overlayFile{all})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return "-overlay=" + name, os.WriteFile(name, index, 0o666)
}

// savedName matches what Save puts before a file's own name, which the compiler then prints.
var savedName = regexp.MustCompile(`\S*overlay\d+[/\\]\d+-`)

// ForStandardOverlay returns the same toolchain in a form that accepts an overlay
// on its standard library.
//
// The go command refuses an overlay beneath GOMODCACHE, so a downloaded toolchain
// is reached through a link. The link stays, and with it the build cache.
func (g *Go) ForStandardOverlay() (*Go, error) {
	if _, downloaded := Within(g.GOMODCACHE, g.GOROOT); !downloaded {
		return g, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("linking to %s: %w", g.GOROOT, err)
	}
	link := filepath.Join(cache, "repool", fmt.Sprintf("goroot-%.8x", sha256.Sum256([]byte(g.GOROOT))))
	if err = os.MkdirAll(filepath.Dir(link), 0o777); err == nil {
		err = os.Symlink(g.GOROOT, link)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("linking to %s: %w", g.GOROOT, err)
	}
	linked := *g
	linked.GOROOT, linked.Program = link, filepath.Join(link, "bin", "go")
	linked.Env = slices.Concat(g.Env, []string{"GOROOT=" + link, "GOTOOLCHAIN=local"})
	return &linked, nil
}
