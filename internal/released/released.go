//go:build go1.26

// Package released is for tests: it holds the project to the names that it has
// released, which are listed in the directory api.
package released

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// Check fails if a line of the file is not among names, or a name is not in the
// file. With REPOOL_RECORD set it adds the new names, but never removes one.
func Check(t testing.TB, file string, names []string) {
	t.Helper()
	recording := os.Getenv("REPOOL_RECORD") != ""
	text, err := os.ReadFile(file)
	if err != nil && (!recording || !errors.Is(err, fs.ErrNotExist)) {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(recorded, names) {
		t.Errorf("%q is released, and has gone or changed: see %s", line, file)
	}
	added := without(names, recorded)
	if !recording {
		for _, name := range added {
			t.Errorf("%q is not in %s: if it is to stay for good, run scripts/api record", name, file)
		}
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(recorded, added...))))
	if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
