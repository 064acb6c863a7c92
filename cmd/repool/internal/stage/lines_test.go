package stage

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// In each text, a name such as at7 must be found at line 7.
func TestOldLines(t *testing.T) {
	far := strings.Repeat("\t_ = 0\n", 20)
	old := "package p\n\nimport \"io\"\n\nfunc at5() {\n\tb := make([]byte, at6)\n\tuse(b, `raw\ntext`)\n" + far + "\tgone()\n\tlast(at30)\n}\nvar at32 int"
	for _, edited := range []string{
		old,
		"//go:build go1.21\n" + old,
		strings.Replace(old, "\tgone()\n", "", 1),
		strings.NewReplacer(`import "io"`, "import (\n\t\"io\"\n\n\t\"repool\"\n)\n\nvar pool repool.Slices[byte]",
			"\tb := make([]byte, at6)", "\tvar scope Scope\n\tdefer scope.Release()\n\tb := pool.GetIn(&scope, at6)",
			"use(b, `raw", "use(\n&scope, b, `raw", "\tgone()\n\tlast(at30)", "\tlast(&scope, at30)\n\tadded()").Replace(old),
	} {
		text := withName("/there/p.go", withOldLines([]byte(old), []byte(edited)))
		file := token.NewFileSet().AddFile("/here/p.go", -1, len(text))
		var words scanner.Scanner
		words.Init(file, text, nil, 0)
		for pos, kind, word := words.Scan(); kind != token.EOF; pos, kind, word = words.Scan() {
			if kind == token.STRING && word[0] == '`' && word != "`raw\ntext`" {
				t.Errorf("a string has become %s", word)
			}
			at := file.Position(pos)
			if want := regexp.MustCompile(`^at(\d+)$`).FindStringSubmatch(word); want != nil && (want[1] != strconv.Itoa(at.Line) || at.Filename != "/there/p.go") {
				t.Errorf("%s is at %s in:\n%s", word, at, text)
			}
		}
	}
}
