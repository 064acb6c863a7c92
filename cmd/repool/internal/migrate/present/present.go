// Package present lays the result of repool migrate out as text, and as JSON.
package present

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// version changes when a key is removed or changes its meaning. docs/migrate.md
// describes the keys.
const version = 1

// A Result is all that one run found and did. Its JSON keys are released.
type Result struct {
	Pools     []Pool         `json:"pools"`
	Libraries []Library      `json:"libraries,omitempty"`
	Patch     *apply.Summary `json:"patch,omitempty"`
	Error     string         `json:"error,omitempty"`

	Asked bool `json:"-"` // for a patch
}

// A Position is a line of the user's source.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Where returns the position as an editor takes it.
func (p Position) Where() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Pool is one sync.Pool, and what becomes of it.
type Pool struct {
	Declared string `json:"declared"`
	Position
	Moves  bool   `json:"moves"`
	Type   string `json:"type,omitempty"`
	Name   string `json:"name,omitempty"`
	Sized  bool   `json:"sized"`
	Reason string `json:"reason,omitempty"`
	Advice string `json:"advice,omitempty"`
}

// A Library is another pool library that a package imports.
type Library struct {
	Import string `json:"import"`
	Position
	Advice string `json:"advice"`
}

type document struct {
	Version int    `json:"version"`
	Summary string `json:"summary"`
	Result
}

// JSON returns the result for programs to read.
func (r *Result) JSON() ([]byte, error) {
	d := document{version, r.headline(), *r}
	if d.Pools == nil {
		d.Pools = []Pool{}
	}
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	err := out.Encode(d)
	return text.Bytes(), err
}

func (r *Result) moving() []Pool {
	return slices.DeleteFunc(slices.Clone(r.Pools), func(p Pool) bool { return !p.Moves })
}

func (r *Result) headline() string {
	verb := "can move"
	if r.Patch != nil && r.Patch.Written {
		verb = "moved"
	}
	switch moving := len(r.moving()); {
	case len(r.Pools) == 0:
		return "There is no sync.Pool to move."
	case moving == len(r.Pools):
		return fmt.Sprintf("%s %s to repool, and none must stay.", unit.Plural(moving, "pool"), verb)
	default:
		return fmt.Sprintf("%d of %s %s to repool, and %d must stay.", moving, unit.Plural(len(r.Pools), "pool"), verb, len(r.Pools)-moving)
	}
}

// Print writes the report for a terminal. It ends with what to do next.
func (r *Result) Print(p report.Printer) {
	fmt.Fprintf(p.Out, "%s\n\n", r.headline())
	for _, s := range []report.Section{r.moves(), r.stays(), r.advice(), r.next()} {
		if len(s.Tables)+len(s.Verdict) > 0 {
			p.Section(s)
		}
	}
}

func (r *Result) moves() report.Section {
	s := report.Section{Name: "move", Title: "Pools that become a repool.Pool[T]", Method: "The live page and the metrics show each under this name."}
	var rows []report.Row
	var unnamed []string
	for _, p := range r.moving() {
		var remarks []string
		switch p.Name {
		case "":
			remarks, unnamed = append(remarks, "no Name"), append(unnamed, p.Declared)
		case p.Declared:
		default:
			remarks = append(remarks, "Name "+p.Name)
		}
		if p.Sized {
			remarks = append(remarks, "Size")
		}
		rows = append(rows, report.Cells(report.Plain, p.Declared, p.Where(), p.Type, strings.Join(remarks, ", ")))
	}
	if rows != nil {
		s.Tables = []report.Table{{Title: unit.Plural(len(rows), "pool"), Columns: report.Columns("pool", "declared at", "T", "with"), Blocks: [][]report.Row{rows}}}
	}
	if unnamed != nil {
		s.Verdict = []string{"A pool with no Name begins as a zero value, where no line can set one. It works, but is not on the live page."}
	}
	return s
}

func (r *Result) stays() report.Section {
	s := report.Section{Name: "stay", Title: "Pools that stay a sync.Pool", Method: "Nothing that belongs to them is changed."}
	s.Verdict = r.grouped(func(p Pool) string {
		if p.Moves {
			return ""
		}
		return strings.ToUpper(p.Reason[:1]) + p.Reason[1:] + "."
	})
	return s
}

func (r *Result) advice() report.Section {
	s := report.Section{Name: "advice", Title: "Where something else would serve better", Method: "These changes are yours to make."}
	s.Verdict = r.grouped(func(p Pool) string { return p.Advice })
	for _, l := range r.Libraries {
		s.Verdict = append(s.Verdict, fmt.Sprintf("%s (%s): %s", l.Import, l.Where(), l.Advice))
	}
	return s
}

// grouped returns each thing that is said of the pools once, after the pools that it is said of.
func (r *Result) grouped(say func(Pool) string) (all []string) {
	var order []string
	about := map[string][]string{}
	for _, p := range r.Pools {
		if said := say(p); said != "" {
			if about[said] == nil {
				order = append(order, said)
			}
			about[said] = append(about[said], fmt.Sprintf("%s (%s)", p.Declared, p.Where()))
		}
	}
	for _, said := range order {
		all = append(all, strings.Join(about[said], ", ")+": "+said)
	}
	return all
}

func (r *Result) next() report.Section {
	s := report.Section{Name: "patch", Title: "The change", Method: "Nothing has been changed."}
	switch {
	case r.Patch != nil:
		s.Method, s.Verdict = "It compiles, and so do the tests. Run them, also with REPOOL_CHECK=1.", r.Patch.Sentences()
	case !r.Asked && len(r.moving()) > 0:
		s.Verdict = []string{"Run this again with --diff to see the patch, or with --fix to write it."}
	}
	return s
}
