package input

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// totals follows the sizes of a table, to tell the rows that sum it up from requests.
type totals struct {
	count, summed    int64 // all sizes, and those above 0
	sum, least, most float64
	second, last     float64
	first            entry
	suspect          entry // the last size that was the sum of those above it
}

// An entry is a size, and where it stands.
type entry struct {
	size       float64
	rank, line int64
}

const (
	fewestSummed = 5 // or the sum may well be chance
	mostBelow    = 4 // rows under a total: an average, and the like
)

func (t *totals) add(size float64, line int64) {
	switch t.count {
	case 0:
		t.first, t.least = entry{size, 0, line}, size
	case 1:
		t.second = size
	}
	if t.summed >= fewestSummed && isTotal(size, t.sum, t.last) {
		t.suspect = entry{size, t.count, line}
	}
	t.count, t.sum, t.last = t.count+1, t.sum+size, size
	if size > 0 {
		t.summed++
	}
	t.least, t.most = min(t.least, size), max(t.most, size)
}

// isTotal reports whether size is the sum of the others, and not just the next
// step from its neighbour in a regular series.
func isTotal(size, others, neighbour float64) bool {
	return size == others && size != 2*neighbour
}

// refuseBare refuses a size at either end that is the sum of the others.
func (t *totals) refuseBare() error {
	refuse := func(e entry, side string) error {
		return fmt.Errorf("line %d is ambiguous: %.0f is the sum of the sizes %s it. If it is a total, remove it; if it is a request, move it to the middle", e.line, e.size, side)
	}
	switch {
	case t.suspect.line > 0 && t.count-1-t.suspect.rank <= mostBelow:
		return refuse(t.suspect, "above")
	case t.summed > fewestSummed && isTotal(t.first.size, t.sum-t.first.size, t.second):
		return refuse(t.first, "below")
	}
	return nil
}

var (
	totalLabels = []string{"total", "totals", "grand total", "subtotal", "sum", "average", "avg", "mean", "median", "minimum", "maximum"}
	rowCount    = regexp.MustCompile(`^\(\d+ rows?\)$`) // as psql ends
)

// isLabelled reports whether r is a label such as "Total", and otherwise numbers.
func (t *totals) isLabelled(r row, column int) bool {
	label := ""
	for i := range r.cells {
		cell := r.cell(i)
		if cell == "" || isDigits(cell[:1]) || isDash(cell) {
			continue
		}
		if label != "" {
			return false
		}
		label = cell
	}
	if label == "" {
		return false
	}
	is := func(name string) bool { // alone, or as in "Total: 512"
		n := min(len(name), len(label))
		return strings.EqualFold(label[:n], name) && strings.TrimLeft(label[n:], "0123456789,.:= ") == ""
	}
	// These could name a user or a method, so their figure must be right too.
	says := func(name string, figure float64) bool {
		return t.count >= fewestSummed && is(name) && r.cell(column) == fmt.Sprintf("%.0f", figure)
	}
	return slices.ContainsFunc(totalLabels, is) || label[0] == '(' && rowCount.MatchString(label) ||
		says("min", t.least) || says("max", t.most) || says("count", float64(t.count))
}
