package apply

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// A Summary is what a sub-command tells of its patch. Its JSON keys are released.
type Summary struct {
	Files   []string `json:"files"`
	Diff    string   `json:"diff"`
	Written bool     `json:"written"`
	GoLines []GoLine `json:"go_lines,omitempty"` // always empty, since no patch changes a go line
	Notes   []string `json:"notes,omitempty"`

	root string // where to apply Diff
}

// A GoLine is an element of the released key go_lines.
type GoLine struct {
	File string `json:"file"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Summarize describes a patch that was made in dir, which is absolute.
func (p Patch) Summarize(dir string) *Summary {
	diff, root := p.Diff(dir)
	s := &Summary{Diff: string(diff), root: root}
	for _, name := range p.Names() {
		s.Files = append(s.Files, source.Relative(name))
	}
	for _, f := range p {
		if imports := []byte(`"` + source.Library); bytes.Contains(f.New, imports) && !bytes.Contains(f.Old, imports) {
			s.Notes = []string{"With repool, building needs Go 1.26 or later. Your go line stays as it is."}
		}
	}
	return s
}

// Sentences say which files change, and what else the user must know.
func (s *Summary) Sentences() []string {
	own := slices.DeleteFunc(slices.Clone(s.Files), func(name string) bool { return strings.Contains("/"+filepath.ToSlash(name), "/vendor/") })
	list := strings.Join(own, ", ")
	if vendored := len(s.Files) - len(own); vendored > 0 {
		list += fmt.Sprintf(", and %s in vendor", unit.Plural(vendored, "file"))
	}
	done := "Wrote " + list + "."
	if !s.Written {
		done = "The patch changes " + list + ". Give it to git apply"
		if s.isElsewhere() {
			done += " in " + s.root
		}
		done += "."
	}
	return append([]string{done}, s.Notes...)
}

func (s *Summary) isElsewhere() bool {
	here, _ := os.Getwd()
	return s.root != "" && s.root != here
}

// Command returns the words that apply the diff, once it is saved under an absolute name.
func (s *Summary) Command(file string) []string {
	if s.isElsewhere() {
		return []string{"git", "-C", s.root, "apply", file}
	}
	return []string{"git", "apply", file}
}
