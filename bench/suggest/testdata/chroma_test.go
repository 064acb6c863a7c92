package chroma_test

import (
	"io"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2/quick"
)

// A Go file of 120 lines is highlighted as HTML.
func BenchmarkOrdinaryUse(b *testing.B) {
	code := "package main\n" + strings.Repeat("\n// add sums two numbers.\nfunc add(a, b int) (int, error) {\n\tfmt.Println(\"adding\", a, 0x1f)\n\treturn a + b, nil\n}\n", 20)
	for i := 0; i < b.N; i++ {
		if err := quick.Highlight(io.Discard, code, "go", "html", "monokai"); err != nil {
			b.Fatal(err)
		}
	}
}
