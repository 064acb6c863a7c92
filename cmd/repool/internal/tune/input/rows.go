package input

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A row is a record of a table, and the lines that it takes.
type row struct {
	cells      []string
	line, next int64
}

func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(r.cells[i], byteOrderMark))
}

func (r row) text() string { return strings.Join(trimmed(r), " ") }

// width is the number of cells up to the last that is not empty.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && r.cell(n-1) == "" {
		n--
	}
	return n
}

// rows is a csv.Reader that numbers lines, and bounds a row: an open quote would
// otherwise take the rest of the file into memory.
type rows struct {
	csv   *csv.Reader
	meter meter
	next  int64 // the line after the last row
}

func newRows(r io.Reader, separator rune) *rows {
	rs := &rows{meter: meter{r: r}, next: 1}
	rs.csv = csv.NewReader(&rs.meter)
	rs.csv.Comma, rs.csv.FieldsPerRecord = separator, -1
	rs.csv.TrimLeadingSpace = separator != '\t'
	rs.csv.LazyQuotes = separator == '\t' // TSV is seldom quoted, so a quote in it is text
	return rs
}

func (rs *rows) read() (row, error) {
	rs.meter.limit = rs.csv.InputOffset() + maxLine + 1
	cells, err := rs.csv.Read()
	if bad, ok := errors.AsType[*csv.ParseError](err); ok && !rs.meter.exceeded {
		return row{}, fmt.Errorf("line %d: %w. Close the quote, or put the cell in quotes and double those within", bad.StartLine, bad.Err)
	}
	if rs.meter.exceeded {
		return row{}, fmt.Errorf("%w, or opens a quote that is not closed", tooLong(rs.next))
	}
	if err != nil {
		return row{}, err
	}
	last := len(cells) - 1
	first, _ := rs.csv.FieldPos(0)
	end, _ := rs.csv.FieldPos(last)
	end += strings.Count(cells[last], "\n")
	if end > first && rs.csv.LazyQuotes {
		return row{}, fmt.Errorf("line %d opens a quote that it does not close, which would hide the lines below. Close or remove it", first)
	}
	rs.next = int64(end) + 1
	return row{cells, int64(first), rs.next}, nil
}

// A meter counts lines, and reads no further than its limit.
type meter struct {
	r           io.Reader
	read, limit int64
	lines       int64
	exceeded    bool
}

func (m *meter) Read(p []byte) (int, error) {
	if m.exceeded = m.read >= m.limit; m.exceeded {
		return 0, io.ErrUnexpectedEOF
	}
	n, err := m.r.Read(p[:min(int64(len(p)), m.limit-m.read)])
	m.read += int64(n)
	m.lines += int64(bytes.Count(p[:n], []byte("\n")))
	return n, err
}
