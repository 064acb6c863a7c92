package driver

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// jsonVersion changes when a key is removed or changes its meaning.
const jsonVersion = 1

// A document is what --json prints.
type document struct {
	Version  int       `json:"version"`
	Findings []finding `json:"findings"`
}

type finding struct {
	position
	Kind    string    `json:"kind"`
	Message string    `json:"message"`
	Put     *position `json:"put,omitempty"`
	Fix     string    `json:"fix,omitempty"`

	Uncertain bool `json:"uncertain,omitempty"`

	isDefault bool // it is reported without --all
	change    source.Change
}

type position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// parsePosition reads "file:line:column". A line directive may leave out the column.
func parsePosition(text string) position {
	parts := positionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return position{File: text}
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return position{source.Relative(parts[1]), line, column}
}

var positionSyntax = regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)

// A diagnostic is a finding as `go vet -json` prints it.
type diagnostic struct {
	Category, Posn, Message string
	Related                 []struct{ Posn string }
	Fixes                   []struct {
		Message string
		Edits   []edit
	} `json:"suggested_fixes"`
}

// An edit replaces a range of bytes.
type edit struct {
	Filename   string
	Start, End int
	New        string
}

func (d diagnostic) finding(pkg gocmd.Package) finding {
	f := finding{
		position: parsePosition(d.Posn),
		Kind:     d.Category,
		Message:  strings.TrimPrefix(d.Message, d.Category+": "),
	}
	if len(d.Related) > 0 {
		f.Put = new(parsePosition(d.Related[0].Posn))
	}
	if len(d.Fixes) > 0 && pkg.IsOwn() {
		f.Fix = d.Fixes[0].Message
		for _, e := range d.Fixes[0].Edits {
			f.change.Edits = append(f.change.Edits, source.Edit{File: e.Filename, Start: e.Start, End: e.End, New: e.New})
		}
	}
	return f
}

func (f finding) compare(g finding) int {
	return cmp.Or(cmp.Compare(f.File, g.File), cmp.Compare(f.Line, g.Line), cmp.Compare(f.Column, g.Column), cmp.Compare(f.Kind, g.Kind))
}

func writeText(w io.Writer, findings []finding) error {
	out := bufio.NewWriter(w)
	for _, f := range findings {
		fmt.Fprintf(out, "%s:%d:%d: %s: %s\n", f.File, f.Line, f.Column, f.Kind, f.Message)
	}
	return out.Flush()
}

func writeJSON(w io.Writer, whole document) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(whole)
}
