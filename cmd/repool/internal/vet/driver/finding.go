package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
)

// jsonVersion changes when a key is removed or changes its meaning.
const jsonVersion = 1

type finding struct {
	position
	Kind    string    `json:"kind"`
	Message string    `json:"message"`
	Put     *position `json:"put,omitempty"`
	Fix     string    `json:"fix,omitempty"`

	patch patch
}

type position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func positionOf(fset *token.FileSet, pos token.Pos) position {
	at := fset.Position(pos)
	return position{relative(at.Filename), at.Line, at.Column}
}

// relative shortens a path that is under the working directory.
func relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}

func newFinding(pkg *packages.Package, d analysis.Diagnostic) finding {
	f := finding{
		position: positionOf(pkg.Fset, d.Pos),
		Kind:     d.Category,
		Message:  strings.TrimPrefix(d.Message, d.Category+": "),
	}
	if len(d.Related) > 0 {
		f.Put = new(positionOf(pkg.Fset, d.Related[0].Pos))
	}
	if len(d.SuggestedFixes) > 0 && isEditable(pkg, d.Pos) {
		f.Fix = d.SuggestedFixes[0].Message
		f.patch = newPatch(pkg.Fset, d.SuggestedFixes[0].TextEdits)
	}
	return f
}

func writeText(w io.Writer, findings []finding) error {
	out := bufio.NewWriter(w)
	for _, f := range findings {
		fmt.Fprintf(out, "%s:%d:%d: %s: %s\n", f.File, f.Line, f.Column, f.Kind, f.Message)
	}
	return out.Flush()
}

func writeJSON(w io.Writer, findings []finding) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(struct {
		Version  int       `json:"version"`
		Findings []finding `json:"findings"`
	}{jsonVersion, append([]finding{}, findings...)})
}
