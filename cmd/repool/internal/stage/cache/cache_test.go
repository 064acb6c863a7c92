package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func fill(size int) func(string) error {
	return func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), make([]byte, size), 0o666) }
}

func TestEntryIsWholeOrAbsent(t *testing.T) {
	c, failure := &Cache{Dir: t.TempDir()}, errors.New("killed")
	if _, err := Entry(c, "a", 1, func(dir string) error { return errors.Join(fill(1)(dir), failure) }); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	// Another build makes the same entry meanwhile, and its files stay.
	dir, err := Entry(c, "a", 1, func(dir string) error {
		_, err := Entry(c, "a", 1, fill(2))
		return errors.Join(err, fill(3)(dir))
	})
	if text, _ := os.ReadFile(filepath.Join(dir, "file")); err != nil || len(text) != 2 {
		t.Errorf("%d bytes, %v", len(text), err)
	}
	if again, err := Entry(c, "a", 1, func(string) error { return failure }); again != dir || err != nil {
		t.Errorf("it is made again: %v", err)
	}
}

func TestTrim(t *testing.T) {
	const size = 100_000
	for limit, wantKept := range map[int64]int{0: 1, size * 5 / 2: 2, size * 100: 3} {
		c := &Cache{Dir: t.TempDir()}
		theirs := filepath.Join(c.Dir, "notes")
		dirs := []string{theirs}
		if err := os.Mkdir(theirs, 0o777); err != nil {
			t.Fatal(err)
		}
		for i := range 4 {
			dir, err := Entry(c, "a", i, fill(size))
			if dirs = append(dirs, dir); err != nil {
				t.Fatal(err)
			}
		}
		for i, age := range []time.Duration{2 * forgotten, 0, 2 * inUse, 3 * inUse, 2 * forgotten} {
			if err := os.Chtimes(dirs[i], time.Time{}, time.Now().Add(-age)); err != nil {
				t.Fatal(err)
			}
		}
		c.Trim(limit)
		for i, dir := range dirs {
			if _, err := os.Stat(dir); (err == nil) != (i <= wantKept) {
				t.Errorf("limit %d, directory %d: %v", limit, i, err)
			}
		}
	}
}
