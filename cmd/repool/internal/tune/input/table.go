package input

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// A table reads the rows of a CSV or TSV file. A list is a table of one column.
type table struct {
	*collector
	layout
	totals   totals
	unitNote row // a title or a comment that names a unit
}

func (c *collector) readTable(r io.Reader, head []byte, column string) error {
	l, err := findLayout(head, column)
	if err != nil {
		return err
	}
	if err := c.choose(l.header.cell(l.column), l.header.line); err != nil {
		return err
	}
	switch {
	case l.width == 1:
		c.Format = "list"
	case l.separator == '\t':
		c.Format = "TSV"
	default:
		c.Format = "CSV"
	}

	t := table{collector: c, layout: l}
	rs := newRows(r, l.separator)
	rs.csv.ReuseRecord = true
	for {
		from := rs.next
		r, err := rs.read()
		if errors.Is(err, io.EOF) {
			c.skip(EmptyRow, from, rs.meter.lines+1-from)
			return t.totals.refuseBare()
		} else if err != nil {
			return err
		}
		if r.line > from {
			c.skip(EmptyRow, from, r.line-from)
		}
		if err := t.take(r); err != nil {
			return err
		}
	}
}

func (t *table) take(r row) error {
	switch width := r.width(); {
	case width == 0 || t.width > 1 && isRule(r) || isDrawn(r):
		t.skip(EmptyRow, r.line, 1)
	case r.line == t.header.line:
	case isComment(r):
		t.skipNote(Comment, r)
	case r.line < t.firstLine || r.line == 1 && separatorHint.MatchString(r.cells[0]+string(t.separator)):
		t.skipNote(Title, r)
	case t.totals.isLabelled(r, t.column):
		t.skip(Summary, r.line, 1)
	case width > t.width:
		return fmt.Errorf("line %d is ambiguous: %s has %d cells, and the table %d. Put quotes around any cell with a %q in it, and write sizes without separators",
			r.line, quote(strings.Join(r.cells, string(t.separator))), width, t.width, string(t.separator))
	case t.Column != "" && r.cell(t.column) == t.Column:
		t.skip(Header, r.line, 1)
	default:
		size, ok, err := t.parse(r.cell(t.column), r.line)
		if !ok {
			return err
		}
		t.sizes.Add(size)
		if t.totals.add(float64(size), r.line); t.totals.count == 1 {
			return refuseUnitAbove(t.unitNote, t.Column, r.cell(t.column))
		}
	}
	return nil
}

func (t *table) skipNote(why Reason, r row) {
	if t.skip(why, r.line, 1); t.totals.count == 0 && unitOf(r.text()) > 1 {
		t.unitNote = row{cells: trimmed(r), line: r.line}
	}
}

// isRule reports whether r is a line drawn in dashes, and not a request with no body.
func isRule(r row) bool {
	drawn := 0
	for i := range r.cells {
		if cell := r.cell(i); strings.TrimLeft(cell, "-") != "" {
			return false
		} else if cell != "" {
			drawn++
		}
	}
	return drawn > 1
}

// isDrawn reports whether r is a line of a table that psql, mysql or Markdown drew.
func isDrawn(r row) bool {
	drawn := false
	for _, cell := range r.cells {
		if strings.TrimLeft(cell, "-+:| ") != "" {
			return false
		}
		drawn = drawn || strings.Contains(cell, "---")
	}
	return drawn
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
