package patch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

// replacing returns an edit of the first match in src.
func replacing(file, src, old, text string) Edit {
	start := strings.Index(src, old)
	return Edit{file, start, start + len(old), text}
}

func applied(t *testing.T, src string, changes ...Change) string {
	t.Helper()
	var s Set
	for _, c := range changes {
		s.Add(c)
	}
	p, err := s.Patch(func(string) ([]byte, error) { return []byte(src), nil })
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return string(p[""].New)
}

// savings are ways in which an editor may have saved a file.
var savings = map[string]func(string) string{
	"plain":       func(s string) string { return s },
	"CRLF":        func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":         func(s string) string { return "\uFEFF" + s },
	"unformatted": func(s string) string { return s + "\nvar  x=1" },
	"all":         func(s string) string { return "\uFEFF" + strings.ReplaceAll(s+"\nvar  x=1", "\n", "\r\n") },
}

func TestImports(t *testing.T) {
	const (
		use  = "\nvar _ = io.Copy\n"
		used = "\nvar _ = y.Copy\n"
	)
	add, swap := Import{Path: "x.org/y"}, Import{Path: "x.org/gzip", Replaces: "compress/gzip"}
	for _, c := range []struct {
		before string
		Import
		after string
	}{
		{"import \"io\"\n", add, "import \"x.org/y\"\n"},
		{"import (\n\t\"io\" // why\n\t\"os\"\n)\n", add, "import (\n\t\"os\"\n\n\t\"x.org/y\"\n)\n"},
		{"import (\n\t\"fmt\"\n\t\"io\"\n\n\t\"a.org/a\"\n\t// about z\n\t\"z.org/z\"\n)\n", add, "import (\n\t\"fmt\"\n\n\t\"a.org/a\"\n\t\"x.org/y\"\n\t// about z\n\t\"z.org/z\"\n)\n"},
		{"import (\n\t\"io\"\n\n\t\"a.org/a\"\n)\n", add, "import (\n\t\"a.org/a\"\n\t\"x.org/y\"\n)\n"},
		{"import (\n\t\"io\"\n\n\t\"x.org/y\"\n)\n", add, "import (\n\t\"x.org/y\"\n)\n"},
		{"import \"io\"\nimport \"os\" // why\n", add, "import (\n\t\"os\" // why\n\n\t\"x.org/y\"\n)\n"},
		{"// int f();\nimport \"C\"\nimport \"io\"\n", add, "// int f();\nimport \"C\"\n\nimport \"x.org/y\"\n"},
		{"import (\n\t\"io\"\n\n\t\"a.org/a\"\n)\n", Import{Name: "y", Path: "os"}, "import (\n\ty \"os\"\n\n\t\"a.org/a\"\n)\n"},
		{"import gz \"compress/gzip\" // why\n", swap, "import gz \"x.org/gzip\" // why\n"},
		{"import (\n\t// above\n\tgz \"compress/gzip\" // beside\n\t\"os\"\n)\n", swap, "import (\n\t\"os\"\n\n\t// above\n\tgz \"x.org/gzip\" // beside\n)\n"},
	} {
		for name, save := range savings {
			src := save("package p\n\n" + c.before + use)
			got := applied(t, src, Change{Edits: []Edit{replacing("", src, "io.Copy", "y.Copy")}, Imports: []Import{c.Import, c.Import}})
			if want := save("package p\n\n" + c.after + used); got != want {
				t.Errorf("%s:\n%s\ngot:\n%q\nwant:\n%q", name, src, got, want)
			}
		}
	}
}

func TestAnImportGoesByItsPackagesName(t *testing.T) {
	const src = "package p\n\nimport \"x.org/y/v2\"\n\nvar _ = y.N\n"
	got := applied(t, src, Change{Edits: []Edit{replacing("", src, "y.N", "0")}, Packages: map[string]string{"x.org/y/v2": "y"}})
	if got != "package p\n\nvar _ = 0\n" {
		t.Error(got)
	}
}

func TestAddedLinesFitTheirPlace(t *testing.T) {
	const body = "package p\n\nfunc f() {\n\tif true {\n\t\ta() // why\n%\t}\n}\n"
	for name, save := range savings {
		src := save(strings.Replace(body, "%", "", 1))
		end := LineEnd([]byte(src), strings.Index(src, "a()")+len("a()"))
		adding := func(text string) Change { return Change{Edits: []Edit{{"", end, end, text}}} }
		got := applied(t, src, adding("\nb()"), adding("\n\nc()"), adding("\nb()"))
		if want := save(strings.Replace(body, "%", "\t\tb()\n\n\t\tc()\n", 1)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestCollidingChangeIsLeftOutWhole(t *testing.T) {
	const src = "package p\n\nvar a, b = 11, 22\n"
	first := Change{Edits: []Edit{replacing("", src, "11", "1")}}
	second := Change{Edits: []Edit{replacing("", src, "22", "2"), replacing("", src, "1, ", "0, ")}}
	if got := applied(t, src, first, second); !strings.HasSuffix(got, "= 1, 22\n") {
		t.Errorf("got %q", got)
	}
}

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

func TestWriteKeepsModesAndLinks(t *testing.T) {
	dir, p := threeFiles(t)
	link, target := filepath.Join(dir, "a"), filepath.Join(t.TempDir(), "target")
	if err := errors.Join(os.Rename(link, target), os.Symlink(target, link), os.Chmod(target, 0o750), p.Write()); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(target)
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o750 || string(text) != "new\r\n" || !maps.Equal(snapshot(t, dir), threeFilesPatched) {
		t.Errorf("%v, %v, %q", err, info.Mode(), snapshot(t, dir))
	}
}

func TestWriteChangesAllFilesOrNone(t *testing.T) {
	for want, spoil := range map[string]func(last string) error{
		"is read-only":   func(last string) error { return os.Chmod(last, 0o444) },
		"has changed":    func(last string) error { return os.WriteFile(last, []byte("edited"), 0o666) },
		"no such file":   os.Remove,
		"the last fails": func(string) error { return nil },
	} {
		dir, p := threeFiles(t)
		last := p.Names()[2]
		if err := spoil(last); err != nil {
			t.Fatal(err)
		}
		before := snapshot(t, dir)
		err := p.write(func(from, to string) error {
			if to == last {
				return errors.New("the last fails")
			}
			return os.Rename(from, to)
		})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "no file was changed") || !maps.Equal(snapshot(t, dir), before) {
			t.Errorf("%s: %v, %q", want, err, snapshot(t, dir))
		}
	}
}

func TestGitAppliesTheDiff(t *testing.T) {
	for _, inRepository := range []bool{false, true} {
		dir, p := threeFiles(t)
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
		if git(text, "apply"); root != dir || !maps.Equal(snapshot(t, dir), threeFilesPatched) {
			t.Errorf("%s: %q", root, snapshot(t, dir))
		}
	}
}
