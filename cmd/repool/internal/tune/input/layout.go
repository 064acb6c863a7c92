package input

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/repool-go/repool/lab/unit"
)

// headRows is how many rows or records are looked at to find where the sizes are.
const headRows = 100

// A layout says where in a table the sizes are.
type layout struct {
	separator string
	width     int      // of most rows
	top       []row    // the first rows that say anything
	cutShort  error    // what ended them early
	header    row      // on line 0, if there is none
	names     []string // of the columns, or else their numbers
	column    int
}

// split returns the layout that a separator gives, and how many rows have its width.
func split(head, separator string) (l layout, regular int) {
	l.separator = separator
	counts := map[int]int{}
	for r, err := range rows(strings.NewReader(head), separator) {
		if l.cutShort = err; err != nil || len(l.top) == headRows {
			break
		}
		if isComment(r) || isDrawn(r) {
			continue
		}
		l.top = append(l.top, r)
		if n := len(r.cells); n > 1 || looksLikeSize(r.cell(0)) {
			if counts[n]++; counts[n] >= regular { // titles come first, so a tie goes to later rows
				l.width, regular = n, counts[n]
			}
		}
	}
	if counts[1] == regular {
		l.width = 1
	}
	return l, regular
}

// twoNumbers could be thousands, but on every line it is a status and a size, or the like.
var twoNumbers = regexp.MustCompile(`^\d+( [1-9]\d*)+$`)

// bestSplit takes the separator that gives the most rows of one width. If there is
// none, the file is a list: a table of one column.
func bestSplit(head string, byNumber bool) layout {
	best, _ := split(head, "\t")
	most := 0
	for _, separator := range []string{"\t", ";", "|", ","} {
		l, regular := split(head, separator)
		// Commas that only ever stand within numbers separate nothing.
		separated := func(r row) bool { return len(r.cells) == l.width && !looksLikeSize(strings.Join(r.cells, separator)) }
		if l.width > 1 && regular > most && (byNumber || slices.ContainsFunc(l.top, separated)) {
			best, most = l, regular
		}
	}
	listed := func(r row) bool { return looksLikeSize(r.cell(0)) && !twoNumbers.MatchString(r.cell(0)) }
	if spaced, regular := split(head, " "); best.width == 1 && spaced.width > 1 && regular > 1 && !slices.ContainsFunc(best.top, listed) {
		return spaced
	}
	return best
}

// findColumn sets the header and the column.
func (l *layout) findColumn(want string) (err error) {
	// A title may speak of sizes too, but has none right below it.
	for i, r := range l.top {
		places := named(r.cells, want)
		if bounds := where(r.cells, isBound); want == "" && bounds != nil {
			places = bounds
		}
		places = slices.DeleteFunc(places, func(column int) bool { return !beginsWithSize(l.top[i+1:], column, r.cell(column)) })
		if len(places) > 0 && isHeader(r) && len(r.cells) >= min(l.width, 2) {
			l.header, l.names = r, r.filled()
			l.column, err = only(places, l.names, want, r.line)
			return err
		}
	}

	data := slices.IndexFunc(l.top, func(r row) bool { return !isHeader(r) && 2*len(r.cells) > l.width })
	if data < 0 {
		data = 1
	}
	if data > 0 {
		l.header = l.top[data-1]
	}
	for l.names = slices.Clip(l.header.filled()); len(l.names) < l.width; {
		l.names = append(l.names, strconv.Itoa(len(l.names)+1))
	}
	places := l.find(want)
	switch name := l.names[0]; {
	case want != "" || places != nil && l.width > 1:
	case l.width > 1:
		for column, name := range l.names {
			if beginsWithSize(l.top[data:], column, name) {
				places = append(places, column)
			}
		}
		if len(places) == 1 && suggestsOther(l.names[places[0]]) {
			places = nil
		}
	case data > 0 && strings.ContainsFunc(name, unicode.IsDigit) && !suggestsSize(name): // a mistyped size
		return fmt.Errorf("line %d: %s %w", l.header.line, quote(name), unit.ErrNotASize)
	default:
		places = []int{0}
	}
	l.column, err = only(places, l.names, want, cmp.Or(l.header.line, l.top[0].line))
	return err
}

// find returns the columns that have a name or a number.
func (l *layout) find(want string) []int {
	if number, err := strconv.Atoi(want); err == nil && 1 <= number && number <= l.width {
		return []int{number - 1}
	}
	return named(l.names, want)
}

// isHeader reports whether r is all names.
func isHeader(r row) bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return isDash(cell) || looksLikeSize(cell) }) &&
		slices.ContainsFunc(r.cells, func(cell string) bool { return !isUnknown(cell) })
}

// beginsWithSize reports whether the first value in a column is meant as a size.
func beginsWithSize(rows []row, column int, name string) (dashes bool) {
	for _, r := range rows {
		if cell := r.cell(column); isDash(cell) {
			dashes = true
		} else if !isUnknown(cell) {
			return looksLikeSize(cell) || isBound(name)
		}
	}
	return dashes
}
