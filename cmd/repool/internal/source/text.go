package source

import (
	"bytes"
	"cmp"
	"errors"
	"go/format"
	"slices"
	"strings"
)

var (
	byteOrderMark = []byte("\uFEFF")
	lf, crlf      = []byte("\n"), []byte("\r\n")
)

// Apply returns the text of one Go file after c. It keeps the file's line ends and
// its byte order mark, and formats it only if it was formatted before.
func (c Change) Apply(name string, old []byte) ([]byte, error) {
	c = c.in(name)
	if slices.ContainsFunc(c.Edits, func(e Edit) bool { return e.End > len(old) }) {
		return nil, errors.New("the file is shorter than when it was read")
	}
	text, err := c.fixImports(old, splice(old, c.Edits...))
	if err != nil {
		return nil, err
	}
	if formatted, err := gofmt(old); err != nil || !bytes.Equal(formatted, old) {
		return text, nil // formatting would change lines that no edit is about
	}
	return gofmt(text)
}

// gofmt formats src, and keeps its line ends and its byte order mark.
func gofmt(src []byte) ([]byte, error) {
	formatted, err := format.Source(bytes.ReplaceAll(src, crlf, lf))
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(src, byteOrderMark) {
		formatted = slices.Concat(byteOrderMark, bytes.TrimPrefix(formatted, byteOrderMark))
	}
	return WithLineEndsOf(src, formatted), nil
}

// WithLineEndsOf gives text the line ends that the first line of model has.
func WithLineEndsOf(model, text []byte) []byte {
	return bytes.ReplaceAll(bytes.ReplaceAll(text, crlf, lf), lf, lineEndAt(model, 0))
}

// lineEndAt returns how the line that has the given offset ends.
func lineEndAt(src []byte, offset int) []byte {
	end := bytes.IndexByte(src[offset:], '\n')
	if end < 0 { // the last line has no end, so the one before decides
		offset, end = 0, bytes.LastIndexByte(src, '\n')
	}
	if bytes.HasSuffix(src[:offset+end+1], crlf) {
		return crlf
	}
	return lf
}

// splice makes edits that do not overlap.
func splice(src []byte, edits ...Edit) []byte {
	var text []byte
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }) {
		start := max(done, outsideLineEnd(src, e.Start))
		text = append(append(text, src[done:start]...), layOut(src, start, e.New)...)
		done = max(start, outsideLineEnd(src, e.End))
	}
	return append(text, src[done:]...)
}

// outsideLineEnd moves an offset that lies between \r and \n to before them.
func outsideLineEnd(src []byte, offset int) int {
	if offset > 0 && bytes.HasPrefix(src[offset-1:], crlf) {
		return offset - 1
	}
	return offset
}

// layOut gives new text the indentation and the line ends of its place.
func layOut(src []byte, offset int, text string) string {
	before := src[lineStart(src, offset):offset]
	indent := string(before[:len(before)-len(bytes.TrimLeft(before, " \t"))])
	if strings.Contains(text, "`") { // a raw string must keep its spaces
		indent = ""
	}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" || i == len(lines)-1 {
			lines[i] = indent + lines[i]
		}
	}
	return strings.Join(lines, string(lineEndAt(src, offset)))
}

func lineStart(src []byte, offset int) int { return bytes.LastIndexByte(src[:offset], '\n') + 1 }

// lineEnd returns the end of the line that has the given offset, if only spaces
// and a line comment follow there. Otherwise it returns the offset. It is where
// to add a statement after one that ends at offset.
func lineEnd(src []byte, offset int) int {
	end := endOfLine(src, offset)
	if after := bytes.TrimSpace(src[offset:end]); len(after) > 0 && !bytes.HasPrefix(after, []byte("//")) {
		return offset
	}
	return end
}

func endOfLine(src []byte, offset int) int {
	rest, _, _ := bytes.Cut(src[offset:], lf)
	return offset + len(bytes.TrimSuffix(rest, []byte("\r")))
}
