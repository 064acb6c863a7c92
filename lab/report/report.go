// Package report renders what a sub-command found: as text for a terminal, and
// as a directory that holds a self-contained page and its charts.
//
// Every string in a Report is plain text, whoever wrote it. None is taken for
// markup or for a terminal's control codes.
package report

import (
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/chart"
)

// A Report is the outcome of one command.
type Report struct {
	Title    string
	Facts    []Fact   // where and how it was made
	Notes    []string // how to read it
	Sections []Section
	Details  []Section // on the page they follow Sections, and are not in the summary
}

// AllSections returns the sections in the order of the page.
func (r *Report) AllSections() []Section { return slices.Concat(r.Sections, r.Details) }

// A Fact is a named circumstance, such as the version of Go.
type Fact struct {
	Name, Value string
}

// A Section answers one question.
type Section struct {
	Name    string // one word, unique in the report
	Title   string
	Method  string   // what was done
	Verdict []string // what it showed, the main finding first
	Code    string   // what to write, ready to be copied
	Listing []Line   // source or a diff, which only the page shows
	Figures []Figure
	Tables  []Table
}

// Headline returns what the summary says of s.
func (s Section) Headline() string {
	if len(s.Verdict) == 0 {
		return s.Title
	}
	return s.Verdict[0]
}

// A Figure is a chart, which is saved as Name.svg.
type Figure struct {
	Name  string
	Chart chart.Chart
}

// A Table is rows of cells, in blocks that belong together.
type Table struct {
	Title   string
	Columns []Column
	Blocks  [][]Row
	Folds   bool // on a narrow screen, a row's numbers go on a line below its words
}

// A Column is the heading and alignment of a table's cells.
type Column struct {
	Name    string
	Numeric bool
}

// Columns returns columns with these headings. One that begins with > is of numbers.
func Columns(headings ...string) (all []Column) {
	for _, name := range headings {
		name, numeric := strings.CutPrefix(name, ">")
		all = append(all, Column{name, numeric})
	}
	return all
}

// A Row has one cell for each column.
type Row []Cell

// Cells returns a row of texts in one tone.
func Cells(tone Tone, texts ...string) (row Row) {
	for _, text := range texts {
		row = append(row, Cell{Text: text, Tone: tone})
	}
	return row
}

// A Cell is text in a table.
type Cell struct {
	Text string
	Tone Tone
	Link string // the Name of a section, or empty
}

// A Tone colours a cell. The text must make sense without it.
type Tone string

const (
	Plain Tone = ""
	Good  Tone = "good"
	Bad   Tone = "bad"
	Faint Tone = "faint"
)
