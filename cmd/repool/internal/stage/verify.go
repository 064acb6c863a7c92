package stage

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/mod/sumdb/dirhash"
)

// A ChecksumError means that a module in the module cache is not the one that go.sum names.
type ChecksumError struct{ Module, Dir string }

func (e *ChecksumError) Error() string {
	return fmt.Sprintf("%s does not have the checksum that go.sum gives for %s. Run go mod verify, and then go clean -modcache", e.Dir, e.Module)
}

// Verify checks the modules that have these files against go.sum. The go command does so only
// when it downloads one. A vendored module has no checksum, and nor has one in a directory.
func (b *Build) Verify(files []string) error {
	done := map[string]bool{}
	for _, p := range b.dependencies() {
		m := cmp.Or(p.Module.Replace, p.Module)
		if m.Version == "" || m.Dir == "" || done[m.Dir] || !slices.ContainsFunc(files, func(name string) bool { return filepath.Dir(name) == p.Dir }) {
			continue
		}
		done[m.Dir] = true
		name := m.Path + "@" + m.Version
		sum, err := dirhash.HashDir(m.Dir, name, dirhash.Hash1)
		switch {
		case err != nil:
			return err
		case m.Sum == "":
			return fmt.Errorf("go gives no checksum for %s", name)
		case sum != m.Sum:
			return &ChecksumError{name, m.Dir}
		}
	}
	return nil
}
