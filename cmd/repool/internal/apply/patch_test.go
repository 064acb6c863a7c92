package apply

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name == ".git" {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(filepath.Join(dir, name)) // a directory has none
		all[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// threeFiles returns a directory, and a patch that changes two files and adds one.
func threeFiles(t *testing.T) (string, Patch) {
	dir := gocmdtest.Unpack(t, "-- a --\nold\r\n-- sub/c d --\nold\n")
	return dir, Patch{
		filepath.Join(dir, "a"):          {[]byte("old\r\n"), []byte("new\r\n")},
		filepath.Join(dir, "new", "b"):   {nil, []byte("new\n")},
		filepath.Join(dir, "sub", "c d"): {[]byte("old\n"), []byte("no line end")},
	}
}

var threeFilesPatched = map[string]string{".": "", "a": "new\r\n", "new": "", "new/b": "new\n", "sub": "", "sub/c d": "no line end"}

func TestWriteKeepsTheFileItself(t *testing.T) {
	dir, p := threeFiles(t)
	link, target, hard := filepath.Join(dir, "a"), filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "hard")
	if err := errors.Join(os.Rename(link, target), os.Symlink(target, link), os.Chmod(target, 0o750), os.Link(target, hard)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(target)
	if err := p.Write(); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(hard)
	after, _ := os.Stat(link) // the same file has the same owner
	if !os.SameFile(before, after) || after.Mode() != 0o750 || string(text) != "new\r\n" || !maps.Equal(snapshot(t, dir), threeFilesPatched) {
		t.Errorf("%v, %q, %q", after.Mode(), text, snapshot(t, dir))
	}
}

func TestSiftDropsOnlyThePartsAtFault(t *testing.T) {
	var dropped, lastPassed []int
	kept, err := Sift([]int{1, 2, 3, 4, 5, 6, 7}, func(some []int) (string, error) {
		if slices.Contains(some, 3) || slices.Contains(some, 2) && slices.Contains(some, 7) {
			return "it fails", nil
		}
		lastPassed = some
		return "", nil
	}, func(part int, _ string) { dropped = append(dropped, part) })
	if err != nil || !slices.Equal(kept, []int{1, 2, 4, 5, 6}) || !slices.Equal(lastPassed, kept) || !slices.Equal(dropped, []int{3, 7}) {
		t.Error(kept, dropped, err)
	}
}

func TestWriteChangesAllFilesOrNone(t *testing.T) {
	for want, spoil := range map[string]func(last string) error{
		"is read-only": func(last string) error { return os.Chmod(last, 0o444) },
		"has changed":  func(last string) error { return os.WriteFile(last, []byte("edited"), 0o666) },
		"are one file": func(last string) error {
			first := filepath.Join(last, "../../a")
			return errors.Join(os.Remove(last), os.Link(first, last))
		},
		"no such file":   os.Remove,
		"the last fails": func(string) error { return nil },
	} {
		dir, p := threeFiles(t)
		last := p.Names()[2]
		if err := spoil(last); err != nil {
			t.Fatal(err)
		}
		if want == "are one file" {
			p[last] = File{p[p.Names()[0]].Old, p[last].New}
		}
		before := snapshot(t, dir)
		err := p.write(func(name string, text []byte) error {
			if name == last {
				return errors.Join(overwrite(name, text[:2]), errors.New("the last fails"))
			}
			return overwrite(name, text)
		})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "no file was changed") || !maps.Equal(snapshot(t, dir), before) {
			t.Errorf("%s: %v, %q", want, err, snapshot(t, dir))
		}
	}
}

func TestGitAppliesTheDiff(t *testing.T) {
	for _, inRepository := range []bool{false, true} {
		dir, p := threeFiles(t)
		link := filepath.Join(dir, "link")
		if err := os.Symlink("a", link); err != nil {
			t.Fatal(err)
		}
		p[link] = p[p.Names()[0]]
		delete(p, p.Names()[0])
		git := func(input []byte, args ...string) {
			cmd := exec.Command("git", args...)
			cmd.Dir, cmd.Stdin = dir, strings.NewReader(string(input))
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s\n%s", err, out, input)
			}
		}
		if inRepository {
			git(nil, "init")
			if _, root := (Patch{p.Names()[2]: p[p.Names()[2]]}).Diff(filepath.Join(dir, "sub")); root != dir {
				t.Errorf("the top of the repository is %s", root)
			}
		}
		text, root := p.Diff(filepath.Join(dir, "sub"))
		if git(text, "apply"); os.Remove(link) != nil || root != dir || !maps.Equal(snapshot(t, dir), threeFilesPatched) {
			t.Errorf("%s: %q", root, snapshot(t, dir))
		}
	}
}
