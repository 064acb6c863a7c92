package source

import (
	"strings"
	"testing"
)

// replacing returns an edit of the first match in src.
func replacing(file, src, old, text string) Edit {
	start := strings.Index(src, old)
	return Edit{file, start, start + len(old), text}
}

func applied(t *testing.T, src string, changes ...Change) string {
	t.Helper()
	var s Change
	for _, c := range changes {
		s.Add(c)
	}
	text, err := s.Apply("", []byte(src))
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return string(text)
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
		end := lineEnd([]byte(src), strings.Index(src, "a()")+len("a()"))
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
