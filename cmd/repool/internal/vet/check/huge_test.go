package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

// TestHugeFunctions gives the analysis functions with 2^1500 paths, each ending
// in one fault. It must end, and find the fault, and find nothing else.
func TestHugeFunctions(t *testing.T) {
	gocmdtest.NeedSlow(t)
	if testing.Short() {
		t.Skip("takes seconds")
	}
	statements := []string{
		"if c[%d] { n++ }",
		"if c[%d] { x := get(); x.n++; put(x) }",
		"if c[%d] { x := get(); defer put(x) }",
		"for range c[:%d] { if n++; n > b.n { break } }",
		"maybe(get(), c[%d])",
		"func() { if c[%d] { b.n++ } }()",
		"select { case ch <- %d: default: }",
		"b.data = append(b.data[1:], byte(n+%d))",
		"go func() { ch <- %d }()",
		"b = &box{next: b, n: %d}",
	}
	var source strings.Builder
	source.WriteString(`package huge
import "sync"
type box struct { n int; data []byte; next *box }
var pool = sync.Pool{New: func() any { return new(box) }}
func get() *box { return pool.Get().(*box) }
func put(b *box) { pool.Put(b) }
func maybe(b *box, ok bool) { if ok { put(b) } }
`)
	for i, statement := range statements {
		fmt.Fprintf(&source, "func f%d(c []bool, n int, ch chan int) {\nb := get()\n", i)
		for j := range 1500 {
			fmt.Fprintf(&source, statement+"\n", j)
		}
		source.WriteString("put(b)\nb.n = 0\n}\n")
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module huge\ngo 1.26\n", "huge.go": source.String()} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, diagnostics := range analyze(t, dir, ".") {
		if len(diagnostics) != len(statements) {
			t.Errorf("got %d findings, want %d", len(diagnostics), len(statements))
		}
		for _, d := range diagnostics {
			if d.Category != "use-after-put" {
				t.Errorf("unexpected %s", d.Message)
			}
		}
	}
}
