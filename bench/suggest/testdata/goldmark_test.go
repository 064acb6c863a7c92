package goldmark_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// A README of 4 KB is rendered as HTML.
func BenchmarkOrdinaryUse(b *testing.B) {
	text := []byte(strings.Repeat("## A heading\n\nSome *text* with `code`, a [link](https://example.com) and **more** of it\nthan fits a line.\n\n"+
		"- one item\n- another item\n\n```go\nfmt.Println(1)\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n", 20))
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	var page bytes.Buffer
	for i := 0; i < b.N; i++ {
		if page.Reset(); markdown.Convert(text, &page) != nil {
			b.Fatal("cannot convert")
		}
	}
}
