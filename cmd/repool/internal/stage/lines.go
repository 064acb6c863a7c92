package stage

import (
	"bytes"
	"fmt"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// withName returns a Go file that says that it has another name.
func withName(name string, text []byte) []byte {
	return fmt.Appendf(nil, "//line %s:1:1\n%s", name, bytes.TrimPrefix(text, []byte("\uFEFF")))
}

// withOldLines returns an edited Go file, with directives that give each line its old number.
// An added line has the number of the one before it.
func withOldLines(old, edited []byte) []byte {
	numbers, inToken := oldNumbers(old, edited), linesInTokens(edited)
	var out []byte
	next := 1
	for i, line := range bytes.SplitAfter(edited, []byte("\n")) {
		if numbers[i] != next && !inToken[i] && len(bytes.TrimSpace(line)) > 0 {
			out, next = fmt.Appendf(out, "//line :%d:1\n", numbers[i]), numbers[i]
		}
		out, next = append(out, line...), next+1
	}
	return out
}

// linesInTokens returns the index of each line that starts inside a raw string or a comment.
func linesInTokens(text []byte) map[int]bool {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var words scanner.Scanner
	words.Init(file, text, nil, scanner.ScanComments)
	inside := map[int]bool{}
	for pos, kind, word := words.Scan(); kind != token.EOF; pos, kind, word = words.Scan() {
		if kind == token.STRING || kind == token.COMMENT {
			for i := range strings.Count(word, "\n") {
				inside[file.Line(pos)+i] = true
			}
		}
	}
	return inside
}

// oldNumbers returns the old number of each line of edited.
func oldNumbers(old, edited []byte) (numbers []int) {
	next := 1
	var removed, added []string
	endChange := func() {
		for _, i := range align(removed, added) {
			numbers = append(numbers, max(next+i, 1))
		}
		next, removed, added = next+len(removed), nil, nil
	}
	keepUntil := func(count int) {
		for endChange(); len(numbers) < count; next++ {
			numbers = append(numbers, next)
		}
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("", old, "", edited)), "\n+++ \n")
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			var start int
			_, _ = fmt.Sscanf(line[strings.IndexByte(line, '+'):], "+%d", &start) // package diff wrote it
			keepUntil(start - 1)
		case ' ':
			endChange()
			keepUntil(len(numbers) + 1)
		case '-':
			removed = append(removed, strings.TrimSpace(line[1:]))
		case '+':
			added = append(added, strings.TrimSpace(line[1:]))
		}
	}
	keepUntil(bytes.Count(edited, []byte("\n")) + 1)
	return numbers
}

// align returns, for each added line, the index of the removed one that it was made from, or
// else of the last before that. It keeps their order, and makes the pairs as alike as it can.
func align(removed, added []string) (indexes []int) {
	best := make([][]int, len(removed)+1) // for removed[i:] and added[j:]
	for i := len(removed); i >= 0; i-- {
		best[i] = make([]int, len(added)+1)
		for j := len(added) - 1; j >= 0 && i < len(removed); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(removed[i], added[j]))
		}
	}
	for i, j := 0, 0; j < len(added); {
		switch {
		case i < len(removed) && best[i][j] == best[i+1][j+1]+likeness(removed[i], added[j]):
			indexes, i, j = append(indexes, i), i+1, j+1
		case i < len(removed) && best[i][j] == best[i+1][j]:
			i++
		default:
			indexes, j = append(indexes, i-1), j+1
		}
	}
	return indexes
}

// likeness counts the bytes that two lines share at their start and at their end.
func likeness(a, b string) int {
	start, end, most := 0, 0, min(len(a), len(b))
	for start < most && a[start] == b[start] {
		start++
	}
	for start+end < most && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}
