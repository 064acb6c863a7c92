package input

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// refuseLostValues keeps the first values of a list from passing for its title or
// header because they are mistyped.
func refuseLostValues(above []row) error {
	belowHeader := false
	for i, r := range above {
		text := r.cell(0)
		hasNumber := strings.ContainsFunc(text, unicode.IsDigit) && !suggestsSize(text)
		if belowHeader || hasNumber && (i == len(above)-1 || len(words(text)) == 1) {
			return badValue(r.line, text, errNotASize)
		}
		belowHeader = suggestsSize(text) && len(words(text)) == 1
	}
	return nil
}

// twoNumbers could be thousands, or a status and a size.
var twoNumbers = regexp.MustCompile(`^\d+( [1-9]\d*)+$`)

// areSpacedColumns reports whether the rows of a list are those of a table with
// spaces between its cells, such as an access log.
func areSpacedColumns(rows []row) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(r row) bool {
		text := r.cell(0)
		spaced := strings.Contains(text, " ") && strings.ContainsFunc(text, unicode.IsDigit)
		return !spaced || looksLikeSize(text) && !twoNumbers.MatchString(text)
	})
}

func spacedColumns(r row) error {
	return fmt.Errorf("line %d is ambiguous: spaces seem to separate columns in %s. Write each size alone on its line, in plain bytes: for an access log of nginx or Apache, awk '{print $10}' does that",
		r.line, quote(r.cell(0)))
}

// refuseHistogram refuses a table of sizes and their counts, unless the user has
// chosen the column.
func refuseHistogram(l layout, want string) error {
	if want != "" || l.width != 2 || l.column >= l.width {
		return nil
	}
	if other := l.header.cell(1 - l.column); endsIn(other, "count", "counts", "frequency", "freq", "occurrences", "requests", "hits") {
		return fmt.Errorf("line %d is ambiguous: %s could say how often each size came, but a row is read as one request. Write a row for each, or choose the sizes with --column if they have one",
			l.header.line, quote(other))
	}
	return nil
}

// refuseUnitAbove refuses a bare number whose unit is only in a title or a comment.
func refuseUnitAbove(note row, column, value string) error {
	if note.line == 0 || unitOf(column) > 0 || strings.ContainsFunc(value, unicode.IsLetter) {
		return nil
	}
	return fmt.Errorf("line %d is ambiguous: %s could give the unit of the sizes. Put that in the column's name, as in \"Size (KiB)\" or \"Size (B)\"", note.line, quote(note.text()))
}
