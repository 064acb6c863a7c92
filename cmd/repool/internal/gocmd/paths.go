package gocmd

import (
	"os"
	"path/filepath"
)

// Within returns the path from dir to a file that is under it.
func Within(dir, path string) (string, bool) {
	short, err := filepath.Rel(dir, path)
	return short, err == nil && filepath.IsLocal(short)
}

// Nearest returns dir, or the nearest directory above it, that has a file of the given
// name. It returns "" if there is none.
func Nearest(dir, name string) string {
	for ; !exists(filepath.Join(dir, name)); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// Repository returns the top of the git repository that has dir, or "".
func Repository(dir string) string { return Nearest(dir, ".git") }

// Resolve returns the file that a write to name would change or make, through any links.
func Resolve(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil || name == filepath.Dir(name) {
		return target
	}
	dir := Resolve(filepath.Dir(name))
	if target, err := os.Readlink(name); err == nil { // it leads to no file yet
		if filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(dir, target)
	}
	return filepath.Join(dir, filepath.Base(name))
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// IsSameFile reports whether two names are links to one file.
func IsSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
