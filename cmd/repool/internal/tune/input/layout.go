package input

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layoutRows is how many rows are looked at to find a table's layout.
const layoutRows = 100

// A layout says where in a table the sizes are.
type layout struct {
	separator rune
	width     int   // of most rows
	header    row   // on line 0, if there is none
	firstLine int64 // that may hold a size
	column    int
}

// findLayout finds the layout of the table that begins with head.
func findLayout(head []byte, want string) (layout, error) {
	var l layout
	top, err := l.split(head, want)
	if len(top) == 0 {
		return l, err
	}
	if l.width == 1 && areSpacedColumns(top[1:]) {
		return l, spacedColumns(top[1])
	}
	if placeErr := l.place(top, want); placeErr != nil {
		return l, cmp.Or(err, placeErr)
	}
	return l, refuseHistogram(l, want) // a bad row is reported when its turn comes
}

// separatorHint is how Excel is told the separator.
var separatorHint = regexp.MustCompile(`^(?i)"?sep=([,;|:\t ])`)

// split sets the separator that gives the most rows of one width, and returns the
// first rows. If none splits half of them, the file is a list.
func (l *layout) split(head []byte, want string) (top []row, err error) {
	if hint := separatorHint.FindSubmatch(head); hint != nil {
		l.separator = rune(hint[1][0])
		top, err = firstRows(head, l.separator)
		top = top[min(len(top), 1):]
		l.width, _ = usualWidth(top)
		return top, err
	}
	l.separator, l.width = '\t', 1
	top, err = firstRows(head, l.separator)
	most := 0
	for _, separator := range "\t;|," {
		rows, splitErr := firstRows(head, separator)
		width, n := usualWidth(rows)
		// Commas that only ever stand within numbers separate nothing, unless the
		// user counts columns.
		parts := func(r row) bool {
			return len(r.cells) == width && !looksLikeSize(strings.Join(r.cells, string(separator)))
		}
		if width > 1 && n > most && (isDigits(want) || slices.ContainsFunc(rows, parts)) {
			l.separator, l.width, most, top, err = separator, width, n, rows, splitErr
		}
	}
	return top, err
}

// firstRows returns the first rows that say anything, and what cut them short.
func firstRows(head []byte, separator rune) (top []row, err error) {
	for rs := newRows(bytes.NewReader(head), separator); len(top) < layoutRows; {
		r, err := rs.read()
		if err != nil {
			return top, ignoreEOF(err)
		}
		if r.width() > 0 && !isComment(r) && !isDrawn(r) {
			top = append(top, r)
		}
	}
	return top, nil
}

// isComment tells a remark from a header whose first column is called #, and from
// a spreadsheet's error, such as #DIV/0!.
func isComment(r row) bool {
	text := r.cell(0)
	return strings.HasPrefix(text, "#") && r.width() == 1 && !spreadsheetError.MatchString(text)
}

var spreadsheetError = regexp.MustCompile(`^#([A-Z/0]+[!?]|N/A)$`)

// usualWidth returns the commonest number of cells, and how many rows have it.
// Titles come first, so a tie goes to the later rows.
func usualWidth(rows []row) (width, n int) {
	counts := map[int]int{}
	for _, r := range rows {
		if len(r.cells) > 1 || looksLikeSize(r.cell(0)) {
			if counts[len(r.cells)]++; counts[len(r.cells)] >= n {
				width, n = len(r.cells), counts[len(r.cells)]
			}
		}
	}
	if counts[1] == n {
		width = 1
	}
	return width, n
}

// place sets the header and the column.
func (l *layout) place(top []row, want string) error {
	// A title may speak of sizes too, but has none right below it.
	for i, r := range top {
		places := slices.DeleteFunc(named(trimmed(r), want), func(column int) bool { return !beginsWithSize(top[i+1:], column) })
		if len(places) > 0 && isHeader(r) && len(r.cells) >= min(l.width, 2) {
			l.header, l.firstLine = r, r.next
			return l.settle(places, trimmed(r), r.line, want)
		}
	}

	data := slices.IndexFunc(top, func(r row) bool { return !isHeader(r) && 2*len(r.cells) > l.width })
	if data < 0 {
		data = min(len(top), 1)
	}
	var names []string
	line := top[max(data-1, 0)].line
	if data > 0 {
		l.header, l.firstLine = top[data-1], top[data-1].next
		names = trimmed(l.header)
	}
	for len(names) < l.width {
		names = append(names, strconv.Itoa(len(names)+1))
	}
	switch number, err := strconv.Atoi(want); {
	case err == nil && 1 <= number && number <= l.width:
		return l.settle([]int{number - 1}, names, line, want)
	case want != "" && l.header.line == 0:
		return fmt.Errorf("line %d is not a header, so there is no column %s. Leave out --column, or give it a number", line, quote(want))
	case want != "" || named(names, want) != nil && l.width > 1:
		return l.settle(named(names, want), names, line, want)
	case l.width == 1:
		return refuseLostValues(top[:data])
	}
	var numeric []int
	for column := range l.width {
		if beginsWithSize(top[data:], column) {
			numeric = append(numeric, column)
		}
	}
	if len(numeric) == 1 && suggestsOther(names[numeric[0]]) {
		numeric = nil
	}
	return l.settle(numeric, names, line, want)
}

func (l *layout) settle(places []int, names []string, line int64, want string) error {
	switch len(places) {
	case 0:
		return notFound(line, names, want)
	case 1:
		l.column = places[0]
		if l.width > 1 && len(l.header.cells) > 1 {
			l.width = len(l.header.cells) // or a column of 1,024s would pass for two
		}
		return nil
	}
	return ambiguous(line, names, places)
}

// isHeader reports whether r is all names.
func isHeader(r row) bool {
	return !slices.ContainsFunc(trimmed(r), func(cell string) bool { return isDash(cell) || looksLikeSize(cell) }) &&
		slices.ContainsFunc(trimmed(r), func(cell string) bool { return !isUnknown(cell) })
}

// beginsWithSize reports whether the first value in a column is meant as a size.
func beginsWithSize(rows []row, column int) bool {
	dashes := false
	for _, r := range rows {
		if cell := r.cell(column); isDash(cell) {
			dashes = true
		} else if !isUnknown(cell) {
			return looksLikeSize(cell)
		}
	}
	return dashes
}

func trimmed(r row) []string {
	cells := make([]string, r.width())
	for i := range cells {
		cells[i] = r.cell(i)
	}
	return cells
}
