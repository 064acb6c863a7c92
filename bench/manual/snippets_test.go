package manual

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// flat removes indentation, alignment and empty lines.
func flat(code string) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			b.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return b.String() + "\n"
}

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// Each snippet must be some lines of a file that compiles.
func TestGoSnippetsCompile(t *testing.T) {
	// Those that are no part of a program are here, with what they take for granted.
	fillers, _ := filepath.Glob("testdata/*")
	for i := range fillers {
		fillers[i] = "./" + fillers[i]
	}
	goCommand(t, append([]string{"build"}, fillers...)...)
	const files = `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .TestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`
	var compiled strings.Builder
	for file := range strings.Lines(goCommand(t, append([]string{"list", "-find", "-f", files, "work"}, fillers...)...)) {
		source, err := os.ReadFile(strings.TrimSpace(file))
		if err != nil {
			t.Fatal(err)
		}
		compiled.WriteString(flat(string(source)))
	}
	for _, p := range pages(t) {
		for _, snippet := range p.blocks("go") {
			if !strings.Contains(compiled.String(), flat(snippet)) {
				t.Errorf("%s: add this to bench/manual/testdata/snippets, or copy it from a program:\n%s", p.name, snippet)
			}
		}
	}
}

func TestJSONSnippetsParse(t *testing.T) {
	for _, p := range pages(t) {
		for _, snippet := range p.blocks("json") {
			if !json.Valid([]byte(snippet)) {
				t.Errorf("%s: this is not JSON:\n%s", p.name, snippet)
			}
		}
	}
}
