package input

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A table reads the rows of a CSV or TSV file. A list is a table of one column.
type table struct {
	*collector
	layout

	// To know a total that has no label.
	count, line      int64
	sum, last, prior float64 // sum is of all but the last
}

func (c *collector) readTable(r io.Reader, head []byte, column string) error {
	l, err := findLayout(head, column)
	if err != nil {
		return err
	}
	c.choose(l.header.cell(l.column))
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
		if err != nil {
			c.skip(EmptyRow, from, rs.meter.lines+1-from)
			return errors.Join(ignoreEOF(err), t.refuseBareTotal(err))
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
	case width == 0 || t.width > 1 && isRule(r):
		t.skip(EmptyRow, r.line, 1)
	case r.line == t.header.line:
	case isComment(r):
		t.skip(Comment, r.line, 1)
	case r.line < t.firstLine || r.line == 1 && separatorHint.MatchString(r.cells[0]+string(t.separator)):
		t.skip(Title, r.line, 1)
	case isSummary(r):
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
		t.count, t.line = t.count+1, r.line
		t.sum, t.prior, t.last = t.sum+t.last, t.last, float64(size)
	}
	return nil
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

var summaryLabels = []string{"total", "totals", "grand total", "subtotal", "sum", "average", "mean"}

// isSummary reports whether r is a label such as "Total", and otherwise numbers.
func isSummary(r row) bool {
	labelled := false
	for i := range r.cells {
		cell := r.cell(i)
		if cell == "" || isDigits(cell[:1]) || isDash(cell) {
			continue
		}
		if labelled || !isSummaryLabel(cell) {
			return false
		}
		labelled = true
	}
	return labelled
}

// isSummaryLabel reports whether cell is a label, alone or as in "Total: 512".
func isSummaryLabel(cell string) bool {
	return slices.ContainsFunc(summaryLabels, func(label string) bool {
		n := min(len(label), len(cell))
		return strings.EqualFold(cell[:n], label) && strings.TrimLeft(cell[n:], "0123456789,.:= ") == ""
	})
}

// refuseBareTotal refuses a last size that is the sum of the others, unless they
// are so few or so regular that it may well be chance.
func (t *table) refuseBareTotal(end error) error {
	const fewestRows = 6
	if !errors.Is(end, io.EOF) || t.count < fewestRows || t.last != t.sum || t.last == t.prior || t.last == 2*t.prior || t.last == 0 {
		return nil
	}
	return fmt.Errorf("line %d is ambiguous: %.0f is the sum of the sizes above it. If it is a total, remove it; if it is a request, move it up", t.line, t.last)
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
